"""The site's TLS certificate."""

import ssl
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import NamedTuple

from water_wall_ros.base.files.reading import read_bytes, refusal
from water_wall_ros.base.files.watched import WatchedFile
from water_wall_ros.base.phrase import Phrase

NOTICE = timedelta(days=7)
_MAX_BYTES = 1_000_000
_KIND = Phrase("certificate")


class Certificate(NamedTuple):
    context: ssl.SSLContext
    host: str  # the first name that it is for, if it has one that a link can use
    expires: datetime


def read_certificate(path: Path, key: Path) -> Certificate:
    from cryptography import x509  # most walls have no certificate

    try:
        leaf = x509.load_pem_x509_certificate(read_bytes(path, _KIND, _MAX_BYTES))
    except ValueError:
        cause = Phrase("not a certificate in PEM; name the file that has BEGIN CERTIFICATE")
        raise refusal(_KIND, path, cause) from None
    read_bytes(key, _KIND, _MAX_BYTES)  # OpenSSL would not say why it cannot be read
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        context.load_cert_chain(path, key, password="")  # OpenSSL would ask the terminal for one
    except OSError:
        cause = Phrase("{key} does not hold its key, or needs a password; set 'certificate_key'", key=key)
        raise refusal(_KIND, path, cause) from None
    lists = (item.value for item in leaf.extensions if isinstance(item.value, x509.SubjectAlternativeName))
    names = (name for entries in lists for name in entries.get_values_for_type(x509.DNSName))
    host = next((name for name in names if "*" not in name and name != "localhost"), "")
    return Certificate(context, host, leaf.not_valid_after_utc)


class CertificateFiles:
    """Takes up a renewal with no restart. While the files cannot be used, the last good one is."""

    def __init__(self, path: Path, key: Path) -> None:
        self._file = WatchedFile(path, lambda _: read_certificate(path, key), named=lambda: [key])

    @property
    def current(self) -> Certificate | None:
        return self._file.value

    def poll(self) -> str:
        """Returns what is wrong, if anything is."""
        if self._file.cause or self._file.is_outdated():  # a key's permissions are mended with no writing
            self._file.read()
        cause, current = self._file.cause, self.current
        if not cause and current and current.expires - datetime.now(timezone.utc) < NOTICE:
            day = current.expires.date()
            return Phrase("Phones refuse the site's certificate after {day}. Have it renewed.", day=day)
        return cause
