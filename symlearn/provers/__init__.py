"""Proof search. Nothing here is trusted: it can only ask the kernel."""
