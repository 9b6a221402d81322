"""Notations, documents and exercises. The printers are imported only when one of these is used."""

from ..render.notations import Notation
from .display import latex, show
from .exercise import Exercise, exercises

__all__ = ["Exercise", "Notation", "exercises", "latex", "show"]
