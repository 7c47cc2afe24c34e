from contextlib import closing

import pytest
from mcap.writer import Writer as FoxgloveWriter
from support.bags import START_NS, line, write_bag

from water_wall_ros.bags.messages import encode
from water_wall_ros.bags.reader import Bag
from water_wall_ros.bags.writer import BagWriter, Channel
from water_wall_ros.errors import WallError

ENTRIES = line()
TOPIC, TYPE = ENTRIES[0][1], ENTRIES[0][2].__msgtype__
SENT = [encode(content) for _, _, content in ENTRIES]


def read(path):
    with closing(Bag(path)) as bag:
        return [bytes(record.data) for record in bag.records([TOPIC])]


@pytest.fixture
def chunked(tmp_path):
    """A whole bag's file, with a chunk for each message, and its size after each."""
    sizes = []
    with closing(BagWriter(tmp_path / "bag")) as bag:
        for number, data in enumerate(SENT):
            bag.write(Channel(TOPIC, TYPE), START_NS + number, data)
            bag.flush()
            sizes.append((bag.folder / "bag.mcap").stat().st_size)
    return bag.folder / "bag.mcap", sizes


@pytest.mark.parametrize(("storage", "file"), [("mcap", "bag.mcap"), ("sqlite3", "bag.db3")])
def test_a_bag_reads_the_same_by_its_folder_its_file_and_without_metadata(tmp_path, storage, file):
    folder = write_bag(tmp_path / "bag", ENTRIES, storage)
    assert read(folder) == read(folder / file) == read(folder / "metadata.yaml") == SENT
    (folder / "metadata.yaml").unlink()
    assert read(folder) == SENT


def test_a_file_cut_anywhere_is_read_up_to_the_cut(chunked):
    file, sizes = chunked
    whole = file.read_bytes()
    for cut in range(sizes[0], len(whole), 211):
        file.write_bytes(whole[:cut])
        received = read(file.parent)
        assert received == SENT[: len(received)]
        assert len(received) >= sum(size <= cut for size in sizes)


def test_the_zeros_that_a_power_cut_leaves_are_not_read(chunked):
    file, sizes = chunked
    file.write_bytes(file.read_bytes()[: sizes[9] + 70] + bytes(4096))
    assert read(file) == SENT[:10]


def test_a_cut_file_of_another_writer_is_read_though_compressed_and_out_of_order(tmp_path):
    path = tmp_path / "other.mcap"
    with path.open("wb") as file:
        writer = FoxgloveWriter(file, chunk_size=500)
        writer.start("ros2")
        channel = writer.register_channel(TOPIC, "cdr", writer.register_schema(TYPE, "ros2msg", b""))
        for number, data in enumerate(SENT):
            writer.add_message(channel, START_NS + (number ^ 1), data, START_NS)
    received = read(path)
    assert len(received) > 20
    assert received == SENT[: len(received)]


def test_the_parts_of_a_split_bag_are_read_in_their_numbers_order(tmp_path):
    for number, entries in ((2, ENTRIES[:9]), (10, ENTRIES[9:])):
        (write_bag(tmp_path / f"p{number}", entries) / f"p{number}.mcap").rename(
            tmp_path / f"a_{number}.mcap"
        )
    (tmp_path / "a_11.mcap").touch()
    assert read(tmp_path) == SENT


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("missing", None, "No such file"),
        ("empty.mcap", b"", "not an MCAP file"),
        ("header.mcap", b"\x89MCAP0\r\n", "holds no messages"),
        ("text.db3", b"not a database, though it is long enough to be looked at" * 9, "cannot be read"),
        ("old.bag", b"#ROSBAG V2.0\n", "ROS 1"),
        ("clip.mp4", b"", "not a rosbag2 bag"),
    ],
)
def test_what_is_no_bag_is_refused_in_one_line(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(WallError, match=cause) as refusal:
        Bag(tmp_path / name)
    assert "\n" not in str(refusal.value)
