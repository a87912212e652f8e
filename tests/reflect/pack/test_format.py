"""Version 1 of the pack, byte for byte. Games that have shipped read it, so other bytes need another version."""

import json
from pathlib import Path

from shaderlang.compiler import Driver
from shaderlang.reflect.bindings import File, Shader, Variant
from shaderlang.reflect.pack.archive import Section, archive
from shaderlang.reflect.pack.reader import shc_pack_open
from shaderlang.reflect.pack.section import section
from shaderlang.reflect.stage_flags import stages_by, uses_in
from shaderlang.targets import Settings
from tests.reflect import hosts
from tests.reflect.pack import project

RELEASED = Path(__file__).with_name("version_1.pak")
SOURCE = project.FRAME + project.LIT.replace("import * from Frame;", "")
#: These stand for code, which any release may improve.
CODE = {"lit/0123456789abcdef.vert.wgsl": b"vertex", "lit/fedcba9876543210.frag.wgsl": b"sixteen bytes..."}


def written():
    driver, variants = Driver(), []
    for fog in (False, True):
        program = hosts.link(SOURCE, {"Fog": json.dumps(fog)}, driver)
        reflection = driver.reflection(program, program.entry_points, ["wgsl"], Settings())
        variants.append(Variant({"Fog": fog}, reflection, [{"wgsl": File(path)} for path in CODE]))
    content = section(Shader("lit", variants), stages_by(uses_in(each.reflection for each in variants)), list(CODE))
    return b"".join(archive([Section("lit", 0x12345678, content, list(CODE))], CODE.get))


def test_the_same_shader_gives_the_same_bytes():
    assert written() == RELEASED.read_bytes()


def test_a_released_pack_opens():
    shader = shc_pack_open(RELEASED.read_bytes())["lit"]
    (foggy,) = [each for each in shader.variants() if json.loads(each.options)["Fog"]]
    file, (state,) = foggy.file("frag", "wgsl"), foggy.entry_points[0].states
    assert (shader.interface, bytes(file.code), file.digest) == (0x12345678, b"sixteen bytes...", 0xFEDCBA9876543210)
    assert (foggy.bindings["haze"], state.depth_bias_constant, state.depth_bias_slope) == ((1, 2), 1.25, -2)
