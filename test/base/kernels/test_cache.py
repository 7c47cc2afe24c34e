import subprocess
import sys

import pytest

PROGRAM = """
from water_wall_ros.base.kernels.cache import damaged_folders
from water_wall_ros.base.kernels.compiling import compiled

def make(number):
    def add(x):
        return x + number
    add.__qualname__ = f"add{number}"
    return compiled(add)

kernels = [make(number) for number in range(4)]
answers = [kernel(1) for kernel in kernels]
print(answers, sum(len(kernel.stats.cache_hits) for kernel in kernels), len(damaged_folders))
"""


@pytest.mark.slow
def test_cache_files_that_are_empty_or_cut_short_are_compiled_again_once(tmp_path):
    (program := tmp_path / "program.py").write_text(PROGRAM)

    def run():
        return subprocess.check_output([sys.executable, program], text=True).strip()

    assert run() == "[1, 2, 3, 4] 0 0"
    for number, (suffix, share) in enumerate([("nbi", 0), ("nbi", 0.5), ("nbc", 0), ("nbc", 0.5)]):
        [file] = tmp_path.glob(f"__pycache__/*add{number}*.{suffix}")
        file.write_bytes(file.read_bytes()[: int(share * file.stat().st_size)])
    assert run() == "[1, 2, 3, 4] 0 1"
    assert run() == "[1, 2, 3, 4] 4 0"
