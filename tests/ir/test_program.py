"""A program that no checker made goes all the way to a device."""

import json
import struct
import subprocess
import sys
from pathlib import Path

import pytest

from tests.judges import spirv


@pytest.fixture(scope="module")
def built():
    command = [sys.executable, "-m", "tests.ir.built_by_hand"]
    return json.loads(subprocess.check_output(command, cwd=Path(__file__).parents[2]))


def test_it_links_and_reflects_without_the_checker_or_the_parser(built):
    assert built["diagnostics"] == []
    assert "shaderlang.link.linker" in built["modules"]
    assert not {"shaderlang.check", "shaderlang.modules", "shaderlang.syntax.parser"} & set(built["modules"])
    (entry,), (resource,) = built["reflection"]["entry_points"], built["reflection"]["resources"]
    assert (entry["name"], entry["stage"], entry["workgroup"]) == ("Main", "comp", [1, 1, 1])
    assert (resource["name"], resource["set"], resource["binding"]) == ("numbers", 1, 0)


@pytest.mark.full
def test_it_computes_the_right_values(built):
    from tests.judges.vulkan import Buffer, dispatch

    code, numbers = bytes.fromhex(built["code"]), Buffer(struct.pack("<4i", 3, -4, 5, 10))
    spirv.validate(code)
    dispatch(code, "Main", {(1, 0): numbers})
    assert struct.unpack("<4i", numbers.data) == (9, 17, 27, 103)
