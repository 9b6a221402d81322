"""What the language raises, besides the kernel's SortError and ShapeError."""

from ..kernel.errors import SymlearnError


class Unsupported(SymlearnError):
    """The expression has a function, construct or assumption that symlearn does not know."""


class Collapsed(SymlearnError):
    """SymPy or Python made a condition `True` or `False` before symlearn saw it. See `Hold`."""


class ContradictoryHypotheses(SymlearnError):
    """The hypotheses cannot all hold. Not every contradiction is found."""


class InvalidExpression(SymlearnError, ValueError):
    """The expression has no meaning as it is written.

    Among the causes are two different symbols of one name, a random bound variable, labels outside a loss's domain, an
    empty class, δ outside (0, 1), and a sample from another distribution.
    """


def collapsed(value: object, what: str = "the claim") -> Collapsed:
    """The error for a Python bool, or for SymPy's true or false."""
    unevaluated = "write Eq(a, b, evaluate=False), or wrap a part in Hold, as in Eq(Hold(x)/x, 1) or Hold(a) > b"
    if isinstance(value, bool):
        return Collapsed(
            f"{what} is the Python bool {value}: `==` and `!=` compare how expressions are written, so use Eq(a, b) "
            f"and Ne(a, b). If SymPy then decides it, {unevaluated}"
        )
    return Collapsed(f"SymPy turned {what} into {value} before symlearn saw it. To keep it unevaluated, {unevaluated}")


def taken_for_scalar(expr: object) -> Unsupported:
    return Unsupported(
        f"{expr} is a matrix that SymPy takes for a scalar, and may have moved in a product: write it with matrix "
        "expressions alone, such as MatrixSum for Sum"
    )
