from sim.web import layout
from sim.web.workspace import Workspace


def register(workspace: Workspace) -> None:
    @layout.page("/results")
    async def results(scenario: str = "") -> None:
        with layout.frame("Results", "Results", scenario):
            layout.aside(str(workspace.root))
