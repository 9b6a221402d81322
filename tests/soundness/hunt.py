"""Hunt for a false theorem: python -m tests.soundness.hunt [ROUNDS [FIRST_SEED]]

Each round uses every rule once on random arguments, then chains rules at random and asks Z3 for 0 = 1.
Every theorem is evaluated in finite models, and so are some rulings of the kernel's evaluator. It exits with 1 at the
first that is false.
"""

import contextlib
import sys
from collections import Counter

from symlearn.kernel import arithmetic, logic
from symlearn.kernel.build import ONE, ZERO, eq
from symlearn.kernel.errors import RuleError
from symlearn.kernel.theorem import RULES

from .grammar import Grammar
from .judging import try_judge
from .reference import Model
from .uses import DENSE, USES

LINKS = 60
JOINTS = [
    "instantiate",
    "modus_ponens",
    "rewrite",
    "discharge",
    "almost_surely",
    "generalise",
    "specialise",
    "conjunct",
]


def confirmations(theorem, seeds, dense=False):
    """In how many models the hypotheses hold, and so does the conclusion."""
    hypotheses = sorted(theorem.hypotheses, key=lambda term: term.order)
    results = {seed: Model(seed, dense=dense).satisfies(hypotheses, theorem.conclusion) for seed in seeds}
    false = [seed for seed, result in results.items() if result is False]
    assert not false, f"{theorem.rule} gave {theorem}, which is false in the models {false}"
    return sum(map(bool, results.values()))


def use(name, grammar):
    try:
        return RULES[name](*USES[name](grammar))
    except RuleError:
        return None


def try_rule(name, seed, models=4):
    theorem = use(name, Grammar(f"{name} {seed}"))
    seeds = range(seed * models, (seed + 1) * models)
    return Counter() if theorem is None else Counter(theorems=1, confirmed=confirmations(theorem, seeds, name in DENSE))


def chain(seed, models=2):
    grammar, counts = Grammar(seed), Counter()
    topic = grammar.sample(sorted(USES), 12) + JOINTS
    for _ in range(LINKS):
        theorem = use(grammar.choice(topic), grammar)
        if theorem is not None and theorem.conclusion.weight < 300 and len(theorem.hypotheses) < 5:
            counts.update(theorems=1, confirmed=confirmations(theorem, range(seed * models, (seed + 1) * models)))
            counts["chained"] += len(list(theorem.steps())) > 3
            grammar.pool.append(theorem)
    with contextlib.suppress(arithmetic.Unproved):
        absurd = arithmetic.arithmetic(eq(ZERO, ONE), "linearise", 1, *map(unconditional, grammar.pool))
        raise AssertionError(f"0 = 1 follows from {absurd.arguments[3:]}")
    return counts


def unconditional(theorem):
    for hypothesis in sorted(theorem.hypotheses, key=lambda term: term.order):
        theorem = logic.discharge(theorem, hypothesis)
    return theorem


def main(rounds=1000, first=0):
    counts = Counter()
    for seed in range(first, first + rounds):
        print(f"\rseed {seed}", end="", file=sys.stderr)
        counts += sum((try_rule(name, seed) + try_judge(name, seed) for name in USES), chain(seed))
    print(f"\n{counts['theorems']:,} theorems, true in {counts['confirmed']:,} evaluations and false in none")
    print(f"{counts['judged']:,} rulings of the kernel's evaluator, all as the reference has them")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
