"""Who may ask the console for what."""

import hmac
import re
import secrets
import socket
from collections.abc import Mapping
from enum import Enum
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit

from water_wall_ros.base.causes import system_cause
from water_wall_ros.base.files.paths import write_atomically
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.errors import WallError
from water_wall_ros.venue.console.settings import ConsoleSettings
from water_wall_ros.venue.hosts import url_host

_OWNER_ONLY = 0o600
_TOKEN = re.compile(r"[A-Za-z0-9_-]{16,200}")
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9_.-]+?)\.?)(?::\d{1,5})?")


class Role(Enum):
    STAFF = "staff"
    PLAYER = "player"  # sees the wall and draws on it, and nothing more


def token_path(folder: Path, role: Role) -> Path:
    return folder / f"{role.value}.token"


def read_token(path: Path) -> str:
    """Makes the file if it is missing."""
    try:
        if not path.exists():
            write_atomically(path, f"{secrets.token_urlsafe(18)}\n".encode(), _OWNER_ONLY)
        if path.stat().st_mode & 0o077:
            path.chmod(_OWNER_ONLY)
        token = path.read_text("utf-8-sig", errors="replace").strip()
    except OSError as error:
        raise WallError(
            Phrase(
                "token {path}: {cause}; check the disk and the folder's owner",
                path=path,
                cause=system_cause(error),
            )
        ) from None
    if not _TOKEN.fullmatch(token):
        raise WallError(
            Phrase(
                "token {path}: not 16 to 200 letters, digits, - and _; delete it to get a new one", path=path
            )
        )
    return token


class Gate:
    def __init__(self, settings: ConsoleSettings, folder: Path) -> None:
        self._settings, self._folder = settings, folder
        self.needs_token = settings.needs_token
        self.tokens: dict[Role, str] = {}
        self.problems: dict[Role, str] = {}
        self._names = {"localhost", *(name.lower().rstrip(".") for name in settings.console_names)}
        if self.needs_token:
            own = socket.gethostname().lower()
            self._names |= {own, f"{own.partition('.')[0]}.local"}
        self.refresh()

    def refresh(self) -> None:
        """Reads the tokens again. One that cannot be read stays as it was, or admits nobody."""
        tokens, problems = dict(self.tokens), {}
        for role in Role if self.needs_token else ():
            try:
                tokens[role] = read_token(token_path(self._folder, role))
            except WallError as error:
                problems[role] = str(error)
        if len(set(tokens.values())) < len(tokens):
            tokens = {}
            problems[Role.STAFF] = Phrase(
                "tokens in {folder}: both are the same; delete them to get new ones", folder=self._folder
            )
        self.tokens, self.problems = tokens, problems

    def knows_host(self, header: str, local_address: str) -> bool:
        """Any other name may be a web site's own, pointed at this machine to get at the console."""
        match = _HOST.fullmatch(header.lower())
        name = match[1] or match[2] if match else ""
        return bool(name) and (name in self._names or name == local_address or _is_loopback(name))

    def role(self, token: str) -> Role | None:
        if not self.needs_token:
            return Role.STAFF
        given = token.encode(errors="replace")
        return next(
            (role for role, own in self.tokens.items() if hmac.compare_digest(given, own.encode())), None
        )

    def is_staffs(self, token: str) -> bool:
        """For what needs the token even on a console that otherwise has none. Raises `WallError`."""
        own = read_token(token_path(self._folder, Role.STAFF))
        return hmac.compare_digest(token.encode(errors="replace"), own.encode())

    def url(self, port: int) -> str:
        """The address to give to people. It holds no token."""
        return f"http://{url_host(self._settings.address)}:{port}/"

    def player_url(self, opened_at: str, host: str, port: int) -> str:
        """Where a phone finds the page that the staff have open at that address, whose host is `host`."""
        settings = self._settings
        if settings.player_url:
            return settings.player_url.rstrip("/") + "/"
        if not _is_loopback(host):
            return opened_at
        if _is_loopback(settings.address):
            return f"https://{settings.console_names[0]}/"
        if _is_loopback(urlsplit(url := self.url(port)).hostname or ""):
            raise WallError(
                Phrase("this computer has no network address that a phone could reach; connect its network")
            )
        return url


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.rstrip(".") == "localhost"


def is_cross_site(headers: Mapping[str, str]) -> bool:
    """Whether a browser sent this on behalf of another site's page. Other programs send neither header."""
    origin = headers.get("Origin")
    if origin is not None and origin.lower().partition("://")[2] != headers.get("Host", "").lower():
        return True
    return headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none")
