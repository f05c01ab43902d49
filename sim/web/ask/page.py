from sim.web import layout
from sim.web.workspace import Workspace


def register(workspace: Workspace) -> None:
    @layout.page("/ask")
    async def ask(scenario: str = "") -> None:
        with layout.frame("Ask", "Ask", scenario):
            layout.aside(str(workspace.root))
