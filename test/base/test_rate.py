from water_wall_ros.base.rate import MAX_SENDERS, RateLimit


def test_burst_is_allowed_at_once_and_then_only_the_rate():
    limit = RateLimit(10, burst=30)
    assert sum(limit.allows(0.0) for _ in range(100)) == 30
    assert sum(limit.allows(step / 64) for step in range(1, 321)) in (49, 50)
    assert sum(limit.allows(1000.0) for _ in range(100)) == 30


def test_senders_are_charged_apart_and_only_for_what_is_allowed():
    limit = RateLimit(1, burst=10)
    assert [limit.allows(0.0, "a", cost) for cost in (6, 6, 4, 1)] == [True, False, True, False]
    assert limit.allows(0.0, "b", 10)


def test_crowd_of_senders_is_forgotten_but_not_the_one_that_goes_on_flooding():
    limit = RateLimit(1, burst=1)
    assert limit.allows(0.0, "flood")
    for sender in range(2 * MAX_SENDERS):
        assert (limit.allows(0.0, sender), limit.allows(0.0, "flood")) == (True, False)
    assert (limit.allows(0.0, 2 * MAX_SENDERS - 1), limit.allows(0.0, 0)) == (False, True)
