"""Work that follows a form as it changes."""

import asyncio
from collections.abc import Awaitable, Callable

from nicegui import background_tasks, ui


class Latest:
    """Does its work once at a time. However often it is asked meanwhile, it then does it just once more.

    It works only while the page is open in a browser.
    """

    def __init__(self, work: Callable[[], Awaitable[None]]) -> None:
        self._work, self._client = work, ui.context.client
        self._task: asyncio.Task[None] | None = None
        self.is_outdated = False
        """Whether it has been asked again since the present work began."""
        self._client.on_connect(self._begin)
        self._client.on_disconnect(self._pause)

    def ask(self) -> None:
        self.is_outdated = True
        self._begin()

    def stop(self) -> None:
        self.is_outdated = False
        if self._task:
            self._task.cancel()
            self._task = None

    def _begin(self) -> None:
        if self.is_outdated and not self._is_working and self._client.has_socket_connection:
            self._task = background_tasks.create(self._catch_up())

    def _pause(self) -> None:
        if self._is_working and not self._client.has_socket_connection:
            self.stop()
            self.is_outdated = True

    @property
    def _is_working(self) -> bool:
        return self._task is not None and not self._task.done()

    async def _catch_up(self) -> None:
        while self.is_outdated:
            self.is_outdated = False
            await self._work()
