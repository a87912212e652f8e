"""Valid inputs of any size, whose cost must grow no faster than they do.

Each function writes one into a folder, and gives the arguments of `shc` for it.
"""

from collections.abc import Callable
from typing import NamedTuple


def lines(template, count, start=0):
    """`$i` counts, and `$h` is one less."""
    return "".join(template.replace("$i", str(i)).replace("$h", str(i - 1)) + "\n" for i in range(start, count))


def shader(declarations, body):
    """The body may use and change the `f32` called `x`."""
    return f"{declarations}\n[entry(frag)]\nfn Main(u: f32) -> f32\n{{\nlet x = u;\n{body}\nreturn x;\n}}\n"


def compiling(folder, text, *flags):
    (folder / "main.sl").write_text(text)
    return ["compile", folder / "main.sl", "-o", folder / "out", *flags]


def indexed_table(folder, count):
    table = f"const Table = array[f32]({lines('$i.5,', count)});"
    return compiling(folder, shader(table, lines(f"x += Table[(u32(x) + $i) % {count}];", count // 10)))


def filled_table(folder, count):
    table = f"array[f32, {count}]"
    fill = f"fn Fill() -> {table} {{ let t: {table}; for i in 0 -> {count} {{ t[i] = f32(i) * 0.5; }} return t; }}"
    return compiling(folder, shader(f"{fill}\nconst Table = Fill();", "x = Table[u32(x)];"))


def breaks(folder, count):
    loop = f"while (x < 100) {{\n{lines('v$i += x; if (v$i > 9) break;', count)}x += 1;\n}}"
    return compiling(folder, shader("", lines("let v$i = x;", count) + loop + lines("x += v$i;", count)))


def deep_struct(folder, depth):
    structs = "struct S0 { a: f32 = 1, b: f32 }\n" + lines("struct S$i { a: S$h, b: S$h }", depth + 1, 1)
    path = ".a" * (depth + 1)
    return compiling(folder, shader(structs, f"let s: S{depth}; s{path} += x; x = s{path};"), "-t", "wgsl")


def _modules(folder, count, text, name="M$i"):
    for i in range(count):
        (folder / f"{lines(name, i + 1, i).strip()}.sl").write_text(lines(text, i + 1, i))


_FUNCTION = "[export] fn F$i(x: f32) -> f32 { return x * $i.5; }"


def wildcard_modules(folder, count):
    _modules(folder, count, _FUNCTION)
    return compiling(folder, shader(lines("import * from M$i;", count), lines("x += F$i(x);", count)))


def wildcard_chain(folder, count):
    """Each module passes on the one before it."""
    _modules(folder, count, f"[export] import * from M$h;\n{_FUNCTION}")
    (folder / "M0.sl").write_text(lines(_FUNCTION, 1))
    return compiling(folder, shader(f"import * from M{count - 1};", lines("x += F$i(x);", count)))


def modules_by_header(folder, count):
    _modules(folder, count, f"module Lib.M$i;\n{_FUNCTION}", "file$i")
    return compiling(folder, shader(lines("import F$i from Lib.M$i;", count), lines("x += F$i(x);", count)))


def options(folder, count):
    """Each with a field and a texture."""
    declarations = (
        lines("option Has$i: bool = false;", count)
        + f"struct Material {{\nbase: f32,\n{lines('[cond(Has$i)] scale$i: f32,', count)}}}\n"
        + f"external {{\nmaterial: uniform[Material],\n{lines('[cond(Has$i)] map$i: sampler2D[f32],', count)}}}\n"
    )
    uses = lines("const if (Has$i) x += map$i.Sample(vec2(x)).x * material.scale$i;", count)
    (folder / "main.sl").write_text(shader(declarations, f"x += material.base;\n{uses}"))
    return ["check", folder / "main.sl", "--all-variants"]


def varyings(folder, count):
    """The same, with fields that the stages pass on."""
    fields = lines("[cond(Has$i)] uv$i: vec2,", count)
    (folder / "main.sl").write_text(
        lines("option Has$i: bool = false; [cond(Has$i)] external { map$i: sampler2D[f32] }", count)
        + f"struct Passed {{\n[builtin(position)] position: vec4,\n{fields}}}\n"
        + "[entry(vert)] fn Vertex(p: vec4) -> Passed {\nlet to = Passed(position: p);\n"
        + lines("const if (Has$i) to.uv$i = p.xy;", count)
        + "return to;\n}\n[entry(frag)] fn Fragment(given: Passed) -> f32 {\nlet x = 0.0;\n"
        + lines("const if (Has$i) x += map$i.Sample(given.uv$i).x;", count)
        + "return x;\n}\n"
    )
    return ["check", folder / "main.sl", "--all-variants"]


def statements(folder, kibibytes):
    return compiling(folder, shader("", "x += u;\n" * (kibibytes * 128 - 16)))


class Row(NamedTuple):
    title: str
    make: Callable
    smaller: int
    larger: int


ROWS = [
    Row("A constant table of N floats, indexed at run time in N/10 places", indexed_table, 820, 8200),
    Row("A `const` table of N, filled by a loop", filled_table, 6554, 65536),
    Row("N locals and N `break`s in one loop", breaks, 300, 3000),
    Row("A struct of two structs, N deep, to WGSL", deep_struct, 2, 20),
    Row("N modules, each imported with `*`", wildcard_modules, 300, 3000),
    Row("A chain of N modules, each passed on with `*`", wildcard_chain, 300, 3000),
    Row("N modules found by their headers", modules_by_header, 300, 3000),
    Row("`--all-variants` over N options, each with a field and a texture", options, 24, 240),
    Row("N KiB of short statements", statements, 410, 4096),
]
