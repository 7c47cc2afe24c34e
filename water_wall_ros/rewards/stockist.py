"""Keeps the ledger's prizes as the site's list has them."""

from collections.abc import Callable

from water_wall_ros.base.files.last_good import LastGood
from water_wall_ros.base.files.paths import file_signature, user_path
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.errors import WallError
from water_wall_ros.rewards.issuer import Issuer
from water_wall_ros.rewards.prize_list import Listed, PrizeFile
from water_wall_ros.rewards.shelves import Shelf


class Stockist:
    """While the list cannot be read, the ledger's prizes stay as they were, and `problem` says why."""

    def __init__(self, name: str, last_good: LastGood, warn_of_wait: Callable[[], None]) -> None:
        """`warn_of_wait` is called before work that takes seconds for a long list."""
        self._warn_of_wait = warn_of_wait
        self.problem = ""
        self._file = PrizeFile(user_path(name), last_good) if name else None
        self._prizes: list[Listed] | None = None if name else []
        self._read_as = self._seen_as = self._signatures()

    def is_outdated(self) -> bool:
        """A changed file must stay the same from one call to the next, since it may be half saved."""
        before, self._seen_as = self._seen_as, self._signatures()
        return self._read_as != self._seen_as == before

    def read(self) -> None:
        if not self._file:
            return
        self._warn_of_wait()
        before = self._signatures()
        try:
            self._prizes, self.problem = self._file.read(), ""
        except WallError as error:
            self.problem = Phrase("The prizes stay as they were: {cause}", cause=error)
        self._read_as = self._seen_as = {
            path: before.get(path, signature) for path, signature in self._signatures().items()
        }

    def supply(self, issuer: Issuer, offered: list[Shelf]) -> None:
        """`offered` is what the ledger has, which may be a new one, or a backup from before the list."""
        if self._prizes is None:
            return
        if [prize.digest for prize in self._prizes] != [shelf.digest for shelf in offered]:
            self._warn_of_wait()
            issuer.restock(self._prizes)

    def _signatures(self) -> dict[object, object]:
        return {path: file_signature(path) for path in self._file.files} if self._file else {}
