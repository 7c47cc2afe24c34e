from dataclasses import dataclass

import pytest

from water_wall_ros.base.settings import Settings, setting
from water_wall_ros.errors import WallError


@dataclass(frozen=True)
class Example(Settings):
    speed: float = setting(1.5, "", unit="m/s", within=(0, 2))
    count: int = setting(1, "")
    on: bool = setting(True, "")
    mode: str = setting("auto", "", choices=("auto", "never"))
    names: tuple[str, ...] = setting((), "")


def test_values_as_people_type_them_get_their_fields_type():
    example = Example(speed=1, count=3.0, mode="Never", names="one")
    assert repr(example) == "Example(speed=1.0, count=3, on=True, mode='never', names=('one',))"
    assert Example(names=[""]).names == ()


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"speed": 3}, "'speed' is 3, outside its range of 0 to 2 m/s"),
        ({"speed": float("nan")}, "'speed' must be a number"),
        ({"count": 10**400}, "'count' must be a number"),
        ({"speed": "1,5"}, "decimals with a point"),
        ({"speed": True}, "must be a number"),
        ({"count": 1.5}, "whole number"),
        ({"on": "maybe"}, "true or false"),
        ({"mode": False}, "put it in quotes"),
        ({"mode": "nevr"}, "did you mean 'never'"),
        ({"names": {"a": 1}}, "must be a list"),
    ],
)
def test_bad_value_is_refused_with_its_cause(values, cause):
    with pytest.raises(WallError, match=cause):
        Example(**values)
