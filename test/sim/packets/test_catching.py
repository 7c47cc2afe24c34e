import numpy as np
import pytest

from benchmarks.catching import play_passes


@pytest.mark.slow
def test_ten_thousand_passes_agree_with_a_finely_stepped_oracle():
    passes = play_passes(10_000, np.random.default_rng(0))
    # The oracle leaves out the flutter, which moves a packet by up to a millimetre during a pass.
    clear = [one for one in passes if abs(one.clearance) > 0.001]
    assert len(clear) > 9900
    assert all(one.swept == (one.clearance < 0) for one in clear)
    assert 4000 < sum(one.swept for one in clear) < 7000
    assert sum(one.swept and not one.overlap for one in clear) > 1000
