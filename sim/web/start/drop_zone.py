"""The place where files are dropped, or chosen by a button."""

from collections.abc import Awaitable, Callable, Sequence

from nicegui import events, ui

from sim.web import layout
from sim.web.layout import in_background
from sim.web.start import uploads
from sim.web.start.uploads import MAX_FILES, Files
from sim.web.workspace import MAX_UPLOAD_BYTES, REPLACED, Workspace
from sim.words import listed

_HEADER = """
<div class="column items-center q-pa-md text-center" style="gap: .6rem">
  <div>{invitation}</div>
  <q-btn outline no-caps color="primary" label="{button}" :loading="props.isUploading" @click="props.pickFiles" />
  <div hidden><q-uploader-add-trigger /></div>
</div>
"""
_DROP = "window.event?.timeStamp"  # it tells one drop from the next
_REJECTED = f"files => emit({_DROP}, files.map(each => [each.file.name, each.failedPropValidation]))"


class DropZone:
    def __init__(
        self,
        workspace: Workspace,
        invitation: str,
        suffixes: Sequence[str],
        receive: Callable[[Files], Awaitable[object]],
        most: int = MAX_FILES,
    ) -> None:
        """`invitation` is our own text. `receive` gets the files that pass, which are not yet stored."""
        self._workspace, self._suffixes, self._receive, self._most = workspace, suffixes, receive, most
        self._upload = ui.upload(
            multiple=most > 1,
            max_files=most,
            max_total_size=MAX_UPLOAD_BYTES,
            auto_upload=True,
            on_multi_upload=self._on_upload,
        ).classes("drop-zone")
        self._upload.props["accept"] = ",".join(suffixes)
        button = "Choose files" if most > 1 else "Choose a file"
        self._upload.add_slot("header", _HEADER.format(invitation=invitation, button=button))
        self._upload.on("rejected", self._on_rejected, js_handler=_REJECTED)
        self._upload.on("added", self._on_added, js_handler=f"() => emit({_DROP})")
        self._upload.on("uploaded", js_handler=f"() => runMethod({self._upload.id}, 'removeUploadedFiles', [])")
        self._upload.on("failed", self._on_failed, args=[])
        self._rejections, self._notes = (ui.column().classes("w-full empty:hidden") for _ in range(2))
        self._rejected_at = 0

    @property
    def has_refused(self) -> bool:
        """Whether it left out a file of the last drop."""
        return any(column.default_slot.children for column in (self._rejections, self._notes))

    def say(self, errors: Sequence[str]) -> None:
        with self._notes:
            layout.messages(errors)
        if errors:
            scroll = f"setTimeout(() => getHtmlElement({self._notes.id})?.scrollIntoView({{block: 'nearest'}}))"
            self._notes.client.run_javascript(scroll)

    def _on_rejected(self, event: events.GenericEventArguments) -> None:
        """The browser holds back what is too large, too many or of the wrong kind, and then sends the rest."""
        reasons = {
            "max-files": f"drop at most {self._most} at a time",
            "duplicate": "it is being added already",
            "max-total-size": f"the limit for one drop is {MAX_UPLOAD_BYTES >> 20} MB",
        }
        self._rejected_at, files = event.args
        lines = [
            f"{name} was not added: {reasons[why]}." if why in reasons else uploads.wrong_kind(name, self._suffixes)
            for name, why in files[:MAX_FILES]
        ]
        with self._rejections.clear():
            layout.messages(lines)

    def _on_added(self, event: events.GenericEventArguments) -> None:
        if event.args != self._rejected_at:
            self._rejections.clear()

    def _on_failed(self) -> None:
        self._upload.reset()
        self.say(["The files did not arrive. Reload the page, and drop them again."])

    async def _on_upload(self, event: events.MultiUploadEventArguments) -> None:
        with layout.mistakes_shown():
            given = [(file.name, await file.read()) for file in event.files]
            files, refusals = await in_background(uploads.sorted_out, self._workspace, given, self._suffixes)
            self._notes.clear()
            self.say(refusals)
            if files:
                await self._receive(files)


async def stored(workspace: Workspace, files: Files) -> list[str]:
    """Write the files, after asking about any name that is taken. It gives their names, or none if the user cancels."""
    if taken := await in_background(uploads.taken, workspace, files):
        question = f"The folder already has {listed(taken)}, with other content. What is replaced goes to {REPLACED}."
        answer = await layout.choice(question, "Keep both", "Replace")
        if not answer:
            return []
        if answer == "Keep both":
            files, taken = await in_background(uploads.under_free_names, workspace, files), []
    await in_background(uploads.store, workspace, files, taken)
    return list(files)
