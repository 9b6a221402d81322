"""The server as a process, and the manual's lines for editors."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from symlearn import cli

from .client import COMMAND, HUNG

MANUAL = (Path(__file__).parents[2] / "docs" / "editor.md").read_text("utf-8")
SLIP = "Let $a \\in \\mathbb{R}$. \U0001d465é\n\U0001f600. \\[ (a + 1)^2 = a^2 - 2 a + 1 \\]\n"


def block(language):
    return re.search(rf"^```{language}\n(.*?)^```", MANUAL, re.S | re.M)[1]


def test_neovim(tmp_path):
    if not shutil.which("nvim"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Neovim is not installed")
    (tmp_path / "notes.tex").write_text(SLIP, "utf-8")
    (tmp_path / "setup.lua").write_text(block("lua"))
    (tmp_path / "pickle.py").write_text("raise SystemExit('a file among the notes was imported')")
    own = {f"XDG_{kind}_HOME": str(tmp_path / ".nvim") for kind in ("CACHE", "STATE", "DATA", "CONFIG")}
    own |= {"HUNG": str(HUNG), "SETUP": "setup.lua", "SCRIPT": str(Path(__file__).with_name("neovim.lua"))}
    own["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    command = ["nvim", "--headless", "--clean", "-n", "-c", "lua dofile(vim.env.SCRIPT)"]
    subprocess.run(command, cwd=tmp_path, env=os.environ | own, stdin=subprocess.DEVNULL, timeout=5 * HUNG, check=True)
    seen = json.loads((tmp_path / "seen.json").read_text("utf-8"))
    assert "problem" not in seen
    assert (seen["underlined"], seen["message"].split("\n")[0]) == ("-", "write + for -")
    assert re.fullmatch(r"(refuted|suspect): write \+ for -", seen["hover"][0])
    assert seen["fixes"] == ["Write + for -", "Waive this finding"]
    assert (seen["mended"], seen["typed"]) == (SLIP.split("\n")[1].replace("-", "+"), 3)


def test_only_the_protocol_is_printed_and_nothing_outlives_the_input(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import sys\nif '--multiprocessing-fork' in sys.orig_argv: print('a worker prints', flush=True)"
    )
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(
        COMMAND, env=os.environ | {"PYTHONPATH": str(tmp_path), "SYMLEARN_CACHE": "off"}, **pipes
    ) as server:

        def send(method, params, **more):
            body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
            server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
            server.stdin.flush()

        def receive():
            length = int(server.stdout.readline().removeprefix(b"Content-Length: "))
            while server.stdout.readline().strip():
                pass
            return json.loads(server.stdout.read(length))

        send("initialize", {"capabilities": {}}, id=1)
        assert receive()["result"]["serverInfo"]["name"] == "symlearn"
        document = {"uri": "untitled:1", "languageId": "latex", "version": 1, "text": "\\[ 1 + 1 = 3 \\]"}
        send("textDocument/didOpen", {"textDocument": document})
        assert len(receive()["params"]["diagnostics"]) == 1
        children = psutil.Process(server.pid).children(recursive=True)
        rest, errors = server.communicate(timeout=HUNG)  # which waits for all that share its standard error
    assert (rest, set(errors.splitlines())) == (b"", {b"a worker prints"})
    assert len(children) > 2
    deadline = time.monotonic() + HUNG
    while alive := [*filter(_is_running, children)]:
        assert time.monotonic() < deadline, alive
        time.sleep(0.01)


def _is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_the_task_for_vs_code_finds_each_finding(tmp_path, monkeypatch, capsys):
    [task] = json.loads(block("json"))["tasks"]
    (tmp_path / "my notes.tex").write_text("\\input{absent}\n\\[ 1 + 1 = 3 \\] % a:1: refuted: b\n")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit):
        cli.main(task["args"])
    pattern = task["problemMatcher"]["pattern"]
    matches = filter(None, (re.match(pattern["regexp"], line) for line in capsys.readouterr().out.splitlines()))
    assert [[found[pattern[field]] for field in ("file", "line", "code", "severity")] for found in matches] == [
        ["my notes.tex", "2", "refuted", None],
        ["my notes.tex", "1", "warning", "warning"],
    ]
