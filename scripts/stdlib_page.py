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
used. `T: Float` takes a scalar or a vector. Entries of one name are overloads, and one marked `operator` is that
operator too. [The tutorial](tutorial.md#materials-and-passes) shows `Std.Surface` in use.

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


def _is_exported(node: ast.Declaration) -> bool:
    return any(attribute.name.text == "export" for attribute in node.attributes)


def exports(file: ast.File) -> Iterator[tuple[str, ast.Named]]:
    """What a module exports, with the `Type.` that goes before a member's name.

    A type is followed by its members. Those that the module adds to the types of others come last.
    """
    impls = [each for each in file.declarations if isinstance(each, ast.Impl) and not each.interface]
    for node in file.declarations:
        if isinstance(node, ast.External) and _is_exported(node):
            yield from (("", field) for field in node.fields)
        elif isinstance(node, ast.Named) and _is_exported(node):
            yield "", node
            owners = [node] if isinstance(node, ast.Interface) else []
            owners += [each for each in impls if each.target.spelling == node.name.text]
            yield from ((f"{node.name.text}.", member) for owner in owners for member in owner.members)
    declared = {each.name.text for each in file.declarations if isinstance(each, ast.Named)}
    for impl in impls:
        if impl.target.spelling not in declared:
            yield from ((f"{impl.target.spelling}.", member) for member in impl.members)


def _attributes(node: ast.Declaration) -> str:
    shown = [each.spelling for each in node.attributes if each.name.text != "export"]
    return f"[{', '.join(shown)}] " if shown else ""


def _heading(prefix: str, node: ast.Named) -> str:
    name, after = node.name.text, node.source.text[node.name.end : node.end]
    if isinstance(node, ast.Function):
        text = prefix + node.source.text[node.name.start : node.body.start if node.body else node.end]
    elif isinstance(node, ast.Struct):
        fields = ", ".join(field.spelling for field in node.fields)
        text = f"struct {name}{after.partition('{')[0]} {{ {fields} }}"
    elif isinstance(node, ast.Interface):
        text = f"interface {name}"
    elif isinstance(node, ast.Pipeline):
        text = f"pipeline {name}{after.partition('{')[0]}"
    else:
        text = node.source.text[node.start : node.name.start] + prefix + name + after
    text = " ".join((_attributes(node) + text).split())
    return text.removesuffix(";").replace("{ }", "{}").replace("( ", "(").replace(", )", ")").replace(" )", ")")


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
        listed = list(exports(file))
        types = {f"{node.name.text}." for prefix, node in listed if not prefix}
        for prefix, node in listed:
            fields = node.fields if isinstance(node, ast.Struct) else []
            notes = [f"`{field.name.text}`: {_prose(field)}" for field in fields if _prose(field)]
            indent = "  " if prefix in types else ""
            lines += [f"{indent}- `{_heading(prefix, node)}`<br>", f"{indent}  {' '.join([_prose(node), *notes])}"]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
