"""Sending the browser a file of the folder."""

from urllib.parse import quote

from nicegui import app
from starlette.responses import FileResponse, PlainTextResponse, Response

from sim.errors import InputError
from sim.web.workspace import Workspace

# A page may have come from anyone. In a sandbox its scripts cannot act as the app, and it can load nothing.
_SANDBOX = (
    "sandbox allow-scripts; default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'; "
    "frame-ancestors 'self'"
)


def register(workspace: Workspace) -> None:
    @app.get("/files/{name:path}")
    def file(name: str, download: bool = False) -> Response:
        try:
            path = workspace.path(name)
        except InputError as error:
            return PlainTextResponse(str(error), 403)
        if not path.is_file():
            return PlainTextResponse(f"{name}: there is no such file in the folder", 404)
        headers = {"Content-Security-Policy": _SANDBOX, "Cache-Control": "no-cache"}
        return FileResponse(path, headers=headers, filename=path.name if download else None)


def file_address(name: str, download: bool = False) -> str:
    return f"/files/{quote(name)}{'?download=true' * download}"
