"""What checking raises, besides the errors of the kernel and the language."""

from ..kernel.errors import SymlearnError


class CannotCompute(SymlearnError):
    """No derivative, solution, minimiser or closed form was found that passes the check."""


class UnknownTheorem(SymlearnError, KeyError):
    """No theorem has this name. The message gives the nearest names."""

    def __str__(self) -> str:
        return str(self.args[0])
