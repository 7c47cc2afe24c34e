"""Installs the wall with no network, from the folder that `water-wall pack` made."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

PACK = Path(__file__).resolve().parent
_ASK_FOLDER = "from water_wall_ros.base.files.paths import data_folder; print(data_folder())"


def install(target: Path) -> None:
    made_for = json.loads((PACK / "pack.json").read_text("utf-8"))
    here = {"python": sysconfig.get_python_version(), "platform": sysconfig.get_platform()}
    if any(made_for[key] != value for key, value in here.items()):
        kinds = ("Python {python} on {platform}".format(**kind) for kind in (made_for, here))
        sys.exit("error: this pack is for {}, and this is {}; make one on a machine like this".format(*kinds))
    if target.exists() and any(target.iterdir()) and not (target / "pyvenv.cfg").exists():
        sys.exit(f"error: {target} holds other files; name a new folder, or an earlier installation")
    venv.create(target, with_pip=True, symlinks=os.name != "nt")
    python = target / ("Scripts" if os.name == "nt" else "bin") / "python"
    # An earlier release had another OpenCV, which owns the same folder as this one's.
    earlier = ["mediapipe", "opencv-contrib-python"]
    subprocess.run([python, "-m", "pip", "uninstall", "-qq", "-y", *earlier], check=True)
    # Every release has the same version, so only force replaces an earlier one.
    options = ["--no-index", "--no-deps", "--force-reinstall", "--quiet", "--disable-pip-version-check"]
    subprocess.run([python, "-m", "pip", "install", *options, *PACK.glob("wheels/*.whl")], check=True)
    answer = subprocess.check_output([python, "-I", "-X", "utf8", "-c", _ASK_FOLDER], encoding="utf-8")
    (data := Path(answer.strip())).mkdir(parents=True, exist_ok=True)
    for path in PACK.glob("data/*"):
        shutil.copyfile(path, data / path.name)
    print("Compiling the water for this machine ...", flush=True)
    subprocess.run([python, "-I", "-m", "water_wall_ros.cli.warm_up"], check=True)
    print(f"Installed. Start it with {python.with_name('water-wall')}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", type=Path, help="the folder for the wall's Python environment")
    try:
        install(parser.parse_args().target.expanduser().absolute())
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
