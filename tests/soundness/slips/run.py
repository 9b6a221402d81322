"""Put slips and random claims to the provers and to the refuters, each in its own right. They must never both succeed.

python -m tests.soundness.slips.run --claims 20000
"""

import argparse
import contextlib
import itertools
import sys
import time
from collections import Counter
from dataclasses import dataclass
from functools import cache
from random import Random
from unittest import mock

import symlearn as sl
from symlearn.checking.inner import lemmas_of
from symlearn.checking.inquiry import Inquiry
from symlearn.checking.instance_words import describe
from symlearn.checking.registry import library
from symlearn.kernel import errors
from symlearn.language.translator import Translator
from symlearn.render.text import text

from ...conftest import load_cases
from .inventions import AREAS, invention
from .mutants import mutant
from .witnesses import second_opinion

SOURCES = {**dict.fromkeys(AREAS, 3), "claims": 6, "catalogue": 2}  # with their shares of a run
SECONDS = 0.04  # of processor time for the provers; the refuters get more where there is a proof to contradict


@contextlib.contextmanager
def processor_seconds(seconds):
    """The kernel's time limit, on a clock that other work on the machine does not move."""
    end = time.process_time() + seconds
    clock = mock.patch.object(errors, "time_left", lambda: end - time.process_time())
    with clock, contextlib.suppress(errors.OutOfTime, errors.TooLarge, RecursionError):
        yield


@cache
def originals(source):
    if source == "catalogue":
        return [(lemma.label, lemma.statement) for result in sl.catalogue.values() for lemma in lemmas_of(result)]
    built = [(case.id, *case.build()) for case in load_cases() if case.truth == "true"]
    found = []
    for name, claim, given in built:
        with contextlib.suppress(sl.Collapsed):
            found.append((name, Translator([claim, *given]).statement(claim, given)))
    return found


def claims(sources, seed):
    """Different statements without end, each with its source and a label."""
    seen, turns = set(), [source for source in sources for _ in range(SOURCES[source])]
    for number in itertools.count():
        source, rng = turns[number % len(turns)], Random(f"{seed} {number}")
        while True:
            if source in AREAS:
                label, statement = source, invention(source, rng)
            else:
                name, original = rng.choice(originals(source))
                slip, statement = mutant(original, rng)
                label = f"{name} ({slip})"
            if statement not in seen:
                break
        seen.add(statement)
        yield source, label, statement


@dataclass
class Trial:
    outcome: str  # proved, refuted, undefined or open
    witness: str = ""  # confirmed, or beyond the second evaluator
    fault: str = ""


def proved(inquiry, seconds, citing):
    with processor_seconds(seconds):
        for depth in range(4):
            if not inquiry.proved:
                inquiry.look_up() if citing and depth == 2 else inquiry.prove(depth)
    proof = inquiry.proof()
    return proof is not None and inquiry.statement.is_proved_by(proof)


def examine(statement, seconds=SECONDS, citing=False):
    inquiry = Inquiry(statement, library=library)
    has_proof, search = proved(inquiry, seconds, citing), inquiry.search
    with processor_seconds(seconds * (2 if has_proof else 1.5)):
        search.run(2 if has_proof else 1)
    if finding := search.finding:
        if has_proof:
            return Trial("proved", fault=f"proved, and yet {finding.status}: {describe(finding)}")
        return reviewed(finding)
    for instance in search.instances[:2] if has_proof else ():
        opinions = second_opinion(search.statement, instance)
        if all(opinion in ("refuted", "undefined") and not guessed for opinion, guessed in opinions):
            return Trial("proved", fault=f"proved, but the second evaluator finds a fault at {instance}")
    return Trial("proved" if has_proof else "open")


def reviewed(finding):
    """A disagreement counts unless the second evaluator tried a grid for an infinite set."""
    settled = (finding.status, "cannot tell")
    opinions = second_opinion(finding.statement, finding.instance)
    opinion, guessed = first if (first := next(opinions))[0] in settled else next(opinions)
    if opinion == finding.status:
        return Trial(str(finding.status), "confirmed")
    if opinion == "cannot tell" or guessed:
        return Trial(str(finding.status), "beyond the second evaluator")
    return Trial(str(finding.status), fault=f"the second evaluator says '{opinion}' of: {describe(finding)}")


def written(statement):
    return f"{text(statement.claim)} given {'; '.join(map(text, statement.given)) or 'nothing'}"


def report(counts):
    for source, tally in counts.items():
        print(f"{source}: {', '.join(f'{count} {name}' for name, count in sorted(tally.items()))}")
    print(f"{time.process_time() / 60:.1f} minutes of processor time, without Z3's", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--claims", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--sources", nargs="+", choices=list(SOURCES), default=list(SOURCES))
    options = parser.parse_args()
    if "catalogue" in options.sources:
        for result in sl.catalogue.values():
            bool(result)  # a theorem that is cited must not be proved within a mutant's time
    counts = {source: Counter() for source in [*options.sources, "all"]}
    chosen = itertools.islice(claims(options.sources, options.seed), options.claims)
    for number, (source, label, statement) in enumerate(chosen, 1):
        try:
            trial = examine(statement, SECONDS * (3 if source == "catalogue" else 1), source == "catalogue")
        except Exception as error:
            trial = Trial("crashed", fault=repr(error))
        for tally in (counts[source], counts["all"]):
            tally.update(filter(None, ["claims", trial.outcome, trial.witness, trial.fault and "FAULTS"]))
        if trial.fault:
            print(f"FAULT in claim {number}, {label}: {written(statement)}\n  {trial.fault}", flush=True)
        if number % 200 == 0 and number < options.claims:
            print(f"after {number}: {dict(counts['all'])}", flush=True)
    report(counts)
    return bool(counts["all"]["FAULTS"])


if __name__ == "__main__":
    sys.exit(main())
