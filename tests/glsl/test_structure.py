"""What a maintainer finds in the result: modules, options, constants, comments and names."""

from pathlib import Path

import pytest

import shaderlang
from shaderlang.source import Source
from shaderlang.syntax.format import format_source
from tests.support.snapshots import expect_snapshot

HERE = Path(__file__).parent
OUT = "layout(location = 0) out vec4 color;\n"


def test_the_result_reads_as_written_by_hand():
    files = shaderlang.import_glsl(HERE / "readable")
    assert all(format_source(Source(name, text)) == text for name, text in files.items())
    expect_snapshot(HERE / "readable.snapshot", "\n".join(f"// file: {name}\n{files[name]}" for name in sorted(files)))


def test_one_module_serves_all_that_include_it(imported):
    result = imported(f"""
        #include "inc/pbr_util.h"
        {OUT.strip()} void main() {{ color = vec4(Half(1)); }}
        // file: deep/b.vert.glsl
        #include "../inc/pbr_util.h"
        #include "../inc/pbr_util.h"
        void main() {{ gl_Position = vec4(Half(2)); }}
        // file: inc/pbr_util.h
        #pragma once
        float Half(float x) {{ return x / 2; }}
        // file: no_main.frag
        float Unused() {{ return 1; }}
    """)
    assert sorted(result.files) == ["Inc/PbrUtil.sl", "a_frag.sl", "deep/b_vert.sl"]
    assert result.diagnostics == []
    assert result.compile("deep/b_vert.sl").warnings == []


def test_a_module_whose_name_is_taken_or_is_none_gets_another(imported):
    result = imported("""
        #include "util.h"
        #include "util.glsl"
        #include "2d.h"
        void main() { A(); B(); C(); }
        // file: util.h
        void A() { }
        // file: util.glsl
        void B() { }
        // file: 2d.h
        void C() { }
    """)
    assert sorted(result.files) == ["M2d.sl", "Util.sl", "UtilGlsl.sl", "a_frag.sl"]
    assert len(result.said("glsl-changed")) == 2


@pytest.mark.parametrize(
    ("before", "header"),
    [
        ("float Own() { return 1; }", "float F() { return Own(); }"),
        ("#define T float", "T F() { return 1; }"),
        ("#define ZERO 0", "#ifdef ZERO\nfloat F() { return 1; }\n#endif"),
        ("", "layout(location = 0) in float x; float F() { return x; }"),
        ("float F();", "float F() { return 1; }"),
    ],
)
def test_a_header_that_depends_on_its_includer_is_pasted_in(before, header, imported):
    result = imported(f'{before}\n#include "h.h"\n{OUT}void main() {{ color = vec4(F()); }}\n// file: h.h\n{header}')
    assert list(result.files) == ["a_frag.sl"]
    assert ["pasted in" in each.message for each in result.diagnostics] == [True]


def test_a_header_that_samples_is_pasted_only_where_both_kinds_of_stage_reach_that(imported):
    text = """
        #include "h.h"
        layout(location = 0) out vec4 color; void main() { color = F(); }
        // file: b.vert
        #include "h.h"
        void main() { gl_Position = BODY; }
        // file: h.h
        layout(binding = 0) uniform sampler2D map;
        vec4 F() { return texture(map, vec2(0)); }
    """
    assert imported(text.replace("BODY", "vec4(1)")).diagnostics == []
    result = imported(text.replace("BODY", "F()"))
    assert "map.Sample(" in result.files["H.sl"] and "map.SampleLevel(" in result.files["b_vert.sl"]


def test_a_macro_for_a_header_sets_its_option(imported):
    result = imported("""
        #define TAPS 5
        #define SOFT
        #include "h.h"
        layout(location = 0) out vec4 color; void main() { color = vec4(F()); }
        // file: b.frag
        #include "h.h"
        layout(location = 0) out vec4 color; void main() { color = vec4(F()); }
        // file: h.h
        #ifndef TAPS
        #define TAPS 3
        #endif
        #ifdef SOFT
        float F() { return TAPS; }
        #else
        float F() { return -TAPS; }
        #endif
    """)
    assert result.diagnostics == []
    assert "option TAPS = 5;\noption SOFT = true;" in result.files["a_frag.sl"]
    assert result.compile("a_frag.sl").code == result.compile("b_frag.sl", TAPS=5, SOFT=True).code
    assert result.compile("a_frag.sl").code != result.compile("b_frag.sl").code


def test_conditional_includes_may_offer_one_name_and_pass_others_on(imported):
    result = imported("""
        #ifdef FAST
        #include "fast.h"
        #else
        #include "slow.h"
        #endif
        layout(location = 0) out vec4 color; void main() { color = vec4(F() * Base); }
        // file: fast.h
        #include "base.h"
        float F() { return 1; }
        // file: slow.h
        #include "base.h"
        float F() { return 2; }
        // file: base.h
        #pragma once
        const float Base = 3;
    """)
    assert result.diagnostics == [] and len(result.files) == 4
    assert result.compile("a_frag.sl", FAST=True).code != result.compile("a_frag.sl").code


@pytest.mark.parametrize(
    ("test", "arguments", "declared"),
    [
        ("#ifdef X", {}, "option X: bool = false;"),
        ("#if !defined(X) || defined X", {}, None),
        ("#if X", {}, "[values(0, 1)] option X: i32 = 0;"),
        ("#if X > 2", {}, "option X: i32 = 0;"),
        ("#ifndef X\n#define X 4\n#endif\n#if X > 2", {}, "option X: i32 = 4;"),
        ("#if X > 2", {"options": {"X": ["0", "4"]}}, "[values(0, 4)] option X: i32 = 0;"),
        ("#define X 4\n#if X > 2", {"options": {"X": ["1", "4"]}}, "[values(1, 4)] option X: i32 = 4;"),
        ("#define X 4\n#if X > 2", {}, None),
        ("#if X > 2", {"defines": {"X": "3"}}, None),
        ("#if defined(__cplusplus) || defined(GL_ES) || !defined(VULKAN) || defined(OTHER_H)", {}, None),
    ],
)
def test_which_names_become_options(test, arguments, declared, imported):
    text = imported(f"{OUT}void main()\n{{\n{test}\ncolor = vec4(1);\n#endif\n}}", **arguments).files["a_frag.sl"]
    assert [line for line in text.splitlines() if "option" in line] == [declared] * bool(declared)


@pytest.mark.parametrize(
    "side",
    [
        "#error no fog here",
        '#include "missing.h"',
        "template <class T> T f();",
        "float f() { return noise1(1); }\n#define USE",
    ],
)
def test_a_side_that_cannot_be_converted_stops_only_its_variants(side, imported):
    result = imported(f"#ifdef FOG\n{side}\n#endif\nvoid main()\n{{\n#ifdef USE\nf();\n#endif\n}}")
    assert [(each.code, each.line) for each in result.diagnostics][:1] == [("glsl-side-lost", 2)]
    assert "const_assert(false, " in result.files["a_frag.sl"]
    result.compile("a_frag.sl")
    with pytest.raises(shaderlang.CompileError, match="assertion-failed"):
        result.compile("a_frag.sl", FOG=True)


@pytest.mark.parametrize(
    "header",
    [
        "float F() { return noise1(1); }",
        "layout(binding = 0) uniform sampler2DRect map; float F() { return texture(map, vec2(0)).x; }",
    ],
)
def test_what_a_header_cannot_say_fails_only_the_files_that_reach_it(header, imported):
    result = imported(f"""
        #include "h.h"
        void main() {{ G(); }}
        // file: b.frag
        #include "h.h"
        void main() {{ F(); }}
        // file: h.h
        {header}
        void G() {{ }}
    """)
    assert sorted(result.files) == ["H.sl", "a_frag.sl"]
    assert [Path(each.path).name for each in result.said("unsupported-glsl")] == ["h.h"]


def test_a_builtin_output_exists_only_in_the_variants_that_write_it(imported):
    result = imported("void Write() { gl_FragDepth = 1; }\nvoid main()\n{\n#ifdef DEPTH\nWrite();\n#endif\n}")
    settings = [str(result.compile("a_frag.sl", DEPTH=each).reflection["entry_points"]) for each in (False, True)]
    assert ["frag_depth" in each for each in settings] == [False, True]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("cp1252"),
        lambda text: text.replace("\n", " \t\n").replace("\\ \t", "\\").rstrip().encode(),
    ],
)
def test_files_as_people_save_them_give_the_same(saved, tmp_path):
    text = f"// © Ångström\n#define TWO \\\n 2\n{OUT}void main() {{ color = vec4(TWO); }}\n"
    (tmp_path / "a.frag").write_text(text, encoding="utf-8")
    clean = shaderlang.import_glsl(tmp_path / "a.frag")
    (tmp_path / "a.frag").write_bytes(saved(text))
    assert shaderlang.import_glsl(tmp_path / "a.frag") == clean
    assert clean["a_frag.sl"].startswith("// © Ångström\n")


def test_a_module_is_not_taken_for_a_neighbour_of_its_name(imported):
    result = imported("""
        #include "lib/both.h"
        layout(location = 0) out int n; void main() { n = Both; }
        // file: lib/both.h
        #include "util.h"
        #include "../util.h"
        const int Both = Inner + Outer;
        // file: lib/util.h
        const int Inner = 1;
        // file: util.h
        const int Outer = 2;
    """)
    assert result.diagnostics == []
    assert result.files["Lib/Util.sl"].startswith("module Lib.Util;")


def test_redefining_an_option_for_one_header_leaves_it_alone_for_another(imported):
    result = imported("""
        #include "first.h"
        #undef N
        #define N 5
        #include "second.h"
        layout(location = 0) out ivec2 n; void main() { n = ivec2(First, Second); }
        // file: b.frag
        layout(location = 0) out ivec2 n; void main() { n = ivec2(3, 5); }
        // file: first.h
        #ifndef N
        #define N 3
        #endif
        const int First = N;
        // file: second.h
        const int Second = N;
    """)
    assert result.compile("a_frag.sl").code == result.compile("b_frag.sl").code


def test_a_constant_with_the_id_of_a_workgroup_size_is_that_size(imported):
    text = "layout(local_size_x_id = 2) in; layout(constant_id = 2) const int Width = 8; void main() { }"
    result = imported(text, "a.comp")
    assert "const workgroup_size_x = u32(Width);" in result.files["a_comp.sl"]
    assert ["`Width`" in each.message for each in result.diagnostics] == [True]


def test_a_local_of_a_header_may_have_a_name_of_its_includer(imported):
    result = imported("""
        const float gain = 2;
        #include "h.h"
        void main() { F(); }
        // file: b.frag
        #include "h.h"
        void main() { F(); }
        // file: h.h
        float F() { float gain = 3; return gain; }
    """)
    assert result.diagnostics == []


def test_defined_as_zero_is_a_variant_where_the_file_asks_for_it(imported):
    result = imported(f"{OUT}void main()\n{{\n#if defined(MODE) && MODE == 0\ncolor = vec4(1);\n#endif\n}}")
    assert result.compile("a_frag.sl", MODE_IS_DEFINED=True).code != result.compile("a_frag.sl").code


def test_a_side_that_is_no_glsl_takes_nothing_after_it(imported):
    result = imported(f"#ifdef Y\nno GLSL @\n#endif\n#if Z == 3\n#error bad\n#endif\n{OUT}void main() {{ }}")
    assert result.files["a_frag.sl"].count("const_assert") == 2 and "cond" not in result.files["a_frag.sl"]


def test_a_macro_that_guards_an_index_is_expanded(imported):
    body = "int items[2], i = 5; color = vec4(OR(i < 2, items[i]), OR(i < 2, i), 0, 0);"
    text = imported(f"#define OR(c, x) ((c) ? (x) : 0)\n{OUT}void main() {{ {body} }}").files["a_frag.sl"]
    assert "i < 2 ? items[i] : 0, OR(i < 2, i)" in text


@pytest.mark.parametrize("include", ['#include "outer.h"', '#ifndef OFF\n#include "outer.h"\n#endif'])
def test_a_header_may_define_a_macro_for_another(include, imported):
    result = imported(
        f"{include}\nlayout(location = 0) out ivec2 n; void main() {{ n = ivec2(Inner, SET); }}\n"
        "// file: b.frag\nlayout(location = 0) out ivec2 n; void main() { n = ivec2(6, 3); }\n"
        '// file: outer.h\n#define SET 3\n#include "inner.h"\n'
        "// file: inner.h\nconst int Inner = SET * 2;"
    )
    assert ("option SET = 3;" in result.files["a_frag.sl"]) == ("Inner.sl" in result.files) == ("OFF" not in include)
    assert result.compile("a_frag.sl").code == result.compile("b_frag.sl").code


def test_the_comment_that_opens_a_header_stays_above_what_it_gains(imported):
    header = "/*\nA notice.\n*/\n\nlayout(binding = SLOT) uniform sampler2D map;"
    text = imported(f'#define SLOT 1\n#include "h.h"\nvoid main() {{ }}\n// file: h.h\n{header}').files["H.sl"]
    assert text.startswith("/*\nA notice.\n*/\n\n[export] option SLOT: i32 = 0;\n\n[export] external")


def test_a_lost_side_may_have_declared_what_a_later_one_uses(imported):
    result = imported("void main()\n{\n#ifdef A\nint x = 1; missing();\n#endif\n#ifdef A\nx++;\n#endif\n}")
    assert [each.code for each in result.diagnostics] == ["glsl-side-lost"]
    result.compile("a_frag.sl")


def test_a_comment_tells_what_is_left_out(imported):
    result = imported(f"""
        #define UNUSED(x) ((x) * 2)
        #define PASTED(x) x * 2
        {OUT.strip()} void main()
        {{
        #if 0
            color = vec4(1);
            color *= 2;
        #elif 1
            color = vec4(PASTED(3));
        #else
            discard;
        #endif
        #ifdef __cplusplus
            color = glm::vec4();
        #endif
        }}
    """)
    assert [line.strip() for line in result.files["a_frag.sl"].splitlines() if "//" in line] == [
        "// Left out, from line 6 of the GLSL: 2 lines of disabled code.",
        "// Left out, from line 11 of the GLSL: 1 line of disabled code.",
        "// Left out, since nothing uses it: the macro `UNUSED`.",
    ]


def test_a_long_step_is_not_copied_to_each_continue(imported):
    step, body = "x = " + " + ".join(["sin(x)"] * 30), "if (x > 1) continue;" * 30
    result = imported(f"{OUT}void main() {{ for (float x = 0; x < 9; {step}) {{ {body} color.x = x; }} }}")
    assert result.files["a_frag.sl"].count("sin(") == 30
