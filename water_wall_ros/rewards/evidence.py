"""Claims: the evidence of a catch, authenticated with the site's key."""

import hmac
import secrets
import struct
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

import numpy as np

from water_wall_ros.base.files.reading import decode_text, read_bytes, refusal
from water_wall_ros.base.files.watched import until_saved
from water_wall_ros.base.model.catches import Opened
from water_wall_ros.base.model.players import TAG_BITS, phone_of
from water_wall_ros.base.phrase import Phrase, joined
from water_wall_ros.errors import WallError

Key = TypeVar("Key")

SITE_KEY_FILE = "site.key"
SITE_KEY_LABEL = "water-wall-site-key-1"
SITE_KEY_BYTES = 32
NONCE_BYTES = 16

# A catch waits this long for its answer: through a hang, and the restart after it. Then its winner has gone.
CATCH_PATIENCE_S = 120.0

# A key file is about 120 bytes.
MAX_KEY_BYTES = 4096

# Starts every signed text, so that a signature means nothing elsewhere or in another version of the layout.
_CONTEXT = b"water_wall_ros catch 1\0"


@dataclass(frozen=True, eq=False)
class Claim:
    catch: Opened
    sequence: int
    nonce: bytes
    signature: bytes = b""  # empty when unsigned

    @property
    def player(self) -> str:
        """The name under which wins are counted."""
        phone = phone_of(self.catch.source)
        return phone.id if phone else f"{self.sequence % (1 << TAG_BITS):06x}"

    def digest(self, key: bytes) -> bytes:
        """HMAC-SHA256 over all but the signature. Numbers have the width that they have in a `Catch`."""
        catch = self.catch
        numbers = struct.pack(
            "<QI?9d",
            self.sequence,
            catch.packet_id,
            catch.live,
            *catch.position,
            *catch.contact,
            *catch.acceleration,
        )
        singles = np.append(catch.trace, catch.dwell).astype("<f4").tobytes()
        parts = (numbers, singles, self.nonce, catch.source.encode())
        return hmac.digest(
            key, _CONTEXT + b"".join(struct.pack("<I", len(part)) + part for part in parts), "sha256"
        )

    def signed(self, key: bytes) -> "Claim":
        return replace(self, signature=self.digest(key))


class CatchSigner:
    """Turns catches into claims, on the side of `physics`, and keeps them until they are answered."""

    def __init__(self, folder: Path) -> None:
        """`folder` is where the site's key is, or will be once `rewards` has made it."""
        self._folder = folder
        self._nonce = b""
        # A random start, so that a restart within one nonce's life repeats no number.
        self._count = secrets.randbits(62 - TAG_BITS)
        self.problem = ""  # why the latest claim went unsigned
        self._waiting: dict[int, tuple[float, Opened]] = {}  # by sequence, with when each was caught

    def take_nonce(self, nonce: bytes) -> None:
        if len(nonce) == NONCE_BYTES:
            self._nonce = bytes(nonce)

    def sign(self, catch: Opened, seconds: float = 0.0) -> Claim:
        """Returns the claim, unsigned if there is no key or nonce yet, so that the game plays on."""
        self._count += 1
        # `Catch` has no field for the player, whose tag must be signed with the rest.
        sequence = self._count << TAG_BITS | (catch.player or secrets.randbits(TAG_BITS))
        self._expire(seconds)
        self._waiting[sequence] = seconds, catch
        return self._claim(catch, sequence)

    def take_answer(self, sequence: int) -> None:
        self._waiting.pop(sequence, None)

    def unanswered(self, seconds: float) -> list[Claim]:
        """Signed with the latest nonce, oldest first. `seconds` is a steady clock."""
        self._expire(seconds)
        return [self._claim(catch, sequence) for sequence, (_, catch) in self._waiting.items()]

    def _expire(self, seconds: float) -> None:
        self._waiting = {
            key: item for key, item in self._waiting.items() if seconds - item[0] < CATCH_PATIENCE_S
        }

    def _claim(self, catch: Opened, sequence: int) -> Claim:
        claim = Claim(catch, sequence, self._nonce)
        if not self._nonce:
            self.problem = Phrase("no challenge has come from the rewards node; check that it runs")
            return claim
        try:
            key = read_site_key(self._folder)
        except WallError as error:
            self.problem = str(error)
            return claim
        self.problem = ""
        return claim.signed(key)


def read_site_key(folder: Path) -> bytes:
    advice = Phrase("copy it from the machine that runs the rewards node")
    return read_key(folder / SITE_KEY_FILE, Phrase("site key"), _site_key, advice)


def _site_key(text: str) -> bytes | None:
    label, digits = text.split()
    key = bytes.fromhex(digits)
    return key if label == SITE_KEY_LABEL and len(key) == SITE_KEY_BYTES else None


@until_saved(8)
def read_key(path: Path, kind: str, parse: Callable[[str], Key | None], advice: str) -> Key:
    """`parse` gives None, or raises `ValueError`, for what is not such a key."""
    problem = refusal(kind, path, Phrase("damaged, or not a {kind}", kind=kind))
    try:
        # A key that has been carried by way of an editor may have gained a byte order mark.
        with suppress(ValueError):
            if key := parse(decode_text(read_bytes(path, kind, MAX_KEY_BYTES))):
                return key
    except WallError as error:
        problem = error
    raise WallError(joined([str(problem), advice]))
