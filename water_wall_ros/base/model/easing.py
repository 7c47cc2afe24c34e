"""How things that move by a script start and stop."""


def ramp(value: float, start: float, end: float) -> float:
    """Rises smoothly from 0 to 1 as `value` goes from `start` to `end`."""
    share = min(max((value - start) / (end - start), 0.0), 1.0)
    return share * share * (3 - 2 * share)
