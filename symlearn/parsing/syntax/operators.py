"""Functions, expectations, sums, limits and derivatives: how far each reaches."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from ..errors import Unreadable
from . import vocabulary as v
from .atoms import Atom, Atoms, spell, spell_one
from .labels import mentions
from .opaque import opaque
from .progressions import INDEX, stretched
from .scripts import raised, scripted
from .tree import (
    NOTHING,
    Node,
    bound_names,
    called,
    chain,
    counting,
    guess,
    is_argument,
    key,
    keys,
    multiplied,
    number,
    separators,
    symbol,
    tight,
    tree,
)
from .writing import written

if TYPE_CHECKING:
    from .expressions import Expressions

Change = Callable[[Node], Node]
MEAN_OF_SQUARE = "E(x - y)^2 is read as the mean of the square"
_INDICATORS = {"\\mathbf{1}", "\\mathbb{1}", "\\mathbb{I}", "\\mathbf{I}", "\\mathrm{I}", "I", "1", "\\chi"}
_IN_A_ROW = {*v.FUNCTIONS.values(), *v.MOMENTS.values()} - {"exp"}  # as in \sin x \cos y
_SPACES = ("\\mathbb{R}", "\\Omega", "\\Theta", "\\mathcal{X}", "\\mathcal{Y}", "\\mathcal{Z}")
_NORMS = {"2": "2", "F": "F", "1": "1", "\\infty": "inf", "\\mathrm{op}": "op", "op": "op", "\\mathrm{F}": "F"}


def operator(p: Expressions) -> Node | None:
    """The factor that starts here, if it starts with an operator."""
    atom = p.peek()
    if atom.kind == "word":
        if atom.text == "arg" and p.peek(1).text in ("min", "max", "inf"):
            p.at += 1
            return _binder(p, replace(p.pop(), text="arg" + p.atoms[p.at - 1].text))
        if atom.text in v.BINDERS:
            return _binder(p, p.pop())
        if atom.text in v.FUNCTIONS:
            return _function(p, p.pop())
        if atom.text in v.MOMENTS and (atom.text not in "PV" or p.peek(1).kind == "open"):
            return _moment(p, p.pop())
        return p.call(scripted(p, symbol(f"\\mathbb{{{atom.text}}}"), p.pop()))
    if atom.kind == "name" and (atom.applies or v.kernel_function(atom.text)) and _is_bare(p.peek(1)):
        return _named_function(p, p.pop())
    if atom.kind == "letter" and atom.text in ("E", "\\mathbf{E}", "\\mathbf{P}", "P") and p.sees_after("[", "\\{"):
        return _moment(p, replace(p.pop(), text=atom.text.strip("}")[-1]), bare=atom.text)
    if atom.kind == "letter" and atom.text in ("E", "\\mathbf{E}") and _is_subscripted_mean(p):
        return _moment(p, replace(p.pop(), text="E"), bare=atom.text)
    if atom.text in _INDICATORS and atom.kind in ("letter", "number"):
        return p.attempt(lambda: _indicator(p))
    if atom.text == "(" and [p.peek(at).text for at in (0, 1, 2, 3, 5)] == ["(", "d", "/", "d", ")"]:
        name, p.at = p.part((p.peek(4),)), p.at + 6
        return _governing(p, lambda body: tree("derivative", body, name))
    if atom.kind == "frac":
        return _derivative(p)
    if atom.text in ("d", "\\partial") and atom.below is None and (slope := p.attempt(lambda: _on_one_line(p))):
        return slope
    return _gradient(p) if p.sees("\\nabla", "\\partial") else None


def _is_subscripted_mean(p: Expressions) -> bool:
    return any(atom.text in ("\\sim", "|", "\\mid") for atom in p.peek().below or ())


def _indicator(p: Expressions) -> Node:
    atom = p.pop()
    if atom.below is not None:
        event = p.over(atom.below).whole(type(p).condition)
    elif p.peek().kind == "open":
        event, atom = p.fenced()
    else:
        p.refuse()
    parts = event.args if event.op == "bracket" else (event,)
    plain_sign = p.atoms[p.at - 1].text in ("\\mathbb{1}", "\\mathbb{I}") or (
        event.op == "bracket" and "{" in event.text
    )
    is_event = len(parts) == 1 and parts[0].op == "symbol" and parts[0].text in "ABCEF"
    if not (
        any(part.op in ("chain", "and", "or", "not") for part in parts) or is_event or plain_sign and key(parts[0])
    ):
        p.refuse()
    if atom.below is not None and key(event) and p.sees("("):  # of a set, at a point
        parts = (Node("chain", "\\in", (p.fenced()[0].args[0], event)),)
    return raised(p, tree("indicator", *parts), atom.above or ())


def _is_bare(following: Atom) -> bool:
    return following.kind in ("letter", "number", "frac", "sqrt", "group", "word", "name")


def _named_function(p: Expressions, atom: Atom) -> Node:
    """`\\cot 2x` as `\\cot(2x)`."""
    head = scripted(p, symbol(spell_one(atom)), atom)
    return _applied(
        p, atom.text, lambda argument: tree("call", head, tree("bracket", argument, text="()"), text="function")
    )


def _function(p: Expressions, atom: Atom) -> Node:
    base = [p.part(atom.below)] if atom.below is not None else []
    if base and atom.text != "log":
        raise Unreadable(f"a subscript on {atom.text} is not read")
    if p.peek().kind == "open" and p.peek().text in ("(", "[", "\\{"):
        argument, closing = p.fenced()
        if len(argument.args) > 1:
            raise Unreadable(f"{atom.text} takes one argument")
        is_plain = argument.args[0].op == "symbol" and spell(closing.above or ()) == "2"
        node = scripted(p, tree("function", argument.args[0], *base, text=atom.text), closing)
        if closing.above and atom.text in ("log", "sin", "cos", "tan") and not is_plain:
            if atom.text == "log":
                node = tree("function", scripted(p, argument, closing), *base, text="log")
            node = guess(node, f"in {atom.text}(x)^k it is not plain what is raised: add brackets")
    else:
        node = _applied(p, atom.text, lambda argument: tree("function", argument, *base, text=atom.text))
    if atom.above and atom.above[0].text == "-":
        raise Unreadable(f"{atom.text} to a negative power may be the inverse function")
    return raised(p, node, atom.above or ())


def _applied(p: Expressions, name: str, function: Change) -> Node:
    """A function at an argument without brackets. In \\log \\frac{1}{n} \\sum_i a_i, the sum may belong to it."""
    node, following = function(_bare_argument(p, name)), p.peek()
    is_alike = following.applies or following.kind == "word" and following.text in _IN_A_ROW
    if p.starts_factor() and id(following) not in p.spaced and not is_alike:
        return guess(node, f"the argument of {name} is taken to end before {spell([following])}: add brackets")
    return node


def _bare_argument(p: Expressions, name: str) -> Node:
    """Of \\log x or \\log 2\\pi. In \\log x y it is not plain where the argument ends."""
    factors = [tree("minus", p.factor()) if p.take("-") else p.factor()]
    while p.starts_factor() and p.peek().kind in ("letter", "number") and id(p.peek()) not in p.spaced:
        factors.append(p.factor())
    is_unclear = len(factors) > 1 and factors[0].op != "number" and name not in ("tr", "det")
    if p.sees("(") and factors[-1].op == "number" and id(p.peek()) not in p.spaced:
        factors, is_unclear = [*factors, p.factor()], True
    argument = multiplied([tight(factor) for factor in factors])
    if p.sees("/") and p.peek(1).kind != "word":
        if factors != [number(1)]:
            return guess(argument, f"in {name} a/b it is not plain what is divided: add brackets")
        p.at += 1
        return tree("fraction", factors[0], tight(p.factor()))
    reason = f"it is not plain where the argument of {name} ends: put it in brackets"
    return guess(argument, reason) if is_unclear else argument


def _rest_of_product(p: Expressions) -> Node:
    """What an E without brackets governs: as far as the next one."""
    factors = [tree("minus", p.factor()) if p.take("-") else p.factor()]
    while p.starts_factor() and not (p.peek().kind == "word" and p.peek().text in v.MOMENTS):
        factors.append(p.factor())
    return multiplied(factors)


def _subscript(p: Expressions, below: Atoms) -> Node:
    """Of E or P. In E_{y|x} it has two parts."""
    bar = next((at for at, atom in enumerate(below) if atom.text in ("|", "\\mid", "\\sim")), None)
    if bar is not None and below[bar].text != "\\sim":
        below = (Atom("open", "("), *below, Atom("close", ")"))
    inner = p.over(_stacked(below))
    return inner.attempt(lambda: inner.whole(type(p).statements)) or opaque(p, below, "a subscript is not read")


def _moment(p: Expressions, atom: Atom, bare: str = "") -> Node:
    label = " ".join([atom.text, bare or "-", spell(atom.below or ())]).strip()
    below = [_subscript(p, atom.below)] if atom.below else []

    def of(argument: Node) -> Node:
        return tree("moment", tree("bracket", argument, text="[]"), *below, text=label)

    if p.peek().kind == "open" and p.peek().text in ("(", "[", "\\{"):
        argument, closing = p.fenced()
        if atom.text == "E" and closing.scripted and argument.text == "()" and argument.args[0].op == "add":
            node = guess(of(scripted(p, argument, closing)), MEAN_OF_SQUARE)
        else:
            node = scripted(p, tree("moment", argument, *below, text=label), closing)
    else:
        node = of(_rest_of_product(p)) if atom.text == "E" else _applied(p, atom.text, of)
    return raised(p, node, atom.above or ())


def _binder(p: Expressions, atom: Atom) -> Node:
    if atom.text in ("max", "min", "sup", "inf") and atom.below is None and p.peek().kind == "open":
        listed, closing = p.fenced()
        if set(listed.text) & set(":|"):
            return scripted(p, _of_set(atom.text, listed), closing)
        name = {"sup": "max", "inf": "min"}.get(atom.text, atom.text)
        items = [_over_stretch(name, item) for item in stretched(listed.args)]
        is_whole = len(items) == 1 and items[0] not in listed.args
        return scripted(p, items[0] if is_whole else tree("function", *items, text=name), closing)
    below = NOTHING if atom.below is None else p.over(_stacked(atom.below)).whole(type(p).ranges)
    above = NOTHING if atom.above is None else p.part(atom.above)
    if atom.text == "int":
        return _integral(p, below, above)
    if atom.text not in ("sum", "prod") and below.text == "=" and above != NOTHING:
        below, above = chain(below.args[0], "\\in", counting(below.args[1], above)), NOTHING
    body = p.signed()
    if below == NOTHING and atom.text not in ("sum", "prod", "lim") and body.op == "call":  # argmin R(h)
        below = called(body).args[0] if [part.op for part in called(body).args] == ["symbol"] else below
    return _reaching(tree("binder", body, below, above, text=atom.text))


def _over_stretch(name: str, item: Node) -> Node:
    if item.op != "stretch" or item.args[3:]:
        return item
    return tree("binder", item.args[0], chain(INDEX, "\\in", counting(*item.args[1:])), NOTHING, text=name)


def _of_set(name: str, built: Node) -> Node:
    """`\\sup \\{f(x) : x \\in S\\}` or `\\min \\{t > 0 : f(t) = 1\\}`."""
    first, *conditions = built.args
    if separators(built)[0] not in ":|" or not all(part.op in ("chain", "and") for part in conditions):
        raise Unreadable(f"the {name} of this set is not read")
    if first.op == "chain" or key(first):
        body = first.args[0] if first.op == "chain" else first
        return tree("binder", body, tree("such", first, tree("and", *conditions)), NOTHING, text=name)
    ranges = [part for whole in conditions for part in (whole.args if whole.op == "and" else [whole])]
    names = [name for part in ranges for name in bound_names(tree("binder", first, part)) if key(name) in keys(first)]
    below = tree("such", tree("list", *dict.fromkeys(names)), tree("and", *ranges))
    return tree("binder", first, below, NOTHING, text=name)


def _with_tail(binder: Node) -> Node:
    """A constant at the end of a product may be meant to stand outside it."""
    body, names = binder.args[0], {key(name) for name in bound_names(binder)}
    is_in_line = body.op == "product" or (body.op, body.text) == ("fraction", "/")
    if binder.text != "prod" or not is_in_line or names & mentions(body.args[-1]) or not names & mentions(body):
        return binder
    reason = "the last factor after a product sign is taken to be within the product: add brackets"
    return binder._replace(args=(guess(body, reason), *binder.args[1:]))


def _stacked(atoms: Atoms) -> Atoms:
    return tuple(Atom("sign", ",") if atom.kind == "row" else atom for atom in atoms)


def _reaching(binder: Node) -> Node:
    """In a product of products, the second is a factor of its own unless it holds the first one's variable."""
    body, names = binder.args[0], {key(name) for name in bound_names(binder)}
    if body.op != "product" or body.args[-1].op != "binder" or names & mentions(body.args[-1]):
        return _with_tail(binder)
    *inside, later = body.args
    inside = inside[:-1] if inside[-1].op == "times" else inside
    if not any(names & mentions(factor) for factor in inside):
        return binder
    return tree("product", binder._replace(args=(multiplied(inside), *binder.args[1:])), later)


def at_differential(p: Expressions) -> bool:
    is_variable = p.peek(1).kind == "letter" or (p.peek(1).kind, p.peek(1).text) == ("word", "P")
    return p.peek().kind == "letter" and p.peek().text == "d" and not p.peek().scripted and is_variable


def _integral(p: Expressions, below: Node, above: Node) -> Node:
    if whole := _with_differential_above(p):
        return tree("binder", *whole, tree("list", below, above), text="int")
    p.integrals += 1
    body = number(1) if at_differential(p) else p.expression()
    p.integrals -= 1
    if not at_differential(p):
        raise Unreadable("an integral has no dx")
    p.at += 1
    name = scripted(p, symbol(p.peek().text), p.pop())
    if p.sees("(") or p.atoms[p.at - 1].kind == "word":
        return _against_a_law(p, body, name, is_whole=above == NOTHING and (below == NOTHING or is_space(below)))
    return tree("binder", body, name, tree("list", below, above), text="int")


def _with_differential_above(p: Expressions) -> tuple[Node, Node] | None:
    """The integrand and the variable of ∫ dx/g(x)."""
    halves = [tuple(a for a in part if a.kind != "space") for part in p.peek().parts * (p.peek().kind == "frac")]
    if not halves or p.peek().scripted or not at_differential(p.over(halves[0][-2:])) or halves[0][-1].above:
        return None
    top, bottom = halves
    if any(atom.text == "d" for atom in bottom[:1]):  # a derivative
        return None
    p.at += 1
    return tree("fraction", p.part(top[:-2]) if top[:-2] else number(1), p.part(bottom)), p.part(top[-1:])


def is_space(among: Node) -> bool:
    """Whether it is written as all that a variable ranges over."""
    root = among.args[0] if among.op == "power" else among
    return root.op == "symbol" and root.text in _SPACES


def _against_a_law(p: Expressions, body: Node, law: Node, *, is_whole: bool) -> Node:
    """∫ g(x) dP(x) is the mean of g(x) for x ∼ P."""
    point = p.fenced()[0] if p.sees("(") else NOTHING
    if not (is_whole and key(law)[:1] in ("P", "Q", "F") and point.args and all(map(key, point.args))):
        raise Unreadable("an integral against a measure is read only as ∫ g(x) dP(x), over the whole space")
    drawn = chain(point if point.args[1:] else point.args[0], "\\sim", law)
    mean = tree("moment", tree("bracket", body, text="[]"), tree("list", drawn), text=f"E - {written(drawn)}")
    return Node("default", f"{written(law)} is a probability measure", (mean,))


def _differentials(p: Expressions, atoms: Atoms) -> list[Node]:
    """The variables of `\\partial x^2` or `dx dy`, each as often as it counts."""
    inner, found = p.over(atoms), []
    while inner.peek().text in ("d", "\\partial") and not inner.peek().scripted:
        inner.at += 1
        name = inner.factor()
        order = name.args[1].text if name.op == "power" and name.args[1].text in tuple("234") else ""
        found += [name.args[0]] * int(order) if order else [name]
    inner.whole(lambda _: NOTHING)
    return found


def _derivative(p: Expressions) -> Node | None:
    top, bottom = ([atom for atom in part if atom.kind != "space"] for part in p.peek().parts)
    if not (top and bottom[1:] and top[0].text == bottom[0].text in ("d", "\\partial") and top[0].below is None):
        return None
    if bottom[0].text == "d" and (bottom[0].scripted or bottom[1].kind not in ("letter", "group", "open")):
        return None
    atom, names = p.pop(), _differentials(p, tuple(bottom))
    order = spell(top[0].above or ()) or "1"
    if order == "2" and len(names) == 1:
        raise Unreadable("the orders of a derivative differ above and below the line")
    if order == "1" and bottom[-1].above and spell(bottom[-1].above) == "2" and len(names) == 2:
        names = [tree("power", names[0], number(2))]  # with respect to a square, such as a variance
    if order != str(len(names)):
        raise Unreadable("the orders of a derivative differ above and below the line")
    if top[1:]:
        slope = tree("derivative", p.part(tuple(top[1:])), *names)
        return scripted(p, slope, atom) if atom.scripted else _at_point(p, slope)
    if atom.scripted:
        raise Unreadable("a script on a differential operator is not read")
    return _governing(p, lambda body: tree("derivative", body, *names))


def _on_one_line(p: Expressions) -> Node:
    """∂L/∂w or dy/dx, with one name or call above the line."""
    start, sign = p.at, p.pop().text
    if p.peek().kind != "letter" and (sign == "d" or p.peek().kind not in ("open", "name", "word", "group")):
        p.refuse()
    p.factor()
    line = p.at
    if not (p.take("/") and p.peek().text == sign):
        p.refuse()
    while p.peek().text == sign and p.peek(1).kind == "letter" and (sign != "d" or p.at == line + 1):
        p.at += 2
    halves = tuple(p.atoms[start:line]), tuple(p.atoms[line + 1 : p.at])
    return _derivative(p.over((Atom("frac", parts=halves),))) or p.refuse()


def _at_point(p: Expressions, slope: Node) -> Node:
    """A bracket after df/dx holds its point, or is a factor."""
    function, *names = slope.args
    if not key(function) or not p.sees("(") or id(p.peek()) in p.spaced:
        return slope
    start, (point, closing) = p.at, p.fenced()
    if not is_argument(point):
        p.at = start
        return guess(slope, "the bracket after a derivative is read as a factor, and may be its point")
    if not set(names) <= set(point.args) and (point.args[1:] or len(set(names)) > 1):
        raise Unreadable("it is not plain which argument the derivative is taken in: write \\Big|_{x=a}")
    if set(names) <= set(point.args):
        return scripted(p, tree("derivative", tree("call", function, point, text="function"), *names), closing)
    call = tree("call", function, point._replace(args=(names[0],)), text="function")
    at = tree("binder", tree("derivative", call, *names), chain(names[0], "=", point.args[0]), NOTHING, text="at")
    return scripted(p, at, closing)


def _gradient(p: Expressions) -> Node:
    atom = p.pop()
    order = spell(atom.above or ()) or "1"
    names = [] if atom.below is None else [p.part(atom.below)]
    is_set = p.at > 1 and p.atoms[p.at - 2].text == "\\in" and p.peek().kind == "letter" and p.peek(1).text == "("
    if atom.text == "\\partial" and not atom.scripted and is_set:
        return tree("subdifferential", p.factor())
    if order not in ("1", "2") or (atom.text == "\\partial" and not names):
        raise Unreadable(f"{spell([atom])} is not read")
    if atom.text == "\\partial":
        return _governing(p, lambda body: tree("derivative", body, *names * int(order)))
    if names:
        node = _governing(p, lambda body: tree("gradient", body, *names, text=order))
        first, *rest = node.args[0].args if node.op == "gradient" and node.args[0].op == "product" else [NOTHING]
        is_function = first.op == "call" or key(first)
        if order == "2" and is_function and all(key(names[0]) not in mentions(factor) for factor in rest):  # vᵀ∇²f v
            return tree("product", node._replace(args=(first, *names)), *rest)
        return node
    return _on_call(p.factor(), lambda body: tree("gradient", body, text=order))


def _on_call(factor: Node, change: Change) -> Node:
    """In ∇f(x)^T, the gradient is what is transposed."""
    if factor.op == "call" and factor.args[1].op == "transpose":
        transposed = factor.args[1]
        return transposed._replace(args=(change(factor._replace(args=(factor.args[0], transposed.args[0]))),))
    return change(factor)


def _governing(p: Expressions, change: Change) -> Node:
    """A derivative governs the product after it, as far as the next derivative."""
    body = p.signed()
    factors = list(body.args) if body.op == "product" else [body]
    end = next((at for at, factor in enumerate(factors) if at and factor.op in ("derivative", "gradient")), None)
    if factors[0].op == "call" and factors[0].args[1].op == "transpose":
        return multiplied([_on_call(factors[0], change), *factors[1:]])
    if end is None:
        node = change(body)
        first = factors[0]
        signed = len(factors) > 2 and factors[1].op == "times" and first.op in ("bracket", "call", "function")
        # A bracket that the product does not need may be there to end the derivative.
        fenced = factors[1:] and first.op == "bracket" and (first.text == "[]" or first.args[0].op != "add")
        return guess(node, "a derivative is read as that of the whole product") if signed or fenced else node
    end -= factors[end - 1].op == "times"
    return multiplied([change(multiplied(factors[:end])), *factors[end:]])


def barred(p: Expressions, bar: str, inner: Node, closing: Atom) -> Node:
    label = spell(closing.below or ())
    if label and (bar == "|" or label not in _NORMS):
        node = tree("call", symbol(f"{bar}\\cdot{bar}_{{{label}}}"), tree("bracket", inner, text="()"), text="function")
        if bar == "|" or any(atom.kind == "bad" for atom in closing.below or ()):
            raise Unreadable(f"the subscript {label} on a bar is not read")
    else:
        node = tree("bars", inner, text=bar + _NORMS.get(label, ""))
    return raised(p, node, closing.above or ())
