"""The site's three key files. Each is readable by its owner alone."""

import os
import secrets
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization as pem
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from filelock import FileLock

from water_wall_ros.base.causes import system_cause
from water_wall_ros.base.files.paths import sync_folder, write_atomically
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.errors import WallError
from water_wall_ros.rewards.evidence import (
    SITE_KEY_BYTES,
    SITE_KEY_FILE,
    SITE_KEY_LABEL,
    read_key_text,
    read_site_key,
)
from water_wall_ros.rewards.stamps import Stamp, stamp

PRIVATE_KEY_FILE = "coupon.key"
PUBLIC_KEY_FILE = "coupon.pub"
OWNER_ONLY = 0o600


@dataclass(frozen=True)
class Keys:
    site: bytes = field(repr=False)  # authenticates catches
    coupon: Ed25519PrivateKey = field(repr=False)  # signs coupons


def ensure_keys(folder: Path) -> Keys:
    """Reads the keys, and makes any that are missing. A key that exists is never replaced."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        whole = all((folder / name).exists() for name in (SITE_KEY_FILE, PRIVATE_KEY_FILE, PUBLIC_KEY_FILE))
        # Two nodes that start at once must end with the same keys. Only to read them, nothing is written.
        with nullcontext() if whole else FileLock(folder / ".keys.lock", mode=OWNER_ONLY):
            keys = Keys(_ensure_site_key(folder), _ensure_coupon_key(folder))
        for name in (SITE_KEY_FILE, PRIVATE_KEY_FILE):
            if (folder / name).stat().st_mode & 0o077:  # as after a copy by way of a memory stick
                (folder / name).chmod(OWNER_ONLY)
        sync_folder(folder)
    except OSError as error:
        raise WallError(
            Phrase(
                "keys in {folder}: {cause}; mend that, or set 'rewards_folder'",
                folder=folder,
                cause=system_cause(error),
            )
        ) from None
    return keys


def has_signed(folder: Path) -> bool:
    """Whether coupons may have been given from this folder. If so, a ledger that is not there is lost."""
    return any(os.path.lexists(folder / name) for name in (PRIVATE_KEY_FILE, PUBLIC_KEY_FILE))


def key_stamps(folder: Path) -> list[Stamp]:
    try:
        return [stamp(folder / name) for name in (SITE_KEY_FILE, PRIVATE_KEY_FILE, PUBLIC_KEY_FILE)]
    except OSError:
        return []


def read_public_key(path: Path) -> Ed25519PublicKey:
    advice = Phrase("start the wall once, or copy {file} from its machine", file=PUBLIC_KEY_FILE)
    try:
        key = pem.load_pem_public_key(read_key_text(path).encode())
    except OSError as error:
        raise WallError(
            Phrase(
                "public key {path}: {cause}; {advice}", path=path, cause=system_cause(error), advice=advice
            )
        ) from None
    except (ValueError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PublicKey):
        raise WallError(
            Phrase(
                "public key {path}: damaged, or not a public key; use the wall's {file}",
                path=path,
                file=PUBLIC_KEY_FILE,
            )
        )
    return key


def _ensure_site_key(folder: Path) -> bytes:
    if not (path := folder / SITE_KEY_FILE).exists():
        write_atomically(path, f"{SITE_KEY_LABEL} {secrets.token_hex(SITE_KEY_BYTES)}\n".encode(), OWNER_ONLY)
    return read_site_key(folder)


def _ensure_coupon_key(folder: Path) -> Ed25519PrivateKey:
    private, public = folder / PRIVATE_KEY_FILE, folder / PUBLIC_KEY_FILE
    if not private.exists():
        if public.exists():
            raise WallError(
                Phrase(
                    "coupon key {path}: missing; restore it, or delete {file} to void all coupons",
                    path=private,
                    file=PUBLIC_KEY_FILE,
                )
            )
        new = Ed25519PrivateKey.generate()
        text = new.private_bytes(pem.Encoding.PEM, pem.PrivateFormat.PKCS8, pem.NoEncryption())
        write_atomically(private, text, OWNER_ONLY)
    try:
        key = pem.load_pem_private_key(read_key_text(private).encode(), None)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PrivateKey):
        raise WallError(
            Phrase("coupon key {path}: damaged, or not a coupon key; restore it from a backup", path=private)
        )
    if not public.exists():
        write_atomically(public, _public_text(key.public_key()), OWNER_ONLY)
    if _public_text(read_public_key(public)) != _public_text(key.public_key()):
        raise WallError(
            Phrase(
                "public key {path}: belongs to another {file}; move it away",
                path=public,
                file=PRIVATE_KEY_FILE,
            )
        )
    return key


def _public_text(key: Ed25519PublicKey) -> bytes:
    return key.public_bytes(pem.Encoding.PEM, pem.PublicFormat.SubjectPublicKeyInfo)
