import os
import re
import subprocess

import numpy as np
import pytest
from std_msgs.msg import Header
from support.images import image_to_message

from water_wall_ros.app.graph import topics
from water_wall_ros.app.graph.network import PROFILE, shipped_profile


def doctor(wall, *words, meanwhile=lambda: None, env=None):
    process = wall.command(
        "doctor", f"namespace:={wall.namespace}", *words, stdout=subprocess.PIPE, text=True, env=env
    )
    wall.until(lambda: meanwhile() or process.poll() is not None, "the doctor ends")
    return process.returncode, process.communicate()[0]


def test_a_sound_machine_passes_and_is_left_as_it_was(wall, site_folder):
    before = sorted(site_folder.rglob("*"))
    status, report = doctor(wall, "camera:=sim", "display:=none")
    assert status == 0, report
    assert re.search(r"^ok +transport +\d+ of 20 images of 1280x720", report, re.MULTILINE)
    assert sorted(site_folder.rglob("*")) == before


@pytest.mark.slow
def test_every_failure_is_found_in_one_run_and_has_a_fix(wall, tmp_path):
    # Too little shared memory for one image.
    lossy = re.sub(r"<segment_size>\d+<", "<segment_size>131072<", shipped_profile("localhost").read_text())
    (profile := tmp_path / "lossy.xml").write_text(lossy)
    words = "camera:=missing.mp4", "scene:=gardn", "model:=missing.task", "display:=none"
    status, report = doctor(wall, *words, env=os.environ | {PROFILE: str(profile)})
    assert status == 1
    failures = re.findall(r"^FAIL +(\w+) .*\n +fix: \S", report, re.MULTILINE)
    assert failures == ["scene", "camera", "model", "transport"], report
    assert "did you mean 'garden'?" in report


@pytest.mark.slow
def test_a_running_wall_and_another_driver_are_only_listened_to(wall):
    node = wall.start_node("rewards")
    wall.health("rewards")
    images = wall.publisher(topics.Topic("driver/image", topics.IMAGE.type_name, ""), 0)
    image = image_to_message(np.zeros((48, 64, 3), np.uint8), Header(), "bgr8")
    words = "image_topic:=driver/image", "display:=none"
    _, report = doctor(wall, *words, meanwhile=lambda: images.publish(image))
    assert "is running, with 1 node" in report
    assert f"{wall.namespace}/driver/image gives bgr8 64x48 at" in report
    assert node.poll() is None
