"""A new scalar, intrinsic, stage, builtin, feature or attribute fails one test, which lists all that is still owed."""

import subprocess
import sys

import pytest

from tests.support.completeness import ROOT, owed

TARGET_FOLDERS = [f"shaderlang/targets/{name}/" for name in ("glsl", "hlsl", "msl", "spirv", "wgsl")]


def test_every_row_is_known_wherever_it_must_be():
    lines = owed()
    if lines:
        pytest.fail("\n".join(["still owed:", *lines]), pytrace=False)


@pytest.mark.parametrize(
    ("addition", "places"),
    [
        (
            "from shaderlang.ir.types import _scalar; _scalar('probe', 'uint', 64)",
            [
                *("shaderlang/reflect/c.py", "shaderlang/reflect/rust.py", "tests/support/operations.py"),
                *("docs/language.md", "docs/schemas/reflection.schema.json"),
            ],
        ),
        (
            "from shaderlang.ir.operations import *; from shaderlang.ir.operations import _function;"
            "_function(Operation('probe', Family.MATH, 'x: T -> T', 'float'))",
            ["tests/support/operations.py"],
        ),
        (
            "from shaderlang.ir.stages import Stage, _stage; _stage(Stage('probe', 'probing', 'prob'))",
            [
                *("shaderlang/reflect/vulkan.py", "tests/support/examples.py", "docs/language-stages.md"),
                *("docs/cli.md", "docs/schemas/manifest.schema.json", "docs/schemas/reflection.schema.json"),
            ],
        ),
    ],
    ids=["scalar", "intrinsic", "stage"],
)
def test_a_bare_row_is_owed_in_every_target_and_more(addition, places):
    script = f"{addition}\nfrom tests.support.completeness import owed\nprint(*owed(), sep='\\n')"
    listed = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    found = {line.partition(":")[0] for line in listed.stdout.splitlines() if ": probe: " in line}
    assert found == {*TARGET_FOLDERS, *places}, listed.stderr
