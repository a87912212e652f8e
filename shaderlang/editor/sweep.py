"""Finds the errors of all the variants of some files. The server runs this as a program, which an edit can end.

It reads one `Order` as JSON, and writes a line of JSON for each file: its path, and its packed errors.
"""

from __future__ import annotations

import gc
import json
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import TypedDict

from shaderlang import limits
from shaderlang.check.declarations.options import ANY_TYPE
from shaderlang.compiler import Driver, Unit
from shaderlang.diagnostics import CompileError, Diagnostic
from shaderlang.editor.shown import option_space, without_stand_ins
from shaderlang.modules.index import declared_options
from shaderlang.project import causes, choices
from shaderlang.project.config import Project, ShaderTable, read_project
from shaderlang.project.mistakes import ProjectError
from shaderlang.project.planning import Planner
from shaderlang.project.request import Request
from shaderlang.project.results import Packed
from shaderlang.project.variant_lists import read_variants


class Subject(TypedDict):
    path: str
    include: list[str]
    #: Those of the variant that is shown.
    options: dict[str, str]
    project: str | None
    #: The places in the project's list of the `[[shader]]`s that match the file.
    tables: list[int]


class Order(TypedDict):
    subjects: list[Subject]
    #: The text of the open files.
    overlay: dict[str, str]


def _errors_of(driver: Driver, subject: Subject, overlay: Mapping[str, str]) -> list[Packed]:
    """Of the variants that the project builds; of all, if it does not build the file."""
    unit = driver.load(subject["path"], subject["include"], overlay=overlay)
    options, is_built = subject["options"], False
    found: list[Packed] = []
    if subject["project"] and subject["tables"] and ANY_TYPE not in options.values():
        project = read_project(subject["project"])
        for table in [each for number, each in enumerate(project.shaders) if number in subject["tables"]]:
            try:
                by_variant = list(_built(driver, unit, project, table))
            except ProjectError as error:
                return [causes.pack(error.diagnostic())]
            is_built |= bool(by_variant)
            found += _with_causes(by_variant)
    return found if is_built else list(map(causes.pack, _of_all(driver, unit, options)))


def _of_all(driver: Driver, unit: Unit, shown: Mapping[str, str]) -> list[Diagnostic]:
    """An option whose values cannot be listed stays as it is shown."""
    space = option_space(driver, unit, ())
    fixed = {name: text for name, text in shown.items() if name not in space or text == ANY_TYPE}
    found = without_stand_ins(driver.check_all_variants(unit, fixed), fixed)
    # That a proof would take too long is no fault of the shader.
    return [each for each in found if each.severity == "error" and not each.message.startswith("proving this")]


def _built(
    driver: Driver, unit: Unit, project: Project, table: ShaderTable
) -> Iterator[tuple[dict[str, str], list[Diagnostic]]]:
    choices.check_choices(project, table)
    if table.variants_from:
        listed = [*table.recipe.listed, *read_variants(project, table, table.variants_from)[1]]
        table = table._replace(recipe=table.recipe._replace(listed=listed))
    known = _options_of(driver, project, table) if table.recipe.where else []
    planner = Planner(driver, project, table, unit, known)
    task = planner.task(Request(project.document.path, None, {}, debug=False, cache=False, jobs=1))
    if planner.errors:
        yield {}, planner.errors
    for variant in task.variants:
        options = task.fixed | variant
        yield variant, [each for held in set(task.settings.values()) for each in driver.check(unit, options, held)]


def _options_of(driver: Driver, project: Project, table: ShaderTable) -> list[str]:
    """`where` may name the options of any file that the `source` matches."""
    return [name for path in project.sources(table) for name in declared_options(driver.load(path, table.include).root)]


def _with_causes(by_variant: list[tuple[dict[str, str], list[Diagnostic]]]) -> Iterator[Packed]:
    errors = [[causes.pack(each) for each in found if each.severity == "error"] for _, found in by_variant]
    for (severity, code, message, *rest), words in causes.by_cause([variant for variant, _ in by_variant], errors):
        yield (severity, code, f"{message}, in {words}" if words else message, *rest)


@limits.on_deep_stack
def main() -> None:
    gc.set_threshold(200_000)
    order: Order = json.load(sys.stdin.buffer)
    driver = Driver()
    for subject in order["subjects"]:
        errors: list[Packed] = []
        # What keeps a file from being read or planned is reported for the variant that is shown.
        with suppress(OSError, CompileError):
            errors = _errors_of(driver, subject, order["overlay"])
        print(json.dumps([subject["path"], errors]), flush=True)


if __name__ == "__main__":
    main()
