"""An editor for the tests, over pytest-lsp's client."""

import asyncio
import re
import sys

from lsprotocol import types

from symlearn.reader.findings import reports
from symlearn.reader.findings.checking import Options, check_steps, read_all

COMMAND = [sys.executable, "-m", "symlearn", "lsp", "--workers", "2"]
HUNG = 120  # seconds, after which a test fails rather than wait for ever


def checked(path):
    """The steps as `symlearn check --json` has them, with a cache that the server does not share."""
    options = Options(cache=path.with_name(".cache"))
    report = read_all([path], options)
    check_steps(report, options)
    return reports.as_json(report)["steps"]


def units(text):
    return len(text.encode("utf-16-le")) // 2


class Document:
    def __init__(self, client, uri, text, language="latex"):
        self.client, self.uri, self.text, self.version = client, uri, text, 1
        client.text_document_did_open(types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, language, 1, text)))

    @property
    def name(self):
        return types.TextDocumentIdentifier(self.uri)

    def write(self, text):
        self.text, self.version = text, self.version + 1
        name = types.VersionedTextDocumentIdentifier(uri=self.uri, version=self.version)
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(name, [change]))

    def replace(self, old, new):
        assert old in self.text
        self.write(self.text.replace(old, new, 1))

    def close(self):
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.name))

    async def steps(self):
        """Once all are decided."""
        command = types.ExecuteCommandParams("symlearn.steps", [self.uri])
        return await asyncio.wait_for(self.client.workspace_execute_command_async(command), HUNG)

    async def statuses(self):
        return [step["status"] for step in await self.steps()]

    @property
    def shown(self):
        return list(self.client.diagnostics.get(self.uri, ()))

    async def findings(self):
        await self.steps()
        return [(found.code, found.range.start.line + 1, self.under(found.range)) for found in self.shown]

    async def until(self, is_there):
        async with asyncio.timeout(HUNG):
            while not is_there(self.shown):
                await asyncio.sleep(0.005)

    def position(self, piece):
        lines = re.split(r"\r\n|\n", self.text[: self.text.index(piece)])
        return types.Position(len(lines) - 1, units(lines[-1]))

    def offset(self, position):
        start = [0, *(end.end() for end in re.finditer(r"\r\n|\n", self.text))][position.line]
        return start + len(self.text[start:].encode("utf-16-le")[: 2 * position.character].decode("utf-16-le"))

    def under(self, span):
        return self.text[self.offset(span.start) : self.offset(span.end)]

    async def hover(self, piece):
        found = await self.client.text_document_hover_async(types.HoverParams(self.name, self.position(piece)))
        return found and found.contents.value

    async def fixes(self, piece):
        """The text after each, by its title."""
        span = types.Range(self.position(piece), self.position(piece))
        asked = types.CodeActionParams(self.name, span, types.CodeActionContext([]))
        found = {}
        for action in await self.client.text_document_code_action_async(asked):
            [change] = action.edit.document_changes
            [edit] = change.edits
            assert (change.text_document.uri, change.text_document.version) == (self.uri, self.version)
            start, end = self.offset(edit.range.start), self.offset(edit.range.end)
            found[action.title] = self.text[:start] + edit.new_text + self.text[end:]
        return found
