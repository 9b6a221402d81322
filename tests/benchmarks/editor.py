"""`symlearn lsp` on the lecture of 100 steps: the time from an edit to its finding, and memory over 1,000 edits.

Run it as `python tests/benchmarks/editor.py [EDITS]`. No edit has been seen before, so no cache has its answer.
"""

import asyncio
import os
import re
import statistics
import sys
import tempfile
import time
from pathlib import Path

import notes
import psutil
from lsprotocol import types
from pygls.lsp.client import LanguageClient

# One slip for each step of a section, in which K is that section's number.
SLIPS = [
    (r"(Xw - K y)^\top (Xw - K y)", r"(Xw - K y)^\top (Xw + K y)"),
    (r"- 2 \cdot K y^\top", r"+ 2 \cdot K y^\top"),
    (r"= 2 X^\top (Xw - K y)", r"= X^\top (Xw - K y)"),
    (r"K s(z) (1 - s(z))", r"K s(z) (1 + s(z))"),
    (r"(u_i^2 - 2 \cdot K", r"(u_i^2 + 2 \cdot K"),
    (r"(K^2 - 2 \cdot K)", r"(K^2 + 2 \cdot K)"),
    (r"+ K^2 \mathrm{Var}", r"+ K \mathrm{Var}"),
    (r"\log K + 2 \log t", r"\log K + 3 \log t"),
    (r"\frac{K}{t} - \frac{K}", r"\frac{K}{t} + \frac{K}"),
    (r"\le \frac{K \cdot", r"\ge \frac{K \cdot"),
]
LECTURE = notes.document(10)


class Editor(LanguageClient):
    def __init__(self, path):
        super().__init__("benchmark", "1")
        self.uri, self.number, self.published = path.as_uri(), 0, asyncio.Queue()
        self.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: self.published.put_nowait(params))

    def write(self, text):
        self.number += 1
        name = types.VersionedTextDocumentIdentifier(uri=self.uri, version=self.number)
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.text_document_did_change(types.DidChangeTextDocumentParams(name, [change]))

    async def statuses(self):
        steps = await self.workspace_execute_command_async(types.ExecuteCommandParams("symlearn.steps", [self.uri]))
        return [step["status"] for step in steps]

    async def next_news(self):
        while (params := await self.published.get()).version != self.number:
            pass
        return params.diagnostics

    @property
    def processes(self):
        server = psutil.Process(self._server.pid)
        return [server, *server.children(recursive=True)]

    def processor_time(self):
        return sum(sum(process.cpu_times()[:2]) for process in self.processes)


async def latency(editor, path):
    """Each slip in three sections, with pdflatex run in between."""
    found, tex = [], []
    for number in range(3 * len(SLIPS)):
        old, new = (part.replace("K", str(2 + (number + 3 * (number // 10)) % 10)) for part in SLIPS[number % 10])
        line = LECTURE[: LECTURE.index(old)].count("\n")
        before, began = editor.processor_time(), time.perf_counter()
        editor.write(LECTURE.replace(old, new, 1))
        shown = await editor.next_news()
        found.append((time.perf_counter() - began, editor.processor_time() - before))
        assert shown and all(abs(finding.range.start.line - line) <= 1 for finding in shown), (new, shown)
        if "-v" in sys.argv:
            print(f"{new:36} line {line + 1:3} {found[-1][0]:6.2f} s ({found[-1][1]:.2f} s of CPU)")
        editor.write(LECTURE)
        assert set(await editor.statuses()) == {"proved"}
        if number % 5 == 0:
            tex.append(notes.timed(["pdflatex", "-interaction=batchmode", path.name], path.parent)[:2])
    for at, label in enumerate(("on the clock", "of CPU")):
        ours, theirs = sorted(pair[at] for pair in found), statistics.median(pair[at] for pair in tex)
        median, in_time = statistics.median(ours), sum(seconds <= theirs for seconds in ours)
        print(
            f"edit to finding, {label}: median {median:.2f} s, {median / theirs:.2f}× pdflatex's {theirs:.2f} s "
            f"(aim 1); slowest {ours[-1]:.2f} s; {in_time} of {len(ours)} within pdflatex's time"
        )


async def memory(editor, edits):
    """A step is typed anew with other numbers, until it is decided. One in ten is false. Every 50th edit is left to
    be checked to the end, and the next is in another section."""
    sizes, name = [], types.TextDocumentIdentifier(editor.uri)
    for number in range(edits):
        k, n = 2 + number // 50 % 4, number + 20
        old = rf"\log({k} t^2) &= \log {k} + 2 \log t"
        new = [
            rf"\log({n} t^2) &= \log {n} + 2 \log t",
            rf"(t + {n})^2 &= t^2 {'-' if number % 10 == 1 else '+'} {2 * n} t + {n * n}",
            rf"\mathrm{{Var}}({n} U) &= {n * n} \mathrm{{Var}}(U)",
            rf"\|{n} w\|^2 &= {n * n} w^\top w",
            rf"\frac{{1}}{{t + {n}}} &\le \frac{{1}}{{t}}",
        ][number % 5]
        editor.write(LECTURE.replace(old, new, 1))
        place = types.HoverParams(name, types.Position(LECTURE[: LECTURE.index(old)].count("\n"), 2))
        while True:
            await asyncio.sleep(0.015)
            hover = await editor.text_document_hover_async(place)
            if hover and not re.search("being checked", hover.contents.value):
                break
        if (number + 1) % 50 == 0:
            await editor.statuses()
            sizes.append([process.memory_info().rss / 2**20 for process in editor.processes])
    print("MB every 50 edits, the server:", *(f"{size[0]:.0f}" for size in sizes))
    print("              with its workers:", *(f"{sum(size):.0f}" for size in sizes))
    quarter = max(1, len(sizes) // 4)
    first, last = (max(map(sum, part)) for part in (sizes[:quarter], sizes[-quarter:]))
    print(f"the peak of the last quarter is {last / first:.2f}× that of the first (aim 1)")


async def main(folder, edits):
    path = folder / "lecture.tex"
    path.write_text(LECTURE)
    editor, began = Editor(path), time.perf_counter()
    environment = os.environ | {"SYMLEARN_CACHE": str(folder / "cache")}
    await editor.start_io(sys.executable, "-m", "symlearn", "lsp", env=environment)
    await editor.initialize_async(types.InitializeParams(types.ClientCapabilities(), root_uri=folder.as_uri()))
    editor.text_document_did_open(
        types.DidOpenTextDocumentParams(types.TextDocumentItem(editor.uri, "tex", 0, LECTURE))
    )
    assert await editor.statuses() == ["proved"] * 100
    print(
        f"start to all 100 steps proved: {time.perf_counter() - began:.1f} s ({editor.processor_time():.1f} s of CPU)"
    )
    await latency(editor, path)
    if edits >= 50:
        began, before = time.perf_counter(), editor.processor_time()
        await memory(editor, edits)
        print(f"{edits:,} edits: {time.perf_counter() - began:.0f} s ({editor.processor_time() - before:.0f} s of CPU)")
    await editor.shutdown_async(None)
    editor.exit(None)
    await editor.stop()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        asyncio.run(main(Path(temporary).resolve(), next((int(word) for word in sys.argv[1:] if word.isdigit()), 1000)))
