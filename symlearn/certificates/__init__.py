"""Proofs as files, which the kernel alone can replay. Nothing here imports the provers or SymPy until one is saved."""

from .errors import CertificateError
from .replay import verify_certificate
from .saving import save_certificate

__all__ = ["CertificateError", "save_certificate", "verify_certificate"]
