"""A library that lacks a private part on which the package rests is refused, with a clear error."""

import importlib.metadata
import pkgutil
import runpy
import tomllib

import numba
import pytest
from packaging.requirements import Requirement

from sim import jit
from sim.dependencies import UnsupportedVersionError
from tests.support import ROOT


@pytest.mark.parametrize(
    ("module", "owner", "name"),
    [
        ("jit", "numba.core.bytecode.FunctionIdentity", "_unique_ids"),
        ("jit", "numba.core.codegen.CPUCodeLibrary", "_optimize_final_module"),
        ("jit", "numba.core.codegen.CodeLibrary", "_finalized"),
        ("jit", "numba.core.compiler.CompileResult", "_rebuild"),
        ("simd", "llvmlite.ir.Type", "as_pointer"),
    ],
)
def test_a_missing_part_is_named(module, owner, name, monkeypatch):
    monkeypatch.delattr(pkgutil.resolve_name(owner), name)
    library = owner.partition(".")[0]
    with pytest.raises(UnsupportedVersionError, match=rf"{library} [\d.]+ is not supported: \w+\.{name} is missing"):
        runpy.run_path(ROOT / "sim" / f"{module}.py")


def test_an_entry_whose_cache_cannot_be_replaced_is_refused(monkeypatch):
    monkeypatch.setattr(numba, "njit", lambda **_: lambda function: function)
    with pytest.raises(UnsupportedVersionError, match="_cache is missing"):
        jit.entry(lambda: 0)


@pytest.mark.parametrize("library", ["numba", "llvmlite", pytest.param("dask-jobqueue", marks=pytest.mark.cluster)])
def test_the_next_minor_version_is_not_allowed_before_it_is_tested(library):
    pytest.importorskip(library.replace("-", "_"))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    requirements = map(Requirement, [*project["dependencies"], *project["optional-dependencies"]["cluster"]])
    (allowed,) = (each.specifier for each in requirements if each.name == library)
    major, minor = map(int, importlib.metadata.version(library).split(".")[:2])
    assert f"{major}.{minor}.99" in allowed
    assert f"{major}.{minor + 1}" not in allowed
