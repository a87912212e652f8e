"""The source has none of what mypyc compiles to something else, or crashes on."""

import ast
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
COMPILED = runpy.run_path(str(ROOT / "scripts" / "native_build.py"))["modules"](ROOT)


def has_star(node):
    return isinstance(node, (ast.Tuple, ast.List)) and any(isinstance(each, ast.Starred) for each in node.elts)


def fault(node):
    match node:
        case ast.alias(name="cached_property"):
            return "a compiled object has no `__dict__` for it; use a field that starts as `None`"
        case ast.ImportFrom(module="weakref") | ast.alias(name="weakref"):
            return "a compiled object can have no weak reference"
        case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[display]) if has_star(display):
            return "mypyc crashes on `in` with a star; use a set"
        case ast.Assign(targets=[ast.Tuple() | ast.List()], value=display) if has_star(display):
            return "mypyc pairs the two sides by position, stars or not; give the right one a name"
        case ast.Assign(targets=[ast.Attribute(), ast.Attribute(), *_], value=ast.Tuple()):
            return "mypyc gives each field a tuple of its own; declare the tuple as `Any` first"
        case ast.ClassDef(body=body):
            methods = {each.name for each in body if isinstance(each, ast.FunctionDef)}
            if "__format__" in methods and "__str__" not in methods:
                return "a compiled f-string asks `__str__` for a field without a format spec"
    return None


def faults(text):
    return [(node.lineno, found) for node in ast.walk(ast.parse(text)) if (found := fault(node))]


def test_compiled_modules_avoid_the_known_faults():
    assert len(COMPILED) > 100
    assert {str(path): found for path in COMPILED if (found := faults((ROOT / path).read_bytes()))} == {}


@pytest.mark.parametrize(
    "line",
    [
        "from functools import cached_property",
        "import weakref",
        "a in (b, *c)",
        "*a, b = [None, *c]",
        "a.b = a.c = (0, 0)",
        "class A:\n def __format__(self, spec): ...",
    ],
)
def test_a_fault_is_found(line):
    assert faults(line)


def test_a_compiled_class_says_that_it_has_interpreted_subclasses():
    """Without the hint, making an instance of one raises `TypeError`."""
    bases, hinted, wanted = {}, set(), []
    for path in (ROOT / "shaderlang").rglob("*.py"):
        is_compiled = path.relative_to(ROOT) in COMPILED
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        statements = ast.parse(path.read_bytes()).body
        imports = [each for each in statements if isinstance(each, ast.ImportFrom)]
        homes = {name.asname or name.name: f"{each.module}.{name.name}" for each in imports for name in each.names}
        for node in (each for each in statements if isinstance(each, ast.ClassDef)):
            spellings = [ast.unparse(base).partition("[")[0].partition(".") for base in node.bases]
            names = [homes.get(first, f"{module}.{first}") + dot + rest for first, dot, rest in spellings]
            if not is_compiled:
                wanted += names
                continue
            bases[f"{module}.{node.name}"] = names
            if any("allow_interpreted_subclasses" in ast.unparse(each) for each in node.decorator_list):
                hinted.add(f"{module}.{node.name}")
    for name in wanted:
        wanted += bases.get(name, [])
    assert "shaderlang.ir.visitor.Visitor" in wanted
    assert (set(wanted) & bases.keys()) - hinted == set()


def test_the_package_takes_its_deep_stack_from_the_decorator():
    """The context manager alone lifts only the interpreter's limit, and compiled code would crash."""
    paths = (ROOT / "shaderlang").rglob("*.py")
    assert [path for path in paths if b"limits.deep_stack" in path.read_bytes()] == []
