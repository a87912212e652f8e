"""The editor's two ways to resolve a name, by the syntax and by the checker, give the same declaration."""

import pytest

from shaderlang import limits
from shaderlang.compiler import Driver
from shaderlang.editor import checked
from shaderlang.editor.resolver import Resolver
from shaderlang.editor.snapshot import Snapshot
from shaderlang.editor.syntactic import SyntacticResolver
from shaderlang.ir.types import BOOL
from shaderlang.project.discovery import include_folders
from shaderlang.syntax import ast
from tests.editor.programs import ROOT

#: Each folder, and how many mentions in it the checker must at least have an answer for.
CORPUS = {"samples": 1000, "tests/cases": 2000, "stdlib": 1000, "benchmarks": 500}

LIBRARY = """
[export] struct Light { power: f32 }
[export] struct Box[T] { inner: T, all: array[T, 2] }
[export] alias Lamp = Box[Light];
[export] const On = true;
"""


def snapshots(driver, path):
    """A file under its defaults, and with every boolean option the other way."""
    unit = driver.load(str(path), include_folders(str(path.parent)))
    yield (first := Snapshot(driver, unit, {}))
    options = first.analysis.linked.options if first.analysis.linked else []
    if flipped := {each.name: str(not each.value.data).lower() for each in options if each.type is BOOL}:
        yield Snapshot(driver, unit, flipped)


def place(name):
    return f"{name.source.name}:{':'.join(map(str, name.source.position(name.start)))} `{name.text}`"


def compare(snapshot):
    """The mentions that the checker has an answer for, and those among them for which the syntax gives another."""
    syntactic, exists = SyntacticResolver(snapshot), Resolver(snapshot).exists
    compared, disagreements = set(), []

    def as_written(symbol, written):
        # A call of an interface's method runs, in each instance, the method of some `impl`.
        required = syntactic.required(symbol.scope.owner) if symbol.is_associated else []
        return symbol if symbol in written else next((each for each in required if each in written), symbol)

    for module in snapshot.unit.load.modules:
        for mention in snapshot.outline(module).mentions:
            if answer := checked.targets(snapshot, mention):
                written = [each for target in syntactic.targets(mention) for each in syntactic.through_import(target)]
                expected = {as_written(each, written) for each in answer}
                # The syntax also gives the declarations of other variants.
                found = {each for each in written if each in expected or exists(each)}
                # Nor can it tell overloads, or their named arguments, apart by their types.
                are_overloads = all(each.item and each.item.may_be_overloaded for each in found)
                if len(found) > len(expected) and (are_overloads or isinstance(mention.context, ast.Call)):
                    found &= expected
                compared.add((mention.name.source.path, mention.name.start))
                if found != expected:
                    sides = [sorted(place(each.name) for each in side) for side in (expected, found)]
                    disagreements.append(f"{place(mention.name)}: the checker says {sides[0]}, the syntax {sides[1]}")
    return compared, disagreements


@pytest.mark.parametrize("folder", CORPUS)
def test_the_syntax_agrees_with_the_checker(folder):
    driver, compared = Driver(observes=True), set()
    with limits.deep_stack:
        for path in sorted((ROOT / folder).rglob("*.sl")):
            for snapshot in snapshots(driver, path):
                mentions, disagreements = compare(snapshot)
                assert disagreements == []
                compared |= mentions
    assert len(compared) > CORPUS[folder]


def last_mention(tmp_path, text):
    """The snapshot of a program that may import `Library`, and the last name in it."""
    (tmp_path / "Library.sl").write_text(LIBRARY)
    (tmp_path / "main.sl").write_text(text)
    snapshot = next(snapshots(Driver(observes=True), tmp_path / "main.sl"))
    assert snapshot.analysis.program, snapshot.analysis.diagnostics
    return snapshot, snapshot.outline().mentions[-1]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("fn F(b: Box[Box[Light]]) -> f32 { return b.inner.all[1].power; }", "Library.sl:2:25 `power`"),
        ("import Lamp as L from Library;\nfn F(b: L) -> f32 { return b.inner.power; }", "Library.sl:2:25 `power`"),
        ("external { b: uniform[Lamp] }\nfn F() -> f32 { return b.inner.power; }", "Library.sl:2:25 `power`"),
        ("fn Same[T](x: T) -> T { return x; }\nconst K = Same(Light(1)).power;", "Library.sl:2:25 `power`"),
        ("[cond(false)] const On = false;\nconst K = On;", "Library.sl:5:16 `On`"),
        ("fn F() -> bool { { const On = true; } return On; }", "Library.sl:5:16 `On`"),
        ("fn F() -> bool { const On = true; return On; }", "main.sl:2:24 `On`"),
        ("const if (true) { [cond(false)] const On = false; const K = On; }", "Library.sl:5:16 `On`"),
        ("external { t: sampler2D }\nfn G() { F(t); }\nfn F(t: sampler2D) { F2(t); }", "main.sl:4:6 `t`"),
    ],
)
def test_both_find_the_declaration(tmp_path, body, expected):
    helper = "import * from Library; fn F2(image: sampler2D) { }\n"
    snapshot, mention = last_mention(tmp_path, helper + body)
    assert [place(each.name) for each in checked.targets(snapshot, mention)] == [expected]
    assert compare(snapshot)[1] == []


@pytest.mark.parametrize(
    "body",
    [
        "fn F(l: Light) -> f32 { return Box(l, array(l, l)).inner.power; }",
        "fn F(l: Light) -> f32 { return G(l); }\nfn G[T](x: T) -> f32 { return x.power; }",
    ],
)
def test_the_editor_takes_from_the_checker_what_no_declaration_spells_out(tmp_path, body):
    snapshot, mention = last_mention(tmp_path, f"import * from Library;\n{body}")
    assert SyntacticResolver(snapshot).targets(mention) == []
    assert [place(each.name) for each in Resolver(snapshot).current(mention)] == ["Library.sl:2:25 `power`"]


def test_the_checker_picks_among_declarations_that_all_exist(tmp_path):
    text = "option A: bool = true;\nfn F() -> i32 {\nlet x = 1;\nconst if (A) let x = 2;\nreturn x; }"
    snapshot, mention = last_mention(tmp_path, text)
    resolver = Resolver(snapshot)
    assert [place(each.name) for each in resolver.current(mention)] == ["main.sl:4:18 `x`"]
    assert [place(each.name) for each in resolver.targets(mention)] == ["main.sl:4:18 `x`", "main.sl:3:5 `x`"]


def test_the_syntax_answers_in_code_that_is_turned_off(tmp_path):
    code = "const if (false) { return b.inner.power; } return 0;"
    snapshot, mention = last_mention(tmp_path, f"import * from Library;\nfn F(b: Lamp) -> f32 {{ {code} }}")
    assert checked.targets(snapshot, mention) == []
    assert [place(each.name) for each in Resolver(snapshot).current(mention)] == ["Library.sl:2:25 `power`"]
