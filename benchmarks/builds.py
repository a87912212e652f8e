"""The builds of `shc` that are measured. Each is in a virtual environment of its own, as `pip install` leaves it."""

import io
import subprocess
import sys
import tarfile
import tempfile
import venv
from pathlib import Path
from typing import NamedTuple

from benchmarks.processes import ENVIRONMENT

ROOT = Path(__file__).resolve().parents[1]
#: The commit that a cold start is held to.
RELEASE = "e13e5d8"
_ENVIRONMENTS = ROOT / "build" / "benchmarks" / sys.implementation.cache_tag


class Build(NamedTuple):
    #: The `bin` folder of its environment.
    programs: Path

    @property
    def shc(self):
        return self.programs / "shc"

    @property
    def python(self):
        return self.programs / "python"


def checkout():
    """The working tree as it stands, in pure Python."""
    return _install(ROOT, _ENVIRONMENTS / "checkout")


def release():
    """Out of the repository's history. It is installed once."""
    environment = _ENVIRONMENTS / RELEASE
    if (build := Build(environment / "bin")).shc.exists():
        return build
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True)
    if archive.returncode:
        sys.exit(f"`cold` needs commit {RELEASE}, which git lacks; in a shallow clone, run `git fetch --unshallow`")
    with tempfile.TemporaryDirectory() as source, tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(source, filter="data")
        return _install(source, environment)


def _install(source, environment):
    build = Build(environment / "bin")
    if not build.python.exists():
        venv.create(environment, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", build.python, "--disable-pip-version-check", "--quiet"]
    subprocess.run([*pip, "install", source], env=ENVIRONMENT, check=True)
    return build
