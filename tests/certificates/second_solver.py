"""cvc5's answer to each line of input. It can ignore its own limits, so a timer of CPU time ends the process."""

import signal
import sys

import cvc5

SECONDS = 2


def answer(assertions, cells):
    solver = cvc5.Solver(terms := cvc5.TermManager())
    for option, value in {
        "rlimit": "50000",
        "nl-cov": str(cells).lower(),
        "nl-ext": "light" if cells else "full",
    }.items():
        solver.setOption(option, value)
    parser = cvc5.InputParser(solver, symbols := cvc5.SymbolManager(terms))
    logic = "QF_NIRA" if " Int)" in assertions else "QF_NRA"
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, f"(set-logic {logic}){assertions}", "query")
    while not (command := parser.nextCommand()).isNull():
        assert not command.invoke(solver, symbols)
    result = solver.checkSat()
    return "confirmed" if result.isUnsat() else "disputed" if result.isSat() else None


if __name__ == "__main__":
    for line in sys.stdin:
        signal.setitimer(signal.ITIMER_PROF, SECONDS)
        print(answer(line, cells=False) or answer(line, cells=True) or "undecided", flush=True)
