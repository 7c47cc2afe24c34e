"""`pip install ARGUMENTS` for `./run`, done by uv where that can be trusted to fetch what pip would.

uv is several times faster, but reads none of pip's settings. So this hands over those that uv has too, and
leaves the work to pip if the site has any other, or if uv fails. It uses only the standard library.
"""

import ast
import os
import subprocess
import sys
from pathlib import Path

PIP = (sys.executable, "-m", "pip", "--disable-pip-version-check", "--no-input")
UV = Path(sys.executable).with_name("uv")
CONSTRAINTS = Path(__file__).resolve().parents[1] / "constraints.txt"

# For each of pip's settings, uv's variable, and what stands between several values there.
VARIABLES = {
    "index-url": ("UV_INDEX_URL", " "),
    "extra-index-url": ("UV_EXTRA_INDEX_URL", " "),
    "find-links": ("UV_FIND_LINKS", ","),
    "trusted-host": ("UV_INSECURE_HOST", " "),
    "constraint": ("UV_CONSTRAINT", " "),
    "cert": ("SSL_CERT_FILE", " "),
}
# These have no say in what is fetched, or from where.
HARMLESS = {
    *("break-system-packages", "cache-dir", "default-timeout", "disable-pip-version-check", "no-cache-dir"),
    *("no-color", "no-input", "progress-bar", "require-virtualenv", "retries", "root-user-action", "timeout"),
}


def pip_settings() -> dict[str, str]:
    """Those that `pip install` would follow, from pip's files and the environment."""
    listing = subprocess.check_output([*PIP, "config", "list"], text=True)
    settings = {}
    for section in ("global.", "install.", ":env:."):  # a later one wins
        for line in listing.splitlines():
            if line.startswith(section):
                name, _, value = line.removeprefix(section).partition("=")
                settings[name] = ast.literal_eval(value)
    return settings


def uv_environment(settings: dict[str, str]) -> dict[str, str] | None:
    """None if uv cannot follow one of the settings."""
    if settings.keys() - VARIABLES.keys() - HARMLESS:
        return None
    environment = {name: value for name, value in os.environ.items() if not name.startswith("UV_")}
    for name in settings.keys() & VARIABLES.keys():
        variable, separator = VARIABLES[name]
        if values := settings[name].split():
            environment[variable] = separator.join(values)
    return environment | {
        "UV_INDEX_STRATEGY": "unsafe-best-match",  # pip's way: the best version in any of the indexes
        "UV_NO_CONFIG": "1",
        # On the environment's own disk, files are linked and not copied. `./run` removes it afterwards.
        "UV_CACHE_DIR": str(Path(sys.prefix, "downloads")),
    }


def install_with_uv(arguments: list[str]) -> bool:
    environment = uv_environment(pip_settings())
    if not environment:
        return False
    if not UV.exists() and subprocess.run([*PIP, "install", "-c", str(CONSTRAINTS), "uv"]).returncode:
        return False
    for constraints in environment.pop("UV_CONSTRAINT", "").split():  # any `-c` would hide the variable
        arguments = [*arguments, "-c", constraints]
    command = [str(UV), "pip", "install", "--python", sys.executable, *arguments]
    return subprocess.run(command, env=environment).returncode == 0


if __name__ == "__main__":
    if not install_with_uv(sys.argv[1:]):
        print("Installing with pip.", flush=True)
        sys.exit(subprocess.run([*PIP, "install", "--no-compile", *sys.argv[1:]]).returncode)
