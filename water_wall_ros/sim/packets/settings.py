"""The parameters and fixed rules of the red-packet game."""

from dataclasses import dataclass

from water_wall_ros.base.settings import Settings, setting


@dataclass(frozen=True)
class PacketSettings(Settings):
    packets: bool = setting(True, "Whether there are red packets at all.", live=True)
    showers: bool = setting(
        True, "Whether packets fall in timed showers. If not, they come only from spawn_packet.", live=True
    )
    first_shower: float = setting(
        12.0, "Time from the start to the first shower.", unit="s", within=(0, 86400)
    )
    shower_length: float = setting(15.0, "How long a shower lasts.", unit="s", within=(1, 86400), live=True)
    shower_pause: float = setting(
        45.0, "Time from the end of one shower to the next.", unit="s", within=(0, 86400), live=True
    )
    shower_rate: float = setting(
        1.5, "Packets that fall each second of a shower.", unit="1/s", within=(0.05, 20), live=True
    )
    round_countdown: float = setting(
        4.0, "Time from start_round to the first packet.", unit="s", within=(0, 5), live=True
    )
    round_length: float = setting(
        30.0, "How long a round's shower lasts.", unit="s", within=(5, 600), live=True
    )
    round_rate: float = setting(
        2.5,
        "Packets that fall each second of a round. Every five players add one.",
        unit="1/s",
        within=(0.05, 20),
        live=True,
    )
    max_packets: int = setting(40, "The most packets on the wall at once.", within=(1, 200), live=True)
    packet_radius: float = setting(
        0.1, "A packet's size, from centre to corner.", unit="m", within=(0.03, 0.4), live=True
    )
    packet_fall_speed: float = setting(
        0.55,
        "How fast a packet falls through air, at Earth's gravity.",
        unit="m/s",
        within=(0.1, 5),
        live=True,
    )
    packet_lifetime: float = setting(
        14.0, "How long a packet that nobody opens stays on the wall.", unit="s", within=(2, 600), live=True
    )
    catch_radius: float = setting(
        0.1,
        "Radius of the sphere around a palm that catches. It grows, up to twice, to take in the fingertips.",
        unit="m",
        within=(0.01, 0.5),
        live=True,
    )
