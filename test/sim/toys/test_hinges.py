import numpy as np
import pytest
from support.toys import TANK, block, draw, quiet_world, run, track, wheel, world_with

from water_wall_ros.base.model.toys import Kind, Toy
from water_wall_ros.scene.file import load_scene
from water_wall_ros.scene.scene import Block, Emitter
from water_wall_ros.sim.toys.build import build

TALL = (1.2, 1.5)


def stream(x, width=0.06):
    return (Emitter(x - width / 2, x + width / 2, 1.2),)


@pytest.mark.parametrize(("x", "way"), [(0.38, 1), (0.82, -1)])
def test_wheel_turns_as_the_stream_pushes_it_and_stops_when_that_is_steered_away(x, way):
    world = world_with(wheel(), size=TALL, emitters=stream(x))
    knocks = sum(len(events.knocks) for events in run(world, 4))
    (toy,) = world.toys()
    assert way * toy.spin > 1.5
    assert (toy.x, toy.y) == (0.6, 0.5)
    assert knocks == pytest.approx(abs(toy.angle) / (2 * np.pi) * 8, abs=1)
    draw(world, [(x + 0.2 * way, 1.55), (x - 0.2 * way, 0.95)])
    run(world, 8)
    assert np.ptp(track(world, 2)[:, 0, 2]) < 0.02


def test_wheel_never_gains_more_energy_than_the_water_has_lost():
    water = (Block((0.25, 0.95), (0.55, 1.4)),)
    world = world_with(wheel(), size=TALL, solid_edges=("left", "right", "bottom", "top"), water=water)
    inertia, mass = build(wheel(), 0.016)[0].inertia, 1000 * 0.016**2

    def energies():
        now = world.water()
        own = mass * np.sum(9.81 * now.y + (now.vx**2 + now.vy**2) / 2, dtype=float)
        return own, inertia * world.toys()[0].spin ** 2 / 2

    start = energies()[0]
    held, gained = np.transpose([energies() for _ in range(180) if world.step()])
    assert gained.max() > 3
    assert (gained <= start - held + 1e-3 * start).all()


def test_ink_stops_a_wheel():
    world = world_with(wheel(), size=TALL, emitters=stream(0.38))
    run(world, 2)
    draw(world, [(1.1, 0.5), (0.8, 0.5)])
    run(world, 1)
    assert np.ptp(track(world, 2)[:, 0, 2]) < 0.05


@pytest.mark.parametrize("width", [0.03, 0.1])
def test_bucket_tips_when_it_is_full_and_rights_itself_again_and_again(width):
    world = world_with(Toy(Kind.BUCKET, "b", (0.6, 0.8), (0.25, 0.3)), size=TALL, emitters=stream(0.6, width))
    angles = np.degrees(track(world, 9)[:, 0, 2])
    filling_s = 0.7 * 0.25 * 0.3 / (1.2 * width)
    assert np.abs(angles[: round(60 * filling_s)]).max() < 4
    poses = np.sign(angles[(angles < -100) | (angles > -3)] + 50)
    assert np.count_nonzero(np.diff(poses)) >= 4


@pytest.mark.slow
def test_bucket_rights_itself_against_a_torrent():
    bucket = Toy(Kind.BUCKET, "b", (0.6, 0.4), (0.2, 0.22))
    world = world_with(bucket, size=(1.2, 2.5), emitters=stream(0.66, 0.2))
    angles = np.degrees(track(world, 7)[:, 0, 2])
    poses = np.sign(angles[(angles < -90) | (angles > -10)] + 50)
    assert np.count_nonzero(np.diff(poses)) >= 4


def test_bucket_that_is_half_full_stays_upright_and_loses_no_drop():
    bucket = Toy(Kind.BUCKET, "b", (0.6, 0.8), (0.25, 0.3))
    world = world_with(bucket, size=TALL, water=(Block((0.55, 0.69), (0.71, 0.87)),))
    particles = world.particles
    assert np.abs(track(world, 6)[:, 0, 2]).max() < 0.04
    assert world.particles == particles > 90


def test_seesaw_dips_under_a_stream_and_under_a_float():
    plank = Toy(Kind.SEESAW, "s", (0.6, 0.5), (0.7, 0.032))
    wet, laden = (
        world_with(plank, size=TALL, emitters=stream(0.85)),
        world_with(plank, block(centre=(0.4, 0.6)), size=TALL),
    )
    assert np.degrees(track(wet, 3)[-1, 0, 2]) == pytest.approx(-25, abs=3)
    angles = np.degrees(track(laden, 1.5)[:, 0, 2])
    assert 15 < angles.max() < 30


def in_own_frame(world):
    water, (toy,) = world.water(), world.toys()
    places = (water.x + 1j * water.y - complex(toy.x, toy.y)) * np.exp(-1j * toy.angle)
    return dict(zip(water.id.tolist(), places.tolist(), strict=True))


@pytest.mark.parametrize(
    ("toy", "scene"),
    [
        (
            Toy(Kind.SEESAW, "s", (0.6, 0.3), (0.9, 0.032)),
            {"size": (1.2, 3.0), "emitters": stream(0.7, 0.12)},
        ),
        (Toy(Kind.WHEEL, "w", (0.6, 0.5), (0.6, 0.6), 2), {"size": (1.2, 2.0), "emitters": stream(0.5, 0.2)}),
        (block(300, (0.6, 0.9), (0.5, 0.04)), TANK | {"emitters": stream(0.5)}),
    ],
    ids=["seesaw", "wheel", "float"],
)
def test_no_water_passes_through_a_thin_toy(toy, scene):
    world, before, near = world_with(toy, **scene), {}, 0
    reach = toy.size[0] / 2 - 0.04
    for _ in range(240):
        world.step()
        after = in_own_frame(world)
        moves = np.array(
            [(before[number], place) for number, place in after.items() if number in before] or [(9, 9)]
        )
        over = moves[(np.abs(moves.real) < reach).all(axis=1)]
        assert not (over[:, 0].imag * over[:, 1].imag < 0).any()
        before, near = after, near + np.count_nonzero(np.abs(over.imag) < 0.04)
    assert near > 500


def test_same_seed_gives_the_same_water_dye_and_toys():
    def play(seed):
        world = quiet_world(load_scene("mill"), seed=seed)
        draw(world, [(2.3, 1.3), (2.8, 0.5)])
        run(world, 1.5)
        return [column.tobytes() for column in world.water()], world.toys()

    assert play(3) == play(3) != play(4)
