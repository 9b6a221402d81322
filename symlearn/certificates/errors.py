"""Why a certificate is refused."""

from ..kernel.errors import SymlearnError


class CertificateError(SymlearnError):
    """A certificate could not be made or read, or does not prove what it states."""


class InvalidProof(CertificateError):
    """There is no proof to save, or the file is in order but the kernel refuses its proof."""


def expect(condition: object, complaint: str) -> None:
    if not condition:
        raise CertificateError(complaint)
