"""Writes all that a site has made to one file, even while the wall runs. Needs no ROS."""

import argparse
import os
import tempfile
import zipfile
from pathlib import Path

from water_wall_ros.app.backup import USUAL_PARAMS, write_backup
from water_wall_ros.base.causes import system_cause
from water_wall_ros.base.files.paths import data_folder, user_path
from water_wall_ros.errors import WallError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=user_path, metavar="FILE", help="the zip file to write")
    parser.add_argument(
        "--params",
        type=user_path,
        metavar="FILE",
        help=f"the site's parameter file, saved with all that it names (default: {USUAL_PARAMS}, if any)",
    )
    parser.add_argument("--folder", type=user_path, help="a rewards_folder that no parameter file names")


def run(arguments: argparse.Namespace) -> int:
    out = arguments.file
    if out.exists() and not zipfile.is_zipfile(out):
        raise WallError(f"backup {out}: exists and is not a backup; choose another name")
    try:
        with tempfile.TemporaryDirectory(prefix=".", dir=out.parent) as scratch:
            (new := Path(scratch, out.name)).touch(0o600)
            with new.open("wb") as file:
                files = write_backup(file, arguments.folder, arguments.params)
                file.flush()
                os.fsync(file.fileno())
            new.replace(out)
    except OSError as error:
        raise WallError(f"backup {out}: {system_cause(error)}; choose another place") from None
    others = [f"\n  {path}" for path in files if not path.is_relative_to(data_folder())]
    rest = (
        f", and:{''.join(others)}" if others else ". Give --params to add the parameters and the prize list."
    )
    print(f"{out} holds {len(files) - len(others)} files of {data_folder()}{rest}")
    print("It has the wall's keys, so keep it private.")
    return 0
