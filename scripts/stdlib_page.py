"""Writes docs/stdlib.md from the `///` comments of the standard library: `python scripts/stdlib_page.py`."""

from collections.abc import Iterator
from pathlib import Path

from shaderlang.source import Source
from shaderlang.syntax import ast
from shaderlang.syntax.parser import parse

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs" / "stdlib.md"

INTRODUCTION = """\
# The standard library

<!-- Made by scripts/stdlib_page.py from the comments in stdlib/Std. -->

The library is written in SL and comes with the compiler. It works on every target, and an import costs only what is
used. `T: Float` takes a scalar or a vector.

```sl
import Std.Color;
import Remap from Std.Math;

[entry(frag)]
fn Heat(temperature: f32) -> vec4
{
    let hue = Remap(temperature, -10.0, 40.0, 0.66, 0.0);
    return vec4(Color.HsvToRgb(vec3(hue, 1, 1)), 1);
}
```
"""


def modules() -> dict[str, ast.File]:
    paths = sorted((ROOT / "stdlib" / "Std").glob("*.sl"))
    return {f"Std.{path.stem}": parse(Source(str(path), path.read_bytes())) for path in paths}


def exports(file: ast.File) -> Iterator[tuple[str, ast.Named]]:
    """What a module exports, each type followed by its methods, with the `Type.` that goes before a method's name."""
    for node in file.declarations:
        if isinstance(node, ast.Named) and any(attribute.name.text == "export" for attribute in node.attributes):
            yield "", node
            owners = [node] if isinstance(node, ast.Interface) else []
            owners += [
                each
                for each in file.declarations
                if isinstance(each, ast.Impl) and not each.interface and each.target.spelling == node.name.text
            ]
            yield from ((f"{node.name.text}.", method) for owner in owners for method in owner.methods)


def _heading(prefix: str, node: ast.Named) -> str:
    text = node.spelling
    if isinstance(node, ast.Function):
        end = node.body.start if node.body else node.end
        text = prefix + node.source.text[node.name.start : end]
    elif isinstance(node, ast.Struct):
        text = f"struct {node.name.text} {{ {', '.join(field.spelling for field in node.fields)} }}"
    elif isinstance(node, ast.Interface):
        text = f"interface {node.name.text}"
    return " ".join(text.split()).removesuffix(";").replace("{ }", "{}")


def _prose(node: ast.Declaration) -> str:
    return " ".join(ast.documentation(node).split())


def page() -> str:
    files = modules()
    lines = [INTRODUCTION, "| Module | Holds |", "|---|---|"]
    for name, file in files.items():
        summary = _prose(file.declarations[0]).partition(". ")[0].removesuffix(".")
        lines.append(f"| [{name}](#{name.replace('.', '').lower()}) | {summary} |")
    for name, file in files.items():
        lines += ["", f"## {name}", "", _prose(file.declarations[0]), ""]
        for prefix, node in exports(file):
            fields = node.fields if isinstance(node, ast.Struct) else []
            notes = [f"`{field.name.text}`: {_prose(field)}" for field in fields if _prose(field)]
            indent = "  " if prefix else ""
            lines += [f"{indent}- `{_heading(prefix, node)}`<br>", f"{indent}  {' '.join([_prose(node), *notes])}"]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
