from concurrent.futures import ThreadPoolExecutor

from support.rewards import PRIZES

from benchmarks.rewards.cheats import Booth
from water_wall_ros.rewards.ledger import transaction


def test_readers_and_a_writer_never_wait_for_each_other_across_the_ledger_and_its_mirror(tmp_path):
    Booth(tmp_path, PRIZES)

    def write():
        for _ in range(150):
            with transaction(tmp_path, write=True) as database:
                database.note_prizes()

    def read():
        seen = set()
        while not writing.done():
            with transaction(tmp_path) as database:
                seen.add((database.mirrored, database.trouble))
        return seen

    with ThreadPoolExecutor(4) as pool:
        writing = pool.submit(write)
        readings = [pool.submit(read) for _ in range(3)]
    writing.result()
    assert set().union(*(reading.result() for reading in readings)) == {(True, "")}
