"""Render docs/reference/ from the docstrings and help texts. `make reference` runs this.

docs/signatures.txt says which names and members are public, and `TOPICS` where each name goes.
"""

import inspect
import pkgutil
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from types import FunctionType
from typing import Any

import typer

import symlearn
from symlearn.cli import app
from symlearn.kernel import arithmetic, logic  # noqa: F401
from symlearn.kernel.build import TRUE
from symlearn.kernel.terms import BOOL, INT, REAL, variable
from symlearn.kernel.theorem import RULES
from symlearn.render.text import text
from symlearn.theories.functions import FUNCTIONS, Function, power_domain, power_facts

DOCS = Path(__file__).parents[1] / "docs"
NOTICE = "<!-- Rendered by `make reference`. Edit the docstrings and help texts in the source, not this file. -->"

# A class that is only returned, and is no attribute of symlearn, is given with its module.
TOPICS = {
    "Checking a claim": """check Verdict Status checking.counterexample:Counterexample checking.counterexample:FiniteLaw
        drop drop_each learning.hypotheses:Dropped parse""",
    "Derivations": "Derivation checking.steps:Step differentiate solve minimise",
    "Induction and other arguments": "Induction induction_hypothesis Cases Choose Witness Let Suppose",
    "Theorems": "theorem Result catalogue lemma",
    "Random variables and sequences": """RandomVariable RandomVector RandomMatrix Event IIDSequence IndependentSequence
        RandomSequence EventSequence VectorSequence""",
    "Expectation and probability": "E P Var Cov Indicator Independent SameLaw AlmostSurely Integrable",
    "Named laws": "HasLaw Normal Uniform Exponential Poisson Bernoulli Rademacher Density",
    "Entropy and divergence": "IsDistribution Entropy KL",
    "Quantifiers and extrema": "ForAll Exists Inf Sup ArgMin ArgMax Minimises",
    "Vectors and matrices": """Dot Norm Norm1 NormInf OpNorm Pinv Rank MatrixSum PositiveSemidefinite Eigenvalue
        MaxEigenvalue MinEigenvalue Eigenvector MatrixRoot""",
    "Calculus and convexity": """Grad Jacobian Hessian Continuous Differentiable Convex StronglyConvex Lipschitz Smooth
        ConvexSet ClosedSet Projection""",
    "Sets": "Set SetOf Subsets Subset Finite Card SumOver Listing",
    "Your own definitions": "define Recursion Space Named Hold",
    "Learning problems": "Distribution Sample Loss HypothesisClass Hypothesis HypothesisSequence",
    "Risks and learners": """Risk EmpiricalRisk BestRisk BayesRisk ERM RegularisedERM Learned BayesPredictor
        RegressionFunction ExcessRisk EstimationError ApproximationError GeneralizationGap closed_form ClosedForm""",
    "Functions of a sample": "Stretch Replaced FunctionOf BoundedDifferences IndependentCopy Algorithm UniformlyStable",
    "Generalization bounds": """WithHighProbability TailBound RademacherComplexity EmpiricalRademacherComplexity
        RandomSigns Restriction Shatters VCDimensionAtMost""",
    "Simulating and evaluating": "simulate checking.report:Report sampling.rows:Row evaluate Compiled",
    "Fitting data": "fit fitting.erm:Fit measure_errors fitting.measured:Errors fitting.measured:Quantity",
    "Assertions for tests": "assert_proved assert_refuted assert_consistent assert_matches",
    "Printing": "latex show publishing.display:Shown Notation",
    "Teaching": "chapter setting definition remark exercises Exercise demos:Demo",
    "Certificates": "save_certificate verify_certificate certificates.verifying:Verified",
    "Exceptions": """SymlearnError Collapsed Unsupported TooLarge InvalidExpression SortError ShapeError
        ContradictoryHypotheses UnknownTheorem CannotCompute Unreadable BadValue NoValue NotComputable
        CertificateError""",
}

API = """# API reference

These names are attributes of `symlearn`, except for the classes of objects that are only returned, such as `Step`.
`help(sl.check)` shows the same text. Nothing else is public: no other member of a SymPy node, and no subpackage but
`symlearn.demos.DEMOS`. The examples assume `import sympy as sp` and `import symlearn as sl`.

The mathematical names build SymPy expressions, which SymPy can add, compare, substitute into, print and pickle, but
never evaluates. The [commands](commands.md) and the [rules and axioms](axioms.md) have their own pages."""

AXIOMS = """# Rules and axioms

Every proof is made of the {rules} rules of `symlearn/kernel` and the {axioms} axioms of `symlearn/theories`. Each is a
short function, and `Verdict.rules` names those that a proof used. Markov's, Jensen's, Hoeffding's and the
Cauchy–Schwarz inequalities and the normal equations are not among them: they are proved.

Γ ⊢ φ says that on every probability space, for all values of the variables and at every outcome, Γ implies φ. AS φ says
that φ holds almost surely, and an equation with a conditional expectation holds almost surely. Something "ends up" true
if it is true close enough to where a limit is taken. A warrant is the textbook fact that justifies the rule."""

RECORDS = """## Scalar functions

A function has a definition in terms of others, which `unfold` gives, or facts of its own, which `function_facts` and
`function_identities` give on its domain. `differentiate` uses the derivatives, and has the power rule itself. Off its
domain a function is unspecified. Here n and k are integers, and A is a condition."""


def public() -> dict[str, list[str]]:
    """For each name, its line in signatures.txt and then those of its members."""
    entries = re.findall(r"^(?!symlearn )(\w+)(.*(?:\n  \..*)*)", (DOCS / "signatures.txt").read_text("utf-8"), re.M)
    return {name: (name + rest).split("\n  ") for name, rest in entries}


def resolved(place: str) -> Any:
    return pkgutil.resolve_name(f"symlearn.{place}") if ":" in place else getattr(symlearn, place)


def heading(name: str) -> str:
    """Anchors are in lower case, so a class gives way to a function of its name."""
    return f"`{name}` class" if name != name.lower() and name.lower() in dir(symlearn) else f"`{name}`"


def link(title: str) -> str:
    return f"[{title.removesuffix(' class')}](#{re.sub(r'[`:]', '', title).lower().replace(' ', '-')})"


def table(titles: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    head, *body = ([" ".join(cell.split()).replace("|", r"\|") for cell in row] for row in (titles, *rows))
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *body))


def entry(value: Any, lines: list[str], names: Iterable[str]) -> Iterator[str]:
    """The signature, the docstring, and the members that have docstrings of their own."""
    others = set(names).difference(re.findall(r"\w+", " ".join(lines)))

    def linked(prose: str) -> str:
        return re.sub(r"`([^`]*)`", lambda code: link(heading(code[1])) if code[1] in others else code[0], prose)

    if "(" in lines[0]:
        yield f"`{lines[0]}`"
    docstring, members = inspect.cleandoc(value.__doc__), []
    for paragraph in docstring.split("\n\n"):
        yield f"```pycon\n{paragraph}\n```" if paragraph.startswith(">>>") else linked(paragraph)
    for line in lines[1:]:
        member = inspect.getattr_static(value, name := line[1:].partition("(")[0], None)
        if isinstance(member, FunctionType | property | cached_property | classmethod) and member.__doc__:
            owner = value.__name__ if isinstance(member, classmethod) else ""
            members.append((f"`{owner}{line}`", linked(member.__doc__)))
        elif f"`{name}`" not in docstring:
            raise LookupError(f"{value.__name__}.{name} has no docstring, and that of its class does not name it")
    if members:
        yield table(("Member", "Meaning"), members)


def api() -> Iterator[str]:
    lines = public()
    topics = {topic: {place.split(":")[-1]: place for place in places.split()} for topic, places in TOPICS.items()}
    if unmatched := lines.keys() ^ {name for places in topics.values() for name in places}:
        raise LookupError(f"{', '.join(sorted(unmatched))} must be in both TOPICS and docs/signatures.txt")
    yield API
    yield table(("Topic", "Names"), ((link(t), ", ".join(link(heading(n)) for n in topics[t])) for t in topics))
    for topic, places in topics.items():
        yield f"## {topic}"
        for name, place in places.items():
            yield f"### {heading(name)}"
            yield from entry(resolved(place), lines[name], lines)


def parameter(p: Any, context: typer.Context) -> tuple[str, str, str]:
    """Typer's own Markdown changes from one of its releases to the next, which a committed page cannot."""
    if p.param_type_name == "argument":
        return f"`{p.metavar or p.name.upper()}`", p.help or "", ""
    choices = re.search(r"\w+(\|\w+)+", p.get_help_record(context)[0])
    value = "" if p.is_flag else p.metavar or (choices[0] if choices else "VALUE")
    default = (p.opts[0] if p.default else None) if p.is_flag else p.default
    written = f"{' / '.join([*p.opts, *p.secondary_opts])} {value}".strip()
    return f"`{written}`", p.help or "", "" if default is None else f"`{default}`"


def commands() -> Iterator[str]:
    main: Any = typer.main.get_command(app)
    yield from ("# Commands", main.help)
    yield "`symlearn` is also `python -m symlearn`. It has `--version`, and every command has `--help`."
    yield table(
        ("Command", "Does"), ((link(f"`symlearn {n}`"), c.help.split("\n\n")[0]) for n, c in main.commands.items())
    )
    yield main.epilog
    for name, command in main.commands.items():
        yield from (f"## `symlearn {name}`", inspect.cleandoc(command.help))
        if command.params:
            yield table(("Argument", "Meaning", "Default"), (parameter(p, typer.Context(main)) for p in command.params))
        if command.epilog:
            yield command.epilog


def rule(derive: Any) -> tuple[str, str, str]:
    statement, found, warrant = derive.__doc__.rpartition("Warrant: ")
    if not found:
        raise LookupError(f"the docstring of the rule {derive.__name__} must end with 'Warrant: ...'")
    takes = ", ".join(inspect.signature(derive).parameters)
    return f"`{derive.__name__}` ({takes})", statement, warrant.strip().removesuffix(".")


def record(name: str, function: Function) -> tuple[str, ...]:
    letters = {"scalar": ("xy", REAL), "int": ("nk", INT), "bool": ("A", BOOL)}
    at = [variable(letters[kind][0][k], letters[kind][1]) for k, kind in enumerate(function.takes.split())]
    domain, facts = function.domain(*at), [*function.facts(*at), *function.identities(*at)]
    meaning = f"= {text(function.definition(*at))}" if function.definition else "; ".join(map(text, facts))
    slope = text(function.slope(*at)) if function.slope else ""
    if function.slope and (smooth := function.smooth(*at)) != TRUE:
        slope += f", where {text(smooth)}"
    return f"`{name}({', '.join(map(text, at))})`", "everywhere" if domain == TRUE else text(domain), meaning, slope


def axioms() -> Iterator[str]:
    by_module = defaultdict(list)
    for derive in RULES.values():
        by_module[derive.__module__].append(derive)
    rules = sum(derive.__module__.startswith("symlearn.kernel.") for derive in RULES.values())
    yield AXIOMS.format(rules=rules, axioms=len(RULES) - rules)
    for module in sorted(by_module, key=lambda name: (name != logic.__name__, name)):
        yield from (f"## `{module.removeprefix('symlearn.')}`", str(inspect.getdoc(pkgutil.resolve_name(module))))
        yield table(("Rule (arguments)", "Statement", "Warrant"), map(rule, by_module[module]))
    power = Function("scalar scalar", domain=power_domain, facts=power_facts)
    records = (record(name, function) for name, function in {"pow": power, **FUNCTIONS}.items())
    yield from (RECORDS, table(("Function", "Domain", "Definition or facts", "Derivative"), records))


def pages() -> dict[Path, str]:
    folder = DOCS / "reference"
    return {folder / f"{page.__name__}.md": "\n\n".join([NOTICE, *page()]) + "\n" for page in (api, commands, axioms)}


if __name__ == "__main__":
    for path, page in pages().items():
        path.write_text(page, "utf-8", newline="\n")
