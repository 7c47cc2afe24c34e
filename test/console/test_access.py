import re

import pytest

from water_wall_ros.console.access import Gate, Role, is_cross_site, token_path
from water_wall_ros.console.settings import ConsoleSettings
from water_wall_ros.errors import WallError

OPEN = ConsoleSettings(console_host="0.0.0.0")


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "::1"])
def test_loopback_needs_no_token_and_makes_none(tmp_path, host):
    assert Gate(ConsoleSettings(console_host=host), tmp_path).role("") is Role.STAFF
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "192.0.2.7"])
def test_any_other_address_needs_a_token_that_is_private_and_lasts(tmp_path, host):
    Gate(ConsoleSettings(console_host=host), tmp_path)
    gate = Gate(ConsoleSettings(console_host=host), tmp_path)
    assert [gate.role(text) for text in ("", "guess", "é\udcff")] == [None] * 3
    for role in Role:
        assert gate.role(token_path(tmp_path, role).read_text().strip()) is role
        assert token_path(tmp_path, role).stat().st_mode & 0o777 == 0o600


def test_a_token_saved_by_an_editor_works_and_is_made_private(tmp_path):
    path = token_path(tmp_path, Role.STAFF)
    path.write_bytes(b"\xef\xbb\xbfour-own-long-secret\r\n")
    assert Gate(OPEN, tmp_path).role("our-own-long-secret") is Role.STAFF
    assert path.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("text", ["", "1234"])
def test_an_empty_or_short_token_opens_nothing(tmp_path, text):
    token_path(tmp_path, Role.STAFF).write_text(text)
    with pytest.raises(WallError, match="delete it"):
        Gate(OPEN, tmp_path)


def test_only_this_machines_own_names_are_answered(tmp_path):
    gate = Gate(ConsoleSettings(console_host="0.0.0.0", console_names=("Wall.example",)), tmp_path)
    own = ["localhost:9", "127.0.0.1", "[::1]:8080", "192.0.2.7:8080", "WALL.example."]
    foreign = ["", "other.example", "localhost.other.example", "192.0.2.8", "wall.example@other.example"]
    assert [host for host in own + foreign if gate.knows_host(host, "192.0.2.7")] == own


@pytest.mark.parametrize(
    ("headers", "refused"),
    [
        ({}, False),
        ({"Origin": "http://localhost:8080", "Sec-Fetch-Site": "same-origin"}, False),
        ({"Origin": "http://localhost:8081"}, True),
        ({"Origin": "null"}, True),
        ({"Sec-Fetch-Site": "same-site"}, True),
    ],
)
def test_another_port_is_another_site(headers, refused):
    assert is_cross_site({"Host": "localhost:8080"} | headers) is refused


@pytest.mark.parametrize("values", [{"console_host": "wall.example"}, {"console_names": ("http://a:80",)}])
def test_a_mistaken_address_names_its_parameter(values):
    with pytest.raises(WallError, match=next(iter(values))):
        ConsoleSettings(**values)


def test_the_printed_address_can_be_opened_and_holds_no_token(tmp_path):
    assert Gate(ConsoleSettings(console_host="::1"), tmp_path).url(81) == "http://[::1]:81/"
    assert re.fullmatch(r"http://[1-9][\d.]+:81/", Gate(OPEN, tmp_path).url(81))
