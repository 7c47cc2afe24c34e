import re

import pytest

from water_wall_ros.errors import WallError
from water_wall_ros.venue.console.access import Gate, Role, is_cross_site, token_path
from water_wall_ros.venue.console.settings import ConsoleSettings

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
    gate = Gate(OPEN, tmp_path)
    assert (gate.role(text), list(gate.problems)) == (None, [Role.STAFF])
    assert "delete it" in gate.problems[Role.STAFF]


def test_a_token_that_is_damaged_stays_good_and_one_that_is_deleted_is_withdrawn(tmp_path):
    gate = Gate(OPEN, tmp_path)
    staff, player = gate.tokens[Role.STAFF], gate.tokens[Role.PLAYER]
    token_path(tmp_path, Role.STAFF).write_text("")
    token_path(tmp_path, Role.PLAYER).unlink()
    gate.refresh()
    assert (gate.role(staff), gate.role(player), list(gate.problems)) == (Role.STAFF, None, [Role.STAFF])


def test_a_player_never_gets_the_staff_s_rights_from_an_equal_token(tmp_path):
    for role in Role:
        token_path(tmp_path, role).write_text("the-same-long-secret")
    assert Gate(OPEN, tmp_path).role("the-same-long-secret") is None


@pytest.mark.parametrize(
    ("values", "host", "url"),
    [
        ({"console_names": ("wall.example",)}, "127.0.0.1", "https://wall.example/"),
        ({"console_names": ("wall.example",)}, "wall.example", "http://wall.example:81/"),
        ({"console_host": "192.0.2.7"}, "localhost", "http://192.0.2.7:81/"),
        ({"player_url": "https://a.example:8443/wall"}, "localhost", "https://a.example:8443/wall/"),
    ],
)
def test_the_players_link_is_one_that_a_phone_can_open(tmp_path, values, host, url):
    assert Gate(ConsoleSettings(**values), tmp_path).player_url(f"http://{host}:81/", host, 81) == url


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
