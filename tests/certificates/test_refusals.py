"""Damaged and hostile files. An attacker can mend the checksum, so most of these do."""

import copy
import json
import random
from collections import Counter
from pathlib import Path

import pytest

from symlearn.certificates import CertificateError, replay, verify_certificate
from symlearn.certificates.envelope import MAX_BYTES, sealed, unsealed
from symlearn.kernel import arithmetic
from symlearn.kernel.terms import OPERATORS
from symlearn.kernel.theorem import RULES

from ..soundness.reference import Model

RAW = (Path(__file__).with_name("version-1") / "markov.json").read_bytes()
REAL, INT = {"real": []}, {"int": []}
X = ["var", [], ["x", REAL, False]]


@pytest.fixture
def verify(tmp_path):
    def of(raw, **options):
        (tmp_path / "proof.json").write_bytes(raw)
        return verify_certificate(tmp_path / "proof.json", **options)

    return of


def forged(terms, step=None, claim=0):
    """The one step, a rule and its arguments, is said to give the claim. By default it gives truth."""
    row = [step[0], step[1:], claim] if step else ["conjoin", [], len(terms)]
    statements = [{"claim": claim, "given": [], "proof": 0}]
    return sealed({"name": "", "statements": statements, "terms": [*terms, ["true", []]], "steps": [row]})


def number(top, bottom="1"):
    return ["num", [], {"number": [top, bottom]}]


@pytest.mark.parametrize(
    "raw",
    [
        RAW.replace(b"\n", b"\r\n"),
        b"\xef\xbb\xbf" + RAW,
        RAW.decode().encode("utf-16"),
        json.dumps(json.loads(RAW), indent=4, sort_keys=True).encode(),
    ],
    ids=["CRLF", "byte-order mark", "UTF-16", "reformatted"],
)
def test_a_file_saved_another_way_is_the_same_proof(verify, raw):
    assert verify(raw) == verify(RAW)


REFUSED = {
    "empty": (b"", "cut short"),
    "truncated": (RAW[: len(RAW) // 2], "cut short"),
    "binary": (bytes(range(255, 0, -1)), "no JSON"),
    "deep JSON": (b"[" * 200_000, "no JSON"),
    "other JSON": (b"[1, 2]", "no certificate"),
    "too long": (b" " * (MAX_BYTES + 1), "at most"),
    "newer": (RAW.replace(b'"version": 1', b'"version": 2'), "version 2, and this release reads up to 1"),
    "no version": (RAW.replace(b'"version": 1', b'"version": true'), "positive integer"),
    "no steps": (RAW.replace(b'"steps"', b'"stops"'), "'steps' is missing"),
    "edited": (RAW.replace(b'"markov"', b'"riemann"'), "changed after it was written"),
    "no statement": (sealed(unsealed(RAW) | {"statements": []}), "states nothing"),
    "false claim": (forged([["false", []]]), "shows something else"),
    "assumed claim": (forged([["false", []]], ["assume", {"term": 0}]), "assumes more"),
    "false step": (forged([["false", []]], ["arithmetic", {"term": 0}, "cells", 0]), "refuses step 0"),
    "false conclusion": (forged([["false", []]], ["conjoin"]), "conjoin does not give its conclusion"),
    "value for a conclusion": (forged([X], ["conjoin"]), "refuses step 0"),
    "narrowed interval": (
        forged([["pi", []], number("3"), ["le", [0, 1]]], ["enclose", {"term": 0}, 4], claim=2),
        "enclose does not give",
    ),
    "no conclusion": (sealed(unsealed(RAW) | {"steps": [["conjoin", []]]}), "and a conclusion"),
    "injected tactic": (
        forged([["false", []]], ["arithmetic", {"term": 0}, 'skip)(echo "unsat"', 0]),
        "no such tactic",
    ),
    "circular": (forged([["false", []]], ["symmetric", {"step": 0}]), "step 0: 0 is not the number of an earlier"),
    "from the end": (forged([["true", []]], claim=-1), "-1 is not the number"),
    "unknown rule": (forged([["false", []]], ["axiom", {"term": 0}]), "no rule 'axiom'"),
    "unknown operator": (forged([["zeta", []]]), "no operator 'zeta'"),
    "term for a step": (forged([["false", []]], ["symmetric", {"term": 0}]), "takes other arguments"),
    "ill-sorted": (forged([X, ["not", [0]]]), "refuses term 1"),
    "binder of another sort": (forged([["bound", [], [0, INT]], ["lambda", [0], REAL, ""]]), "binder's sort"),
    "division by 0": (forged([number("1", "0")]), "two whole numbers"),
    "exponent": (forged([number("1e999999999")]), "two whole numbers"),
    "long number": (forged([number("9" * 100_000)]), "too long"),
    "doubling": (forged([X, *(["add", [k, k]] for k in range(100))]), "symbols to write"),
    "doubling sort": (forged([X, *(["tuple", [k, k]] for k in range(100))]), "symbols to write"),
    "deep term": (forged([X, *(["exp", [k]] for k in range(500))]), "120 deep"),
    "tower of powers": (
        forged([number("1000"), *(["pow", [k, 0]] for k in range(9))], ["expansion", {"term": 9}]),
        "too many digits",
    ),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_bad_file_is_refused_with_its_cause(verify, case):
    raw, cause = REFUSED[case]
    with pytest.raises(CertificateError, match=f"proof.json: .*{cause}"):
        verify(raw)


def test_time_and_memory_are_limited(verify, monkeypatch):
    with pytest.raises(CertificateError, match="longer timeout"):
        verify(RAW, timeout=1e-9)
    monkeypatch.setattr(replay, "MAX_HELD", 100)
    with pytest.raises(CertificateError, match="too much memory"):
        verify(RAW)


def test_a_query_on_which_z3_gives_up_gets_more_work(verify, monkeypatch):
    decide = arithmetic._decide
    monkeypatch.setattr(arithmetic, "_decide", lambda *query: decide(*query) if query[2] == 3 else "unknown")
    assert verify(RAW).name == "markov"
    monkeypatch.setattr(arithmetic, "_decide", lambda *query: "unknown")
    with pytest.raises(CertificateError, match="Z3 gave up"):
        verify(RAW)


def places(value):
    for key in value.keys() if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def mangled(contents, rng):
    contents = copy.deepcopy(contents)
    for _ in range(rng.choice([1, 1, 3])):
        found = list(places(contents[rng.choice(["statements", "terms", "terms", "steps"])]))
        (holder, key), (other, place) = rng.choices(found, k=2)
        strays = [None, True, 1.5, -1, 10**30, "", "\ud800", [], {}, [[]], REAL, copy.deepcopy(other[place])]
        alike = {
            int: [rng.randrange(12)],
            str: [rng.choice([*OPERATORS]), rng.choice([*RULES]), "2"],
            bool: [True, False],
        }
        if rng.random() < 0.1:
            del holder[key]
        else:
            holder[key] = rng.choice(alike.get(type(holder[key]), strays) if rng.random() < 0.6 else strays)
    return sealed(contents)


def test_a_mangled_proof_is_refused_or_proves_a_truth(verify, seeds=range(120)):
    contents, outcomes = unsealed(RAW), Counter()
    for seed in seeds:
        try:
            verified = verify(raw := mangled(contents, random.Random(seed)))
        except CertificateError as error:
            outcomes[type(error).__name__] += 1
            continue
        outcomes["verified"] += "Then" in str(verified)
        for statement, _ in replay.replay(unsealed(raw)):
            assert all(Model(k).satisfies(statement.assumptions, statement.goal) is not False for k in range(5))
    assert len(outcomes) == 3, outcomes
