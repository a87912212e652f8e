"""`[offset]` in a buffer, as the host and `--all-variants` see it."""

import shaderlang
from shaderlang.compiler import Driver
from shaderlang.reflect import tables

SOURCE = """
option Wide: bool = false;
struct Tint { [offset(64)] color: vec3, strength: f32, [offset(0)] id: u32, [cond(Wide)] rest: array[u32, 16] }
external { tint: push_constant[Tint] }
[entry(frag)] fn Main() -> vec4 { return vec4(tint.color, tint.strength); }
"""


def test_members_keep_their_order_in_the_reflection_and_are_drawn_by_offset():
    reflection = shaderlang.compile_source(SOURCE).reflection
    (tint,) = reflection["resources"]
    assert [(each["name"], each["offset"]) for each in tint["members"]] == [("color", 64), ("strength", 76), ("id", 0)]
    assert tint["size"] == 80
    rows = [line.split()[:3] for line in tables.draw(reflection).splitlines()[2:]]
    assert rows == [["0", "4", "id"], ["4", "60", "(padding)"], ["64", "12", "color"], ["76", "4", "strength"]]


def test_an_overlap_in_another_variant_is_found():
    driver = Driver()
    (error,) = driver.check_all_variants(driver.load("main.sl", content=SOURCE), {})
    assert error.code == "invalid-layout" and "`Wide=true`" in error.message
