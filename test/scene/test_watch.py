from water_wall_ros.scene.watch import SceneWatch


def test_save_of_a_named_file_counts_once_the_writing_has_stopped(tmp_path):
    scene, logo = tmp_path / "wall.yaml", tmp_path / "logo.svg"
    scene.write_text("obstacles: [{picture: {file: logo.svg, centre: [1, 1], width: 1}}]")
    watch = SceneWatch(scene)
    assert not watch.saved()
    for written in ("<svg", "<svg/>"):
        logo.write_text(written)
        assert not watch.saved()
    assert watch.saved()
