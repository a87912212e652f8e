"""Every place that must know each row of the tables in `ir/`: `python -m tests.support.completeness` lists the gaps.

A test that runs over a table passes over a row that it has no data for, since the gap is listed here.
"""

import json
import re
import runpy
from pathlib import Path

from scripts import intrinsics_page, support_table
from shaderlang.check.predeclared import TYPE_CONSTANTS
from shaderlang.ir.attributes import ATTRIBUTES
from shaderlang.ir.builtins import BUILTINS
from shaderlang.ir.features import Feature
from shaderlang.ir.operation import Purity
from shaderlang.ir.operations import FUNCTIONS, OPERATIONS
from shaderlang.ir.stages import STAGES
from shaderlang.ir.types import SCALARS
from shaderlang.passes.polyfill import Library, stem_of
from shaderlang.reflect import c, rust, vulkan
from shaderlang.targets import TARGETS, Settings
from shaderlang.targets.text.compute_masks import MASK_QUERIES
from tests.support import examples, operations

ROOT = Path(__file__).parents[2]


def _read(name):
    return (ROOT / name).read_text(encoding="utf-8")


def _words_of(name):
    return set(re.findall(r"\w+", _read(name)))


def _words(*pages):
    return {word for page in pages for word in _words_of(f"docs/{page}.md")}


def _enums(schema):
    """Every word that some `enum` of a JSON schema allows."""
    lists = re.findall(r'"enum": (\[.*?\])', _read(f"docs/schemas/{schema}.schema.json"), re.S)
    return {word for text in lists for word in json.loads(text)}


def _in_targets():
    backends = {name: target.start(Settings()) for name, target in TARGETS.items()}
    folders = {backend.support: type(backend).__module__.split(".")[2] for backend in backends.values()}
    for support, folder in folders.items():
        place = f"shaderlang/targets/{folder}/"
        for row in support.unanswered:
            yield row, place, f"spell or polyfill it, or give it a feature that {support.title} lacks"
        for feature in Feature:
            if (feature in support.has) == (feature in support.lacks):
                yield feature.name, place, f"say that {support.title} has it, or that it lacks it"


def _in_polyfills():
    library, rows = Library(), OPERATIONS | {each.name: each for each in MASK_QUERIES.values()}
    for name in sorted({name for target in TARGETS.values() for name in target.start(Settings()).support.polyfilled}):
        stem = stem_of(rows[name])
        if not library.defines(rf"{stem}(_\w+)?"):
            yield name, "shaderlang/passes/polyfills.sl", f"write `{stem}`"


def _in_tables():
    numbers = [scalar for scalar in SCALARS if scalar.is_number]
    pure = [each for each in FUNCTIONS.values() if each.purity is Purity.PURE]
    keys = [attribute.key for attribute in ATTRIBUTES.values() if attribute.key]
    reference = _words(*[page.stem for page in ROOT.glob("docs/language*.md")], "pipelines")
    # The rows, the names that a place knows, the place, and what to do there.
    tables = [
        (numbers, map(str, TYPE_CONSTANTS), "shaderlang/check/predeclared.py", "add it to `TYPE_CONSTANTS`"),
        (SCALARS, c.SCALAR_TYPES, "shaderlang/reflect/c.py", "add it to `SCALAR_TYPES`"),
        (SCALARS, rust.SCALAR_TYPES, "shaderlang/reflect/rust.py", "add it to `SCALAR_TYPES`"),
        (SCALARS, _enums("reflection"), "docs/schemas/reflection.schema.json", "allow it as a `scalar`"),
        (SCALARS, _words("language"), "docs/language.md", "describe it"),
        (SCALARS, operations.DTYPES, "tests/support/operations.py", "add it to `DTYPES` and `POOLS`"),
        (pure, operations.KNOWN, "tests/support/operations.py", "give numpy's value for it in `KNOWN`"),
        (STAGES, vulkan.STAGE_BITS, "shaderlang/reflect/vulkan.py", "add it to `STAGE_BITS`"),
        (STAGES, _enums("reflection"), "docs/schemas/reflection.schema.json", "allow it as a `stage`"),
        (STAGES, _enums("manifest"), "docs/schemas/manifest.schema.json", "allow it as a `stage`"),
        (STAGES, _words("language-stages"), "docs/language-stages.md", "describe it"),
        (STAGES, _words("cli"), "docs/cli.md", "name it under `--stage`"),
        (STAGES, examples.STAGE_HEADS, "tests/support/examples.py", "add it to `STAGE_HEADS`"),
        (BUILTINS, reference, "docs/language-stages.md", "describe it"),
        (ATTRIBUTES, reference, "docs/language.md", "describe it, there or on the page of its topic"),
        (keys, _words("reflection"), "docs/reflection.md", "describe this key"),
        (
            keys,
            _words_of("docs/schemas/reflection.schema.json"),
            "docs/schemas/reflection.schema.json",
            "allow this key",
        ),
        (Feature, map(str, examples.USING_FEATURE), "tests/support/examples.py", "add it to `USING_FEATURE`"),
    ]
    for rows, known, place, task in tables:
        names = set(known)
        yield from ((row, place, task) for row in rows if str(row) not in names)


def _in_generated_files():
    editors = runpy.run_path(str(ROOT / "editors" / "generate.py"))["FILES"]
    makers = [(name, make, "editors/generate.py") for name, make in editors.items()]
    for script in (intrinsics_page, support_table):
        name, command = (Path(path).relative_to(ROOT).as_posix() for path in (script.PAGE, script.__file__))
        makers.append((name, script.page, command))
    for name, make, command in makers:
        if _read(name) != make():
            yield "a table has changed", name, f"run `python {command}`"


def owed():
    """A line for each gap: the place, the row, and what to do."""
    sources = (_in_targets, _in_polyfills, _in_tables, _in_generated_files)
    return sorted(f"{place}: {row}: {task}" for source in sources for row, place, task in source())


if __name__ == "__main__":
    print("\n".join(owed()))
