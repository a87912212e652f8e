"""`--all-variants` with a profile, where the variants are far too many to try."""

import pytest

from shaderlang.compiler import Driver
from shaderlang.targets import Settings

OPTIONS = 24


def messages(source, profile="webgpu"):
    driver = Driver()
    found = driver.check_all_variants(driver.load("shader.sl", (), source), {}, Settings(profile=profile))
    return [(each.code, each.message) for each in found if each.severity == "error"]


def shader(images, body="", declarations="", options=OPTIONS):
    """The first options each sample an image, and the rest only compute."""
    steps = [f"c += i{at}.Sample(c.xy);" if at < images else f"c *= {at}.5;" for at in range(options)]
    return f"""
        {" ".join(f"option O{at}: bool = false;" for at in range(options))}
        external {{ {", ".join(f"i{at}: sampler2D" for at in range(images))} }}
        {declarations}
        [entry(frag)] fn Main(x: vec4) -> vec4
        {{
            let c = x;
            {" ".join(f"const if (O{at}) {{ {step} }}" for at, step in enumerate(steps))}
            {body}
            return c;
        }}"""


def test_a_sum_that_no_variant_passes_is_proved():
    assert messages(shader(16)) == []


def test_a_sum_that_only_many_options_pass_is_found():
    ((code, message),) = messages(shader(17))
    assert code == "exceeds-profile"
    assert message.startswith("too many sampled images in a stage: 17, where `webgpu` allows 16, with `O0=true`")


@pytest.mark.parametrize("options", [4, OPTIONS])
def test_a_feature_behind_two_options_is_found(options):
    half = "fn Half(x: f32) -> f32 { const if (O2) return f32(f16(x)); return x; }"
    ((_, message),) = messages(shader(1, "const if (!O1 && O3) c.x = Half(c.x);", half, options))
    assert "`shader-f16`" in message
    assert all(option in message for option in ("`O2=true`", "`O3=true`", "`O1=false`"))


@pytest.mark.parametrize(("second", "is_past"), [("!O0", False), ("O1", True)])
def test_parts_that_exclude_each_other_do_not_add_up(second, is_past):
    sums = [" + ".join(f"{name}{at}" for at in range(7)) for name in "ab"]
    buffers = ", ".join(f"{name}{at}: uniform[vec4]" for name in "ab" for at in range(7))
    body = f"const if (O0) c += {sums[0]}; const if ({second} && O2) c += {sums[1]};"
    found = messages(shader(1, body, f"external {{ {buffers} }}"))
    assert [code for code, _ in found] == ["exceeds-profile"] * is_past


def test_a_struct_that_grows_with_its_options_is_found():
    fields = ", ".join(f"[cond(O{at})] f{at}: vec4" for at in range(8))
    source = shader(
        1, "c += draw.tint;", f"struct Draw {{ tint: vec4, {fields} }} external {{ draw: push_constant[Draw] }}"
    )
    ((_, message),) = messages(source, "vulkan1.1")
    assert message.startswith("too many bytes of push constants: 144")


@pytest.mark.parametrize(
    ("declarations", "code"),
    [
        ("[set(1), stages(vert)] external { tint: uniform[vec4] }", "wrong-stage"),
        ("[cond(O5), sealed] external { tint: uniform[vec4] }", "binding-collision"),
    ],
)
def test_the_rules_of_blocks_hold_in_every_variant(declarations, code):
    found = messages(shader(1, "const if (O5 && O6) c += tint;", declarations), None)
    assert [each for each, _ in found] == [code]
