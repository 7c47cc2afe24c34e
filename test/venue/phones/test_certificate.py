from pathlib import Path

import pytest

from benchmarks.phones.phone import make_certificate
from water_wall_ros.errors import WallError
from water_wall_ros.venue.phones import library
from water_wall_ros.venue.phones.certificate import CertificateFiles, read_certificate


def test_renewal_is_taken_up_and_a_damaged_or_ending_one_is_reported(tmp_path):
    certificate, key = map(Path, make_certificate(tmp_path, days=2).values())
    files = CertificateFiles(certificate, key)
    assert "Have it renewed" in files.poll()
    first = files.current
    certificate.write_text("")
    assert "Have it renewed" in files.poll()  # it may be half written
    assert ("BEGIN CERTIFICATE" in files.poll(), files.current) == (True, first)
    make_certificate(tmp_path)
    assert files.poll() == ""
    assert files.current.expires > first.expires


def test_wrong_or_missing_key_is_named(tmp_path):
    certificate, key = map(Path, make_certificate(tmp_path).values())
    with pytest.raises(WallError, match=r"wall\.crt does not hold its key"):
        read_certificate(certificate, certificate)
    key.unlink()
    with pytest.raises(WallError, match=r"wall\.key: No such file"):
        read_certificate(certificate, key)


def test_library_with_the_wrong_checksum_is_never_kept_or_served(site_folder, tmp_path, monkeypatch):
    (tmp_path / "other.tgz").write_bytes(b"something else")
    monkeypatch.setattr(library, "_download", lambda _: tmp_path / "other.tgz")
    with pytest.raises(WallError, match="wrong checksum"):
        library.fetch_library()
    assert not library.library_path().exists()
    library.library_path().write_bytes(b"something else")
    with pytest.raises(WallError, match="missing or damaged"):
        library.gzipped_files()
