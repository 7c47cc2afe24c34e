"""Drives the package's CMake build for pip, against the ROS 2 wheels. colcon does not use this file."""

import os
import shutil
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from setuptools import Command, Distribution, setup

PACKAGE = "water_wall_ros"
ROOT = Path(__file__).resolve().parent
AMENT = find_spec("ament_package")  # absent where there are no ROS wheels; the core installs without messages


def build_with_cmake(prefix: Path, build: Path) -> None:
    assert AMENT and AMENT.origin
    # In pip's isolated build this is not sys.prefix.
    wheels = str(Path(AMENT.origin).parents[4])
    environment = os.environ | {"AMENT_PREFIX_PATH": wheels, "CMAKE_PREFIX_PATH": wheels}
    options = {
        "CMAKE_INSTALL_PREFIX": prefix,
        "CMAKE_PROJECT_INCLUDE": ROOT / "cmake/ros_wheels.cmake",
        "CMAKE_BUILD_TYPE": "Release",
        "CMAKE_C_FLAGS_RELEASE": "-O1 -DNDEBUG",
        "CMAKE_CXX_FLAGS_RELEASE": "-O1 -DNDEBUG",
        "Python3_EXECUTABLE": sys.executable,
        "BUILD_TESTING": "OFF",
    }
    defines = [f"-D{name}={value}" for name, value in options.items()]
    for arguments in (
        ["-S", ROOT, "-B", build, "-G", "Ninja", "-Wno-dev", *defines],
        ["--build", build, "--target", "install"],
    ):
        subprocess.run(["cmake", *arguments], env=environment, check=True)


class InstallGenerated(Command):
    """Installs what CMake generates, less the Python sources: pip copies those, or links to the checkout."""

    def initialize_options(self) -> None:
        self.install_dir: str | None = None
        self.outfiles: list[str] = []

    def finalize_options(self) -> None:
        self.set_undefined_options("install", ("install_data", "install_dir"))

    def get_outputs(self) -> list[str]:
        return self.outfiles

    def run(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            prefix = Path(folder, "prefix")
            if AMENT:
                build_with_cmake(prefix, Path(folder, "build"))
                patterns = [
                    f"lib/python*/site-packages/{PACKAGE}/{part}" for part in ("msg/*.py", "srv/*.py", "*.so")
                ]
                patterns += ["lib/*.so", f"lib/{PACKAGE}/*", "share/**/*", "include/**/*"]
            else:
                shutil.copytree(ROOT / "config", prefix / "share" / PACKAGE / "config")
                patterns = ["share/**/*"]
            for source in (path for pattern in patterns for path in prefix.glob(pattern) if path.is_file()):
                target = Path(self.install_dir, source.relative_to(prefix))
                target.parent.mkdir(parents=True, exist_ok=True)
                self.outfiles.append(str(shutil.copy(source, target)))


class CompiledDistribution(Distribution):
    def has_ext_modules(self) -> bool:
        return AMENT is not None

    def has_data_files(self) -> bool:
        return True

    has_data = has_data_files  # the name by which an editable installation asks


setup(distclass=CompiledDistribution, cmdclass={"install_data": InstallGenerated})
