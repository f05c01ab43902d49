"""`sim compile`, and the messages while a game compiles."""

import subprocess
import threading

import pytest

import sim
from sim import compile_notice
from sim.cli import execute


def test_lines_keep_coming_until_the_compile_ends_even_in_an_error(monkeypatch):
    printed, three_lines = [], threading.Event()

    def record(line, **_):
        printed.append(line)
        if len(printed) == 3:
            three_lines.set()

    monkeypatch.setattr(compile_notice, "print", record, raising=False)
    threads = threading.active_count()
    with pytest.raises(KeyError), compile_notice.compile_notice("Compiling.", interval=0.001):  # noqa: PT012
        three_lines.wait()
        raise KeyError
    assert printed[0] == "Compiling."
    assert all(line.startswith("Still compiling, after") for line in printed[1:3])
    assert threading.active_count() == threads


def test_what_was_compiled_is_found_by_the_next_process(capsys):
    first = sim.compile(["custom", "custom-table"], jobs=1).games
    assert first["game"].tolist() == ["custom", "custom-table"]
    assert set(first["status"]) <= {"compiled", "already compiled"}
    assert execute(["compile", "custom", "custom-table"]) == 0
    out, err = capsys.readouterr()
    assert "Ready to play: custom and custom-table." in out
    assert out.count("already compiled") == 2
    assert "custom-table: already compiled." in err


def test_an_unknown_game_is_refused_before_any_is_compiled(monkeypatch):
    monkeypatch.delattr(subprocess, "run")
    with pytest.raises(sim.InputError, match='did you mean "napoleon"'):
        sim.compile(["custom", "napolean"])


def test_it_warns_if_nothing_was_stored(monkeypatch):
    monkeypatch.setattr("sim.jit.cache_status", lambda _: "not stored")
    with pytest.warns(sim.InputWarning, match="set SIM_CACHE_DIR"):
        assert sim.compile("custom").games["status"].tolist() == ["not stored"]
