"""The site's TLS certificate."""

import ssl
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import NamedTuple

from cryptography import x509

from water_wall_ros.base.causes import system_cause
from water_wall_ros.base.files.paths import file_signature
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.errors import WallError

NOTICE = timedelta(days=7)


class Certificate(NamedTuple):
    context: ssl.SSLContext
    host: str  # the first name that it is for, if it has one that a link can use
    expires: datetime


def read_certificate(path: Path, key: Path) -> Certificate:
    def refusal(cause: str, file: Path = path) -> WallError:
        return WallError(Phrase("{kind} {path}: {cause}", kind=Phrase("certificate"), path=file, cause=cause))

    try:
        leaf = x509.load_pem_x509_certificate(path.read_bytes())
        key.open("rb").close()
    except OSError as error:
        raise refusal(system_cause(error), Path(error.filename or path)) from None
    except ValueError:
        raise refusal(Phrase("not a certificate in PEM; name the file that has BEGIN CERTIFICATE")) from None
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        context.load_cert_chain(path, key, password="")  # OpenSSL would ask the terminal for one
    except OSError:
        cause = Phrase("{key} does not hold its key, or needs a password; set 'certificate_key'", key=key)
        raise refusal(cause) from None
    lists = (item.value for item in leaf.extensions if isinstance(item.value, x509.SubjectAlternativeName))
    names = (name for entries in lists for name in entries.get_values_for_type(x509.DNSName))
    host = next((name for name in names if "*" not in name and name != "localhost"), "")
    return Certificate(context, host, leaf.not_valid_after_utc)


class CertificateFiles:
    """Takes up a renewal with no restart. While the files cannot be used, the last good one is."""

    def __init__(self, path: Path, key: Path) -> None:
        self.current: Certificate | None = None
        self._paths, self._problem = (path, key), ""
        self._seen: list[object] = []

    def poll(self) -> str:
        """Returns what is wrong, if anything is."""
        signatures: list[object] = [file_signature(path) for path in self._paths]
        if signatures != self._seen or self._problem:
            self._seen = signatures
            try:
                self.current, self._problem = read_certificate(*self._paths), ""
            except WallError as error:
                self._problem = str(error)
        if not self._problem and self.current and self.current.expires - datetime.now(timezone.utc) < NOTICE:
            day = self.current.expires.date()
            return Phrase("Phones refuse the site's certificate after {day}. Have it renewed.", day=day)
        return self._problem
