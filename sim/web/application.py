"""The pages, as one application. `server.py` puts the guard in front of it."""

from fastapi import FastAPI
from nicegui import ui
from starlette.types import ASGIApp

from sim.web.ask import page as ask
from sim.web.edit import page as edit
from sim.web.results import page as results
from sim.web.start import page as start
from sim.web.workspace import Workspace


def application(workspace: Workspace) -> ASGIApp:
    for pages in (start, edit, ask, results):
        pages.register(workspace)
    app = FastAPI(openapi_url=None)
    ui.run_with(
        app,
        title="wargame-sim",
        favicon="🎲",
        language="en-US",
        reconnect_timeout=30,
        gzip_middleware_factory=None,
        show_welcome_message=False,
    )
    return app
