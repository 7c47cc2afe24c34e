from water_wall_ros.base.model.players import Phone
from water_wall_ros.venue.phones.lobby import IDLE_S, MAX_WAITING, Guest, Lobby


def guests(count, address=None, first=0):
    return [Guest(Phone(0, str(number)), address or str(number)) for number in range(first, first + count)]


def filled(seats, crowd):
    lobby = Lobby(seats)
    assert [lobby.enter(guest, 0.0) for guest in crowd] == [None] * len(crowd)
    return lobby


def test_queue_moves_up_when_a_player_leaves_or_idles():
    first, second, third, fourth = crowd = guests(4, "one proxy")
    lobby = filled(2, crowd)
    lobby.leave(first)
    lobby.arrange(1.0)
    assert (lobby.seated, lobby.waiting) == ([second, third], [fourth])
    lobby.arrange(IDLE_S + 0.5)
    assert (lobby.seated, lobby.waiting) == ([third, fourth], [second])


def test_reload_keeps_the_seat():
    lobby = filled(1, crowd := guests(2))
    again = guests(1)[0]
    assert lobby.enter(again, 1.0) is crowd[0]
    assert lobby.guests == [again, crowd[1]]


def test_one_device_that_joins_again_and_again_keeps_nobody_out():
    lobby = filled(5, guests(5 + MAX_WAITING, "greedy"))
    honest = guests(6, first=1000)
    assert {lobby.enter(guest, 1.0).address for guest in honest} == {"greedy"}
    assert lobby.seated[1:] == honest[:4]
    assert lobby.waiting[-2:] == honest[4:]
