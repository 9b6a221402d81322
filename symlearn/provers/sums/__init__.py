"""Sums, products and means, as far as they are alike: linear, monotone, and built term by term."""
