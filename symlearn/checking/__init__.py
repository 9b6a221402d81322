"""Checking claims and derivations, and keeping the theorems that come of them."""
