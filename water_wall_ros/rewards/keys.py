"""The site's three key files. Each is readable by its owner alone."""

import os
import secrets
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization as pem
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from filelock import FileLock

from water_wall_ros.base.causes import system_cause
from water_wall_ros.base.files.paths import sync_folder, write_atomically
from water_wall_ros.base.files.reading import refusal
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.errors import WallError
from water_wall_ros.rewards.evidence import (
    SITE_KEY_BYTES,
    SITE_KEY_FILE,
    SITE_KEY_LABEL,
    read_key,
    read_site_key,
)

PRIVATE_KEY_FILE = "coupon.key"
PUBLIC_KEY_FILE = "coupon.pub"
KEY_FILES = (SITE_KEY_FILE, PRIVATE_KEY_FILE, PUBLIC_KEY_FILE)
OWNER_ONLY = 0o600


@dataclass(frozen=True)
class Keys:
    site: bytes = field(repr=False)  # authenticates catches
    coupon: Ed25519PrivateKey = field(repr=False)  # signs coupons


def ensure_keys(folder: Path) -> Keys:
    """Reads the keys, and makes any that are missing. A key that exists is never replaced."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        whole = all((folder / name).exists() for name in KEY_FILES)
        # Two nodes that start at once must end with the same keys. Only to read them, nothing is written.
        with nullcontext() if whole else FileLock(folder / ".keys.lock", mode=OWNER_ONLY):
            keys = Keys(_ensure_site_key(folder), _ensure_coupon_key(folder))
        for name in (SITE_KEY_FILE, PRIVATE_KEY_FILE):
            if (folder / name).stat().st_mode & 0o077:  # as after a copy by way of a memory stick
                (folder / name).chmod(OWNER_ONLY)
        if not whole:
            sync_folder(folder)
    except OSError as error:
        cause = Phrase("{cause}; mend that, or set 'rewards_folder'", cause=system_cause(error))
        raise WallError(Phrase("keys in {folder}: {cause}", folder=folder, cause=cause)) from None
    return keys


def current_keys(folder: Path) -> Keys:
    """For a running wall, which follows keys that are restored, but must not void coupons with new ones."""
    if not has_signed(folder):
        cause = Phrase("gone; restore them, or restart the wall")
        raise WallError(Phrase("keys in {folder}: {cause}", folder=folder, cause=cause))
    return ensure_keys(folder)


def has_signed(folder: Path) -> bool:
    """Whether coupons may have been given from this folder. If so, a ledger that is not there is lost."""
    return any(os.path.lexists(folder / name) for name in (PRIVATE_KEY_FILE, PUBLIC_KEY_FILE))


def copy_keys(source: Path, target: Path) -> None:
    """Gives `target` those that it lacks, unless it has another wall's. Raises `OSError`."""
    for name in KEY_FILES:
        if not (target / name).exists() and (source / name).exists() and not keys_differ(source, target):
            write_atomically(target / name, (source / name).read_bytes(), OWNER_ONLY)
            sync_folder(target)


def keys_differ(one: Path, other: Path) -> bool:
    """By the public key or, where a folder has lost that, by the private one."""
    for name in (PUBLIC_KEY_FILE, PRIVATE_KEY_FILE):
        with suppress(FileNotFoundError):
            return (one / name).read_bytes().split() != (other / name).read_bytes().split()
    return False


def read_public_key(path: Path) -> Ed25519PublicKey:
    advice = Phrase("start the wall once, or copy {file} from its machine", file=PUBLIC_KEY_FILE)
    return read_key(path, Phrase("public key"), _public_key, advice)


def _public_key(text: str) -> Ed25519PublicKey | None:
    with suppress(UnsupportedAlgorithm):
        if isinstance(key := pem.load_pem_public_key(text.encode()), Ed25519PublicKey):
            return key
    return None


def _private_key(text: str) -> Ed25519PrivateKey | None:
    with suppress(TypeError, UnsupportedAlgorithm):  # the first is for one with a password
        if isinstance(key := pem.load_pem_private_key(text.encode(), None), Ed25519PrivateKey):
            return key
    return None


def _ensure_site_key(folder: Path) -> bytes:
    if not (path := folder / SITE_KEY_FILE).exists():
        write_atomically(path, f"{SITE_KEY_LABEL} {secrets.token_hex(SITE_KEY_BYTES)}\n".encode(), OWNER_ONLY)
    return read_site_key(folder)


def _ensure_coupon_key(folder: Path) -> Ed25519PrivateKey:
    private, public = folder / PRIVATE_KEY_FILE, folder / PUBLIC_KEY_FILE
    if not private.exists():
        if public.exists():
            cause = Phrase("missing; restore it, or delete {file} to void all coupons", file=PUBLIC_KEY_FILE)
            raise refusal(Phrase("coupon key"), private, cause)
        new = Ed25519PrivateKey.generate()
        text = new.private_bytes(pem.Encoding.PEM, pem.PrivateFormat.PKCS8, pem.NoEncryption())
        write_atomically(private, text, OWNER_ONLY)
    key = read_key(private, Phrase("coupon key"), _private_key, Phrase("restore it from a backup"))
    if not public.exists():
        text = key.public_key().public_bytes(pem.Encoding.PEM, pem.PublicFormat.SubjectPublicKeyInfo)
        write_atomically(public, text, OWNER_ONLY)
    if read_public_key(public) != key.public_key():
        cause = Phrase("belongs to another {file}; move it away", file=PRIVATE_KEY_FILE)
        raise refusal(Phrase("public key"), public, cause)
    return key
