"""One formula, read as in a document under the facts of a comment."""

from dataclasses import replace

from symlearn.checking.allowance import CLAIM_WORK, Allowance
from symlearn.checking.inquiry import Inquiry
from symlearn.checking.registry import library
from symlearn.kernel.statement import Statement
from symlearn.parsing.comments import read_comment
from symlearn.parsing.meaning.conditions import relation
from symlearn.parsing.meaning.facts import Knowledge
from symlearn.parsing.meaning.reading import Guesses
from symlearn.parsing.meaning.statements import attempt, settled, state
from symlearn.parsing.source.tokens import tokenise
from symlearn.parsing.syntax.conditions import parse_condition
from symlearn.parsing.syntax.typesetting import atoms_of


def claim(source, facts="", *, folded=False, speaks_of_matrices=False):
    known = Knowledge(speaks_of_matrices=speaks_of_matrices)
    for fact in read_comment(list(tokenise(facts))) if facts else ():
        known.add(replace(fact, origin="prose"))
    whole = parse_condition(atoms_of(list(tokenise(source))))

    def reading(r):
        if whole.op == "chain" and len(whole.args) == 2:
            read = attempt(r, lambda: [relation(r, whole.args[0], whole.text, whole.args[1])])
        else:
            read = attempt(r, lambda: [r.condition(whole)])
        if read.error:
            raise read.error
        state(r, read, {})
        return read

    return settled(known, [whole], reading, Guesses(opaque=True, folded=folded))


def holds(source, facts="", *, folded=False):
    """Whether a short search proves it. A false step is mostly refuted long before."""
    return status(source, facts, folded=folded, work=CLAIM_WORK // 10) in ("proved", "follows")


def status(source, facts="", *, folded=False, work=CLAIM_WORK):
    """As the caveats and the usual conditions leave it: proved, follows, withheld, or what the search found."""
    read = claim(source, facts, folded=folded)
    if any(caveat.grave for caveat in read.trace.caveats):
        return "withheld"
    for usual in dict.fromkeys([(), tuple(read.trace.usual)]):
        inquiry = Inquiry(Statement(read.statement.claim, (*read.statement.given, *usual)), library=library)
        inquiry.run(Allowance(None, work))
        if inquiry.proved:
            return "follows" if usual or any(caveat.default for caveat in read.trace.caveats) else "proved"
    return str(inquiry.decision().status)
