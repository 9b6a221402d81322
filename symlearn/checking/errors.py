"""What checking raises, besides the errors of the kernel and the language."""

from ..kernel.errors import SymlearnError


class CannotCompute(SymlearnError):
    """No answer was found that the kernel accepts."""


class UnknownTheorem(SymlearnError, KeyError):
    """No theorem has this name."""

    def __str__(self) -> str:
        return str(self.args[0])
