from sim.web import layout
from sim.web.workspace import Workspace


def register(workspace: Workspace) -> None:
    @layout.page("/")
    async def start(scenario: str = "") -> None:
        with layout.frame("Start", "Start", scenario):
            layout.aside(str(workspace.root))
