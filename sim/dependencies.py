"""Checks on the private parts of other libraries that this package uses, overrides or assigns to.

If a library renamed such a part, an override or an assignment would have no effect, and nothing would say so.
"""


class UnsupportedVersionError(ImportError):
    """An installed library is not built as this package expects."""

    def __init__(self, library: str, fault: str) -> None:
        import importlib.metadata

        remedy = "Install wargame-sim again with pip, which chooses a version that has been tested"
        super().__init__(f"{library} {importlib.metadata.version(library)} is not supported: {fault}. {remedy}")


def require(library: str, owner: object, *attributes: str) -> None:
    """Raise `UnsupportedVersionError` unless a class or an object from a library has all these attributes."""
    if missing := [name for name in attributes if not hasattr(owner, name)]:
        name = getattr(owner, "__name__", type(owner).__name__)
        raise UnsupportedVersionError(library, f"{name}.{missing[0]} is missing")
