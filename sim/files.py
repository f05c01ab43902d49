"""Writing a file so that it is either whole or absent."""

import os
from pathlib import Path

UNFINISHED = ".unfinished"


def write_atomically(file: Path, content: bytes) -> None:
    """Replace `file` in one step, once the content is safely on disk."""
    draft = file.with_name(f".{file.name}.{os.urandom(6).hex()}{UNFINISHED}")
    try:
        with draft.open("wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(file)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(file)) from None
    finally:
        draft.unlink(missing_ok=True)
