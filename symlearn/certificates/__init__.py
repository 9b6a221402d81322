"""Proofs as files, which the kernel alone can replay. Nothing here imports the provers or SymPy until one is saved.

    saving → writing → envelope                        a proof becomes tables, and then JSON with a checksum
    verifying → envelope, reading → replay → echo      the rows become terms, the kernel derives each step again,
                                                       and what was proved is put into words

docs/certificates.md describes the format, which later releases must go on reading.
"""

from .errors import CertificateError
from .saving import save_certificate
from .verifying import verify_certificate

__all__ = ["CertificateError", "save_certificate", "verify_certificate"]
