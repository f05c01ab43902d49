import pytest


@pytest.fixture
def write(tmp_path):
    def written(content):
        file = tmp_path / "mine.toml"
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    return written
