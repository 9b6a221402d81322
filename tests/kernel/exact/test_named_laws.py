"""What the model of a statement with named laws may assume, and which theorems may replace a part of it."""

import pytest

from symlearn.exact.laws import Model, drawn_in
from symlearn.exact.signals import Undecided
from symlearn.kernel.binding import apply, lam
from symlearn.kernel.build import ONE, TRUE, eq, expect, for_range, forall, integrable, log, surely
from symlearn.kernel.definedness import defined
from symlearn.kernel.logic import assume
from symlearn.kernel.statement import Statement
from symlearn.kernel.terms import INT, lift, node, variable
from symlearn.theories.laws import Named, has_law

from .shorthand import ZERO, X, Y, Z, n, total, x

G = variable("G", random=True)
MEAN, POSITIVE, APART = expect(G), node("prob", G > 0), node("independent", G, X)


def law(name, kind, *parameters):
    return has_law(name, Named(kind, tuple(map(lift, parameters))))


NORMAL = law(G, "normal", 0, 1)


def settled(said):
    return node("and", defined(said), said)


def restated(claim, *conclusions, given=(NORMAL,), assumable=True):
    """The settler answers with the conclusion that is about the part, or else with the first."""
    model = Model(Statement(claim, given))
    model.assumptions = conclusions if assumable else ()

    def settle(part):
        answers = [whole for whole in conclusions if part in set(whole.subterms())] or conclusions
        return assume(answers[0]) if answers else None

    return model.restated(claim, settle)


def test_only_a_real_variable_with_a_fixed_infinite_law_is_drawn():
    others = [law(X, "rademacher"), law(Y, "normal", expect(G), 1), law(variable("N", INT, random=True), "poisson", 1)]
    assert list(drawn_in(Statement(TRUE, (NORMAL, *others)))) == [G]


def test_the_model_assumes_only_what_is_true_in_it():
    statement = Statement(expect(G * X) > x, (NORMAL, x > 0, MEAN > 5))
    expected = (x > 0, NORMAL, APART, integrable(X), integrable(X**2))
    assert set(Model(statement).assumptions) == set(Statement(TRUE, expected).assumptions)
    assert integrable(X) in Model(Statement(G > X + apply(Z, n), (NORMAL,))).assumptions
    assert Model(Statement(G > X + Y, (NORMAL,))).built[1:] == [node("independent", G, node("tuple", X, Y))]


def test_the_members_of_a_sequence_are_alike_only_if_their_law_does_not_vary():
    def built(mean):
        each = for_range(1, n, lambda i: law(apply(Z, i), "normal", mean(i), 1))
        return Model(Statement(TRUE, (each,))).built[1:]

    mutual = node("mutual", lam(INT, lambda i: apply(Z, i)))
    assert built(lambda i: i) == [mutual]
    assert built(lambda _: 0) == [mutual, forall(INT, lambda i: node("same_law", apply(Z, i), apply(Z, ONE)))]


def test_the_laws_must_exist():
    assert restated(TRUE, given=(law(G, "normal", log(x), n),)).given == (x > 0, n > 0)
    each = for_range(1, n, lambda i: law(apply(Z, i), "normal", log(x), i))
    assert restated(TRUE, given=(each,)).given == (x > 0, for_range(1, n, lambda i: i > 0))


def test_a_part_is_replaced_by_its_proved_value():
    assert restated(MEAN < x, settled(eq(MEAN, 0))).claim == (ZERO < x)
    assert restated(APART, settled(APART)).claim == TRUE
    assert restated(G > 0, settled(eq(POSITIVE, x))).claim == eq(x, 1)
    assert restated(X > 0).claim == (X > 0)
    whole = total(lambda i: i * MEAN, n)
    assert restated(whole < x, settled(eq(whole, 0))).claim == (ZERO < x)


def test_a_hypothesis_is_kept_unless_it_is_proved():
    def kept(hypothesis, said):
        return restated(TRUE, settled(said), given=(NORMAL, x > 0, hypothesis)).given

    assert kept(MEAN > 5, eq(MEAN, 0)) == (x > 0, ONE > 0, ZERO > 5)
    assert kept(G > 0, eq(POSITIVE, x)) == (x > 0, ONE > 0, eq(x, 1))
    assert kept(G**2 >= 0, surely(G**2 >= 0)) == (x > 0, ONE > 0)


@pytest.mark.parametrize(
    ("claim", "conclusion"),
    [
        (MEAN < 1, eq(MEAN, 0)),
        (MEAN < 1, TRUE),
        (MEAN < 1, TRUE & eq(MEAN, 0)),
        (MEAN < 1, settled(MEAN <= 0)),
        (MEAN < 1, settled(eq(expect(G**2), 1))),
        (MEAN < 1, settled(eq(MEAN, 0 * X))),
        (MEAN < 1, settled(eq(MEAN, expect(G**3)))),
        (APART, settled(~APART)),
    ],
    ids=str,
)
def test_no_other_theorem_will_do(claim, conclusion):
    with pytest.raises(Undecided):
        restated(claim, conclusion)


def test_the_theorem_must_exist_and_assume_only_the_model():
    with pytest.raises(Undecided):
        restated(MEAN < 1)
    with pytest.raises(Undecided):
        restated(MEAN < 1, settled(eq(MEAN, 0)), assumable=False)
