"""How an amount of money is written."""

import unicodedata

from water_wall_ros.base.phrase import Phrase


def with_currency(amount: str, currency: str) -> str:
    """A sign such as $ goes before the amount, and a word such as 元 after it."""
    if unicodedata.normalize("NFKC", currency) == "¥":
        return Phrase("¥{amount}", amount=amount)
    is_word = currency.isalpha() and unicodedata.east_asian_width(currency[0]) == "W"
    return amount + currency if is_word else currency + amount


def money(cents: int, currency: str) -> str:
    return with_currency(f"{cents // 100}" + (f".{cents % 100:02d}" if cents % 100 else ""), currency)
