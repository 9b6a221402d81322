"""The process that runs Z3. It reads one JSON request a line and answers each with one line.

It is run as a script, and imports nothing of symlearn, so that it starts quickly.
"""

import json
import os
import queue
import signal
import sys
import threading
from typing import Any

from z3 import z3core
from z3.z3types import Z3Exception

_MOST_SHARING = 2_000  # queries in one context, which keeps some memory of each


class _Context:
    def __init__(self, config: Any) -> None:
        self._context = z3core.Z3_mk_context(config)
        self._handler = z3core.Z3_set_error_handler(self._context, lambda *_: None)  # kept, or ctypes would free it
        self.uses = -1
        self.run("(reset)")

    def run(self, script: str) -> str:
        self.uses += 1
        try:
            return str(z3core.Z3_eval_smtlib2_string(self._context, script))
        except Z3Exception as error:
            return error.value.decode() if isinstance(error.value, bytes) else str(error.value)

    def __del__(self) -> None:
        z3core.Z3_del_context(self._context)


def _end_after(seconds: float) -> None:
    """Of CPU time; 0 is never. The signal's default action stops Z3 wherever it is."""
    if hasattr(signal, "setitimer"):
        signal.setitimer(signal.ITIMER_PROF, seconds)


def _listen(requests: "queue.SimpleQueue[str]") -> None:
    for line in sys.stdin:
        requests.put(line)
    os._exit(0)  # the parent is gone: stop, even in the middle of a query


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests: queue.SimpleQueue[str] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    z3core.Z3_global_param_set("memory_max_size", "600")  # in megabytes
    config = z3core.Z3_mk_config()
    print(json.dumps("ready"), flush=True)
    shared = new = None
    while True:
        shared, new = shared or _Context(config), new or _Context(config)  # while the parent is busy
        script, seconds = json.loads(requests.get())
        shares = script.startswith("(push)") and script.endswith("(pop)")
        _end_after(seconds)
        output = (shared if shares else new).run(script)
        _end_after(0)
        print(json.dumps(output), flush=True)
        if not shares:
            new = None  # this query would steer the next
        elif output not in ("sat\n", "unsat\n") or shared.uses >= _MOST_SHARING:
            shared = None  # after an error, or a stop in mid-query, something may be left in it


if __name__ == "__main__":
    main()
