"""The Language Server Protocol, on standard input and output."""

from __future__ import annotations

import asyncio
import contextlib
import gc
import itertools
import logging
import operator
import os
import signal
import sys
from pathlib import Path
from typing import Any, BinaryIO, NoReturn
from urllib.parse import quote

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol
from pygls.uris import to_fs_path

from ..parsing.source.files import SUFFIXES, is_markdown
from ..reader.findings import reports
from ..reader.findings.checking import Report
from .marks import WARNING, Mark, described, marks_at
from .projects import PACKAGES, BadSettings, Settings
from .session import Buffer, Session
from .texts import Position, Span, Text

NAME = "symlearn"
STEPS = "symlearn.steps"  # a command: the steps of an open text as `check --json` has them, once all are decided
_TEX = ("tex", "latex", "plaintex", "plain-tex", "doctex")
_MARKDOWN = ("markdown", "gfm", "pandoc", "quarto", "rmd", "rmarkdown", "myst")
_WATCHED = (*SUFFIXES[:-1], ".Rmd", *PACKAGES)
_SEVERITIES = dict.fromkeys(("refuted", "ill-typed"), types.DiagnosticSeverity.Error)
_SEVERITIES |= dict.fromkeys(("suspect", "undefined", WARNING), types.DiagnosticSeverity.Warning)
_QUIET_WORK = 1.0  # seconds of checking that need no progress bar


class _Protocol(LanguageServerProtocol):
    def handle_message(self, message: Any) -> None:
        super().handle_message(message)
        # pygls 3.0 keeps a future for each notification, and so for each key that is pressed.
        for key in [key for key, future in self._request_futures.items() if future.done()]:
            del self._request_futures[key]


class Server(LanguageServer):
    def __init__(self, version: str, settings: Settings, workers: int, cache: Path | None) -> None:
        # Whole texts, since pygls applies a partial change wrongly after a form feed or the like.
        super().__init__(NAME, version, types.TextDocumentSyncKind.Full, protocol_cls=_Protocol)
        self.session = Session(self, settings, workers, cache)
        self.was_shut_down = False
        self._published: dict[str, tuple[int | None, list[types.Diagnostic]]] = {}
        self._steps_left: int | None = None
        self._progress: asyncio.Task[None] | None = None
        self._tokens = itertools.count()

    def supports(self, capability: str) -> bool:
        with contextlib.suppress(AttributeError):  # a part on the way is None
            return bool(operator.attrgetter(capability)(self.client_capabilities))
        return False

    @property
    def folder(self) -> Path:
        return (self.session.folders or [Path.cwd()])[0]

    def find_folders(self) -> None:
        uris = [folder.uri for folder in self.workspace.folders.values()] or [self.workspace.root_uri]
        self.session.folders = [Path(path).resolve() for uri in uris if uri and (path := to_fs_path(uri))]

    def configure(self, given: Any) -> None:
        try:
            self.session.settings = self.session.settings.updated(given, self.folder)
        except BadSettings as error:
            self.window_show_message(types.ShowMessageParams(types.MessageType.Error, f"symlearn: {error}"))

    def path_of(self, document: types.TextDocumentItem) -> Path | None:
        """A path whose suffix says how to read it. None if it is neither LaTeX nor Markdown."""
        name, language = to_fs_path(document.uri), document.language_id.lower()
        if name and not Path(name).is_dir():
            path = Path(name).resolve()
        else:  # untitled, or from the editor's history of a file
            path = self.folder / quote(document.uri, safe="")[-200:]
        if path.suffix.lower() in (*SUFFIXES[:-1], *PACKAGES):
            return path
        if path.suffix.lower() != ".ipynb" and not is_markdown(path.name) and language in _MARKDOWN:
            return path.with_name(f"{path.name}.md")
        return path if language in _TEX and not is_markdown(path.name) else None

    def span(self, text: Text, given: types.Range) -> Span:
        def position(given: types.Position) -> Position:
            line = text.lines[given.line] if given.line < len(text.lines) else ""
            ends = itertools.accumulate(map(self.workspace.position_codec.client_num_units, line))
            return Position(given.line, sum(1 for _ in itertools.takewhile(lambda end: end <= given.character, ends)))

        return Span(position(given.start), position(given.end))

    def range(self, text: Text, span: Span) -> types.Range:
        units = self.workspace.position_codec.client_num_units
        return types.Range(*(types.Position(line, units(text.lines[line][:column])) for line, column in span))

    def diagnostic(self, text: Text, mark: Mark) -> types.Diagnostic:
        return types.Diagnostic(
            range=self.range(text, mark.underlined),
            message=mark.message,
            severity=_SEVERITIES.get(mark.status, types.DiagnosticSeverity.Information),
            code=mark.status,
            source=NAME,
        )

    def publish(self, buffer: Buffer, *, is_final: bool = False) -> None:
        """When the findings change, and once for each version that is checked to the end."""
        findings = {(mark.underlined, mark.message): mark for mark in buffer.marks if mark.message}
        diagnostics = [self.diagnostic(buffer.text, mark) for mark in findings.values()]
        version, shown = self._published.get(buffer.uri, (None, []))
        if diagnostics != shown or is_final and version != buffer.version:
            self._published[buffer.uri] = buffer.version, diagnostics
            published = types.PublishDiagnosticsParams(buffer.uri, diagnostics, buffer.version)
            self.text_document_publish_diagnostics(published)

    def clear(self, uri: str) -> None:
        self._published.pop(uri, None)
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))

    def report_progress(self, steps_left: int | None) -> None:
        self._steps_left = steps_left
        if steps_left is None and self._progress:
            self._progress.cancel()
            self._progress = None
        elif steps_left is not None and not self._progress and self.supports("window.work_done_progress"):
            self._progress = asyncio.create_task(self._show_progress())

    async def _show_progress(self) -> None:
        def message() -> str:
            left = self._steps_left
            return f"{left} step{'s' * (left != 1)} left" if left else "reading"

        await asyncio.sleep(_QUIET_WORK)
        token, progress, said = f"{NAME}-{next(self._tokens)}", self.work_done_progress, message()
        await self.window_work_done_progress_create_async(types.WorkDoneProgressCreateParams(token))
        progress.begin(token, types.WorkDoneProgressBegin(title="Checking", message=said))
        try:
            while True:
                await asyncio.sleep(_QUIET_WORK)
                if said != (said := message()):
                    progress.report(token, types.WorkDoneProgressReport(message=said))
        finally:
            progress.tokens.pop(token, None)
            if self._steps_left is None:  # and not because the server is ending
                progress.end(token, types.WorkDoneProgressEnd())


def _initialize(ls: Server, params: types.InitializeParams) -> None:
    ls.find_folders()
    ls.configure(params.initialization_options)


def _initialized(ls: Server, _: types.InitializedParams) -> None:
    if ls.supports("workspace.did_change_watched_files.dynamic_registration"):
        watchers = [types.FileSystemWatcher(f"**/*{suffix}") for suffix in _WATCHED]
        options = types.DidChangeWatchedFilesRegistrationOptions(watchers)
        registration = types.Registration(NAME, types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        ls.client_register_capability(types.RegistrationParams([registration]))


def _did_open(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    document = params.text_document
    if path := ls.path_of(document):
        ls.session.open(Buffer(document.uri, document.version, Text(path, document.text)))


def _did_change(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    if (buffer := ls.session.buffers.get(params.text_document.uri)) and params.content_changes:
        ls.session.edit(buffer, params.text_document.version, params.content_changes[-1].text)


def _did_close(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    if buffer := ls.session.buffers.get(params.text_document.uri):
        ls.session.close(buffer)
        ls.clear(buffer.uri)


def _did_change_files(ls: Server, _: Any) -> None:
    ls.find_folders()
    ls.session.refresh()


def _did_change_configuration(ls: Server, params: types.DidChangeConfigurationParams) -> None:
    ls.configure(params.settings)
    ls.session.refresh()


def _hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    buffer = ls.session.buffers.get(params.text_document.uri)
    if buffer is None or buffer.main is None:
        return None
    for mark in marks_at(buffer.marks, ls.span(buffer.text, types.Range(params.position, params.position))):
        contents = types.MarkupContent(types.MarkupKind.PlainText, described(mark, buffer.main.project))
        return types.Hover(contents, ls.range(buffer.text, mark.extent))
    return None


async def _code_actions(ls: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    buffer, only = ls.session.buffers.get(params.text_document.uri), params.context.only
    if buffer is None or only and not {"", types.CodeActionKind.QuickFix.value}.intersection(only):
        return []
    text, actions = buffer.text, []
    for mark, fix in await ls.session.fixes(buffer, ls.span(text, params.range)):
        span, put = text.replacement_for(fix.text)
        edit = types.TextEdit(ls.range(text, span), put)
        if ls.supports("workspace.workspace_edit.document_changes"):  # so that a later version refuses it
            document = types.OptionalVersionedTextDocumentIdentifier(uri=buffer.uri, version=buffer.version)
            whole = types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(document, [edit])])
        else:
            whole = types.WorkspaceEdit(changes={buffer.uri: [edit]})
        actions.append(
            types.CodeAction(
                fix.title,
                kind=types.CodeActionKind.QuickFix,
                diagnostics=[ls.diagnostic(text, mark)] if mark.message else None,
                is_preferred=fix.is_preferred,
                edit=whole,
            )
        )
    return actions


async def _steps(ls: Server, uri: str) -> Any:
    await ls.session.finished()
    buffer = ls.session.buffers.get(uri)
    if buffer is None:
        raise JsonRpcInvalidParams(f"{uri} is not an open LaTeX or Markdown text")
    check = ls.session.check_of(buffer)
    steps = [step for step in check.steps if Path(step.place.file).resolve() == buffer.text.path] if check else []
    return reports.as_json(Report([steps]))["steps"]


def _shutdown(ls: Server, _: None) -> None:
    ls.was_shut_down = True
    ls.session.end()


def _private_streams() -> tuple[BinaryIO, BinaryIO]:
    """Whatever else is printed, here or in a worker, goes to standard error."""
    streams = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    return streams


def serve(version: str, settings: Settings, workers: int, cache: Path | None) -> NoReturn:
    streams = _private_streams()
    logging.basicConfig(format="symlearn lsp: %(message)s")
    logging.getLogger("pygls").setLevel(logging.ERROR)
    os.environ["PYTHONSAFEPATH"] = "1"  # a worker must not import a file that lies among the notes
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # the workers follow, however this process ends
    sys.setswitchinterval(0.001)  # so that reading holds up no message
    gc.set_threshold(50_000)
    server = Server(version, settings, workers, cache)
    server.feature(types.INITIALIZE)(_initialize)
    server.feature(types.INITIALIZED)(_initialized)
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(_did_open)
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(_did_change)
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(_did_close)
    server.feature(types.TEXT_DOCUMENT_DID_SAVE)(_did_change_files)
    server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)(_did_change_files)
    server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)(_did_change_files)
    server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)(_did_change_configuration)
    server.feature(types.TEXT_DOCUMENT_HOVER)(_hover)
    kinds = types.CodeActionOptions(code_action_kinds=[types.CodeActionKind.QuickFix])
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, kinds)(_code_actions)
    server.feature(types.SHUTDOWN)(_shutdown)
    server.command(STEPS)(_steps)
    try:
        server.start_io(*streams)
    finally:
        server.session.pool.close()
    with contextlib.suppress(OSError):
        sys.stderr.flush()
    os._exit(0 if server.was_shut_down else 1)  # as the protocol says, and without waiting for the reader's thread
