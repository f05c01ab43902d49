"""Starting the server. This module imports without the extra `web`, so that it can say how to get it."""

import contextlib
import importlib.util
import os
import secrets
import socket
import threading
import webbrowser

from sim.errors import InputError, brief
from sim.loading.files import is_blocked, user_path
from sim.web.workspace import Workspace

HOST, USUAL_PORT = "127.0.0.1", 8744


def serve(folder: str, port: str | None, opens_browser: bool) -> None:
    if importlib.util.find_spec("nicegui") is None:
        raise InputError(
            "sim serve needs the optional extra `web`. In the folder that you installed wargame-sim from, "
            'run `pip install ".[web]"`. Or from anywhere, run `pip install "nicegui>=4.2,<5"`'
        )
    if is_blocked(path := user_path(folder)):
        raise InputError(f"{folder}: this is a file, or a file is in its way; name a folder")
    listener = _listen(port)
    workspace = Workspace.enter(path)
    os.environ["NICEGUI_STORAGE_PATH"] = str(workspace.private / "nicegui")

    import uvicorn

    from sim.web.application import application
    from sim.web.guard import Guard

    number = listener.getsockname()[1]
    token, single_use_token = secrets.token_urlsafe(24), secrets.token_urlsafe(24)
    app, address = Guard(application(workspace), number, token, single_use_token), f"http://{HOST}:{number}/?token="
    print(f"Serving {workspace.root} at\n{address}{token}")
    print("Ctrl-C stops it. Studies that are under way go on.", flush=True)
    if opens_browser:  # some browsers return only when they are closed
        threading.Thread(target=webbrowser.open, args=[address + single_use_token], daemon=True).start()
    config = uvicorn.Config(app, log_level="warning", ws="wsproto", proxy_headers=False, timeout_graceful_shutdown=2)
    with contextlib.suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def _listen(port: str | None) -> socket.socket:
    if port is None:
        with contextlib.suppress(OSError):
            return socket.create_server((HOST, USUAL_PORT))
        return socket.create_server((HOST, 0))
    if not (port.isdecimal() and len(port) <= 5 and int(port) < 1 << 16):
        raise InputError(f"--port: found {brief(port)}, but it must be a number from 1 to 65535, or 0 for any")
    try:
        return socket.create_server((HOST, int(port)))
    except OSError as error:
        reason = (error.strerror or "").partition(" (while")[0]
        raise InputError(f"--port: {port} cannot be used ({reason}); choose another, or leave it out") from None
