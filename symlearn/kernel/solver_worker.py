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


def _run(context: Any, script: str) -> str:
    try:
        return str(z3core.Z3_eval_smtlib2_string(context, script))
    except Z3Exception as error:
        return error.value.decode() if isinstance(error.value, bytes) else str(error.value)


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
    while True:
        # Each query gets a new context, or those before it would steer it. That is made while the parent is busy.
        context = z3core.Z3_mk_context(config)
        handler = z3core.Z3_set_error_handler(context, lambda *_: None)
        _run(context, "(reset)")
        script, seconds = json.loads(requests.get())
        _end_after(seconds)
        output = _run(context, script)
        _end_after(0)
        print(json.dumps(output), flush=True)
        z3core.Z3_del_context(context)
        del handler  # ctypes frees a callback that nothing refers to


if __name__ == "__main__":
    main()
