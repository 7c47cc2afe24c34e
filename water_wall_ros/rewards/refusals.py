"""The reasons for which a catch gets no coupon."""

from enum import Enum


class Refusal(Enum):
    """The value is the word in the ledger, in exports and in diagnostics."""

    UNSIGNED = "unsigned"
    BAD_SIGNATURE = "bad_signature"  # altered, or signed with another key
    STALE = "stale"  # its nonce is old, or not from this run of the node
    REPLAYED = "replayed"
    MALFORMED = "malformed"  # its parts are out of range or disagree
    TOO_SHORT = "too_short"
    TELEPORTING = "teleporting"
    STILL = "still"
    STRAIGHT = "straight"
    TOO_SMOOTH = "too_smooth"
    COPIED = "copied"
    TOO_OFTEN = "too_often"
