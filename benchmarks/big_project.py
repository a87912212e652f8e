"""The big project: copies of the material, each with a constant of its own, that share its modules."""

import shutil
import statistics
from pathlib import Path

from benchmarks.processes import UBER, Cost, cost

#: With four options each, 3,200 variants.
MATERIALS = 200
SETUPS = {
    "loose files": "",
    "C bindings": 'bindings = ["c"]',
    "C bindings and a pack": 'bindings = ["c"]\npack = "shaders.pak"\nreflection = false',
}
_PROJECT = """
[build]
out = "out"
include = ["modules"]
{keys}

[[shader]]
source = "materials/*.sl"

[shader.variants]
Skinning = [false, true]
NormalMap = [false, true]
ClearCoat = [false, true]
AlphaTest = [false, true]
"""
#: Where the body of the fragment stage takes the constant.
_SPOT = "color += ambientLighting(surface)"


def material(constant):
    text = (UBER / "sl" / "uber.sl").read_text()
    assert text.count(_SPOT) == 1
    return text.replace(_SPOT, f"{_SPOT} * {1 + constant / 4096}")


def make(folder, keys, materials=MATERIALS):
    shutil.copytree(UBER / "sl" / "Bench", folder / "modules" / "Bench")
    (folder / "materials").mkdir()
    for number in range(materials):
        (folder / "materials" / f"m{number:03}.sl").write_text(material(number + 1))
    (folder / "shc.toml").write_text(_PROJECT.format(keys=keys))
    return folder


def build(shc, project):
    return cost([shc, "build", "-j", "1"], project)


def edits(shc, projects, rounds):
    """For each project, the median cost of a build after an edit of one body, and whether any wrote the bindings."""
    samples = {project: [] for project in projects}
    before = list(map(_bindings_time, projects))
    for number in range(rounds):
        for project in projects:
            (project / "materials" / "m000.sl").write_text(material(-number - 1))
            samples[project].append(build(shc, project))
    costs = [Cost(*map(statistics.median, zip(*each))) for each in samples.values()]
    return costs, [_bindings_time(project) != then for project, then in zip(projects, before)]


def _bindings_time(project):
    return [path.stat().st_mtime_ns for path in Path(project, "out").glob("shaders.h")]
