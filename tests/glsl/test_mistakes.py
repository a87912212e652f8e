"""Bad GLSL, what SL cannot say, and input past the limits: each gets one located error and no file."""

from pathlib import Path

import pytest

from shaderlang.glsl import limits

INVALID, UNSUPPORTED = "invalid-glsl", "unsupported-glsl"


@pytest.mark.parametrize(
    ("line", "code", "words"),
    [
        ("float x = ;", INVALID, "`;` cannot stand here"),
        ("float x = 1 float y;", INVALID, "expected `;`"),
        ("float x = missing;", INVALID, "cannot find `missing`"),
        ("int x = 1.5;", INVALID, "expected `i32`, found `f32`"),
        ("vec3 x = vec3(1, 2);", INVALID, "has 3 components"),
        ("float x = vec2(1).z;", INVALID, "no member `z`"),
        ("float x = dot(1);", INVALID, "no `dot` takes"),
        ("int x = 09;", INVALID, "not a number"),
        ("int x = 0x100000000;", INVALID, "too large"),
        ("const int x = 1; void f() { x = 2; }", INVALID, "cannot be assigned"),
        ("float x; float x;", INVALID, "declared twice"),
        ("/* never closed", INVALID, "never closed"),
        ("#if 1", INVALID, "no `#endif`"),
        ("#else", INVALID, "belongs to no `#if`"),
        ("#error stop", INVALID, "stop"),
        ("#frobnicate", INVALID, "no directive"),
        ('#include "missing.h"', INVALID, "cannot find `missing.h`"),
        ("#define F(x, ) x", INVALID, "parameters"),
        ("float f(); float x = f();", INVALID, "never defined"),
        ("float f() { return f(); } float x = f();", UNSUPPORTED, "SL refuses this"),
        ("subroutine vec4 Shade();", UNSUPPORTED, "`subroutine`"),
        ("uniform sampler2DRect map;", UNSUPPORTED, "`sampler2DRect`"),
        ("layout(pixel_center_integer) in vec4 gl_FragCoord;", UNSUPPORTED, "`layout(pixel_center_integer)`"),
        ("layout(location = 0, xfb_buffer = 0) out vec4 x;", UNSUPPORTED, "`layout(xfb_buffer)`"),
        ("#line", INVALID, "number of a line"),
        ("struct S { double a; float b; }; layout(scalar) buffer B { S s[2]; float z; };", UNSUPPORTED, "padding"),
        (
            "layout(buffer_reference, buffer_reference_align = 4) buffer P { vec4 a; int b; }; void f(P p) { p + 1; }",
            UNSUPPORTED,
            "`buffer_reference_align`",
        ),
        ("float x = gl_DepthRange.near;", UNSUPPORTED, "`gl_DepthRange`"),
    ],
)
def test_a_mistake_is_told_at_its_line(line, code, words, imported):
    result = imported(f"#version 450\n{line}\nvoid main() {{ }}")
    assert [(each.code, each.line) for each in result.diagnostics] == [(code, 2)]
    assert words in result.diagnostics[0].message
    assert result.files == {}


@pytest.mark.parametrize(
    "statement",
    [
        "own[gl_InvocationID] = own[0];",
        "if (gl_InvocationID == 1) gl_TessLevelInner[0] = 1;",
        "gl_TessLevelOuter[gl_InvocationID] = 1;",
        "barrier(); own[gl_InvocationID] = gl_TessLevelInner[0];",
    ],
)
def test_invocations_of_a_control_stage_cannot_share_outputs(statement, imported):
    result = imported(
        f"layout(vertices = 3) out; layout(location = 0) out float own[];\nvoid main() {{ {statement} }}", "a.tesc"
    )
    assert [(each.code, each.line) for each in result.diagnostics] == [(UNSUPPORTED, 2)]


def lines(form, count):
    return "".join(form.format(n=n, next=n + 1) for n in range(count))


EXCESSES = {
    "macros that double": lines("#define M{next} M{n} M{n}\n", 40) + "void main() { M40 }",
    "operands that double": "float x;\n#define M0 (x)\n"
    + lines("#define M{next} (M{n} + M{n})\n", 40)
    + "void main() { x = M40; }",
    "names that double": "#define J(x) x ## x\n#define D(x) J(x)\n" + f"void main() {{ {'D(' * 40}x{')' * 40}; }}",
    "nested macro calls": f"#define F(x) x\nvoid main() {{ {'F(' * 200}1{')' * 200}; }}",
    "an include of itself": '#include "a.frag"\nvoid main() { }',
    "structs that double": "struct S0 { int x; };" + lines("struct S{next} {{ S{n} a, b; }};", 40) + "void main() { }",
    "nested conditionals": "#if A\n" * 101 + "#endif\n" * 101 + "void main() { }",
    "nested brackets": f"void main() {{ {'(' * 101}1{')' * 101}; }}",
    "a long chain": f"void main() {{ 1{' + 1' * 1001}; }}",
    "nested statements": f"void main() {{ {'if (true) ' * 1001}; }}",
    "conditionals in one statement": "void main() { int x = 0\n" + lines("#ifdef A{n}\n+ 1\n#endif\n", 40) + "; }",
    "names that depend on conditionals": lines("#ifdef A{n}\nint x{n};\n#else\nfloat x{n};\n#endif\n", 40)
    + f"void main() {{ {lines('x{n} + ', 40)} 1; }}",
    "macros in one condition": lines("#ifdef A{n}\n#define B{n} 1 +\n#else\n#define B{n} 2 +\n#endif\n", 12)
    + f"#if {lines('B{n} ', 12)} 0\n#endif\nvoid main() {{ }}",
    "cases that fall through": f"int x; void main() {{ switch (x) {{ {lines('case {n}: x += {n}; ', 400)} }} }}",
}


@pytest.mark.parametrize("name", EXCESSES)
def test_input_past_a_limit_is_refused(name, imported, monkeypatch):
    for limit in ("REPEATED", "FORKS"):
        monkeypatch.setattr(limits, limit, getattr(limits, limit) // 10)
    result = imported(EXCESSES[name])
    assert [each.code for each in result.diagnostics] == ["limit-exceeded"]
    assert result.files == {}


def test_the_manual_gives_the_limits():
    page = (Path(__file__).parents[2] / "docs" / "migrating.md").read_text(encoding="utf-8")
    numbers = {name: value for name, value in vars(limits).items() if name.isupper()}
    assert [name for name, value in numbers.items() if f"| {value:,} |" not in page] == []
