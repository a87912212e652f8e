"""Long lines are broken where the code's own structure allows it."""

import pytest

import shaderlang
from shaderlang.document import WIDTH

TARGETS = ["glsl", "hlsl", "msl", "wgsl"]


def lines_of(source, target):
    return shaderlang.compile_source(source, target=target).code.splitlines()


@pytest.mark.parametrize("target", TARGETS)
def test_a_long_sum_breaks_between_its_terms_and_not_inside_them(target):
    terms = " + ".join(f"max(x * {i}.5, 0.25)" for i in range(1, 30))
    lines = lines_of(f"[entry(frag)] fn Main(x: f32) -> f32 {{ return {terms}; }}", target)
    _, *rest = [line for line in lines if "max(" in line]
    assert len(rest) > 3 and max(map(len, lines)) <= WIDTH
    assert all(line.startswith("        + max(") for line in rest)


@pytest.mark.parametrize("target", TARGETS)
def test_a_long_list_breaks_after_its_commas(target):
    numbers = ", ".join(f"{i}.5" for i in range(100))
    lines = lines_of(f"[entry(frag)] fn Main(i: i32) -> f32 {{ return array({numbers})[i]; }}", target)
    *broken, _ = [line for line in lines if ".5" in line]
    assert len(broken) > 3 and all(line.endswith(",") and len(line) <= WIDTH for line in broken)


def test_a_comment_stays_whole_at_any_depth():
    nest = "if (res[0] > 0) " * 30
    source = "external { res: storage[dyn_array[u32]] }"
    source += f"[entry(comp), workgroup(1)] fn Main() {{ {nest} res[0] = res.Size(); }}"
    (comment,) = [line for line in lines_of(source, "hlsl") if "//" in line]
    assert len(comment) > WIDTH and comment.endswith("// glslang, which counts words")
