import pytest

from water_wall_ros.base.meters import Meter


def test_figures_cover_the_window_and_fall_to_zero_after_it():
    meter = Meter(2.0)
    for number in range(1, 61):
        meter.add(number / 10, 5.0 if number <= 40 else number % 2)
    assert (meter.rate(6.05), meter.mean(6.05), meter.percentile(6.05, 95)) == pytest.approx((10, 0.5, 1))
    assert (meter.rate(9.0), meter.mean(9.0), meter.percentile(9.0)) == (0, 0, 0)


def test_rate_is_right_before_the_window_has_filled():
    meter = Meter(3.0)
    for number in range(11):
        meter.add(number / 10)
    assert meter.rate(1.0) == pytest.approx(10)
