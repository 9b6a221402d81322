"""What terms mean in a small finite model. It reads a term's operator, arguments, data and sort, and no kernel code.

Numbers are Fractions; an irrational one is rounded to DIGITS. Derivatives and limits are read off nearby points.
Off its domain a function takes the model's junk value, as the kernel allows. What cannot be told raises Unknown.
"""

from .probability import Model
from .values import COINS, Unknown

__all__ = ["COINS", "Model", "Unknown"]
