"""`shc stats`."""

from __future__ import annotations

import json
import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence

from shaderlang.cli import WRONG_USAGE, UsageError, common, device_flags, projects
from shaderlang.cli.named_files import is_project
from shaderlang.diagnostics import CompileError, has_errors
from shaderlang.diagnostics.render import printable
from shaderlang.diagnostics.wording import count
from shaderlang.option_text import option_text
from shaderlang.project.config import Project, make_project, read_project
from shaderlang.project.discovery import PROJECT_FILE, include_folders
from shaderlang.project.manifest import FORMAT, Json
from shaderlang.project.mistakes import Document, ProjectError
from shaderlang.project.shaders import diagnostics_of
from shaderlang.project.statistics import COUNTS, statistics, without_budgets


def configure(parser: ArgumentParser) -> None:
    help = f"a `{PROJECT_FILE}` or its folder (default: the nearest one), or a shader, for all its variants"
    parser.add_argument("path", nargs="?", metavar="PATH", help=help)
    common.add_option_flags(parser)
    parser.add_argument("--format", choices=["text", "json"], default="text", help="(default: %(default)s)")
    device_flags.add_flags(parser)
    common.add_diagnostic_flags(parser)


def run(arguments: Namespace) -> int:
    path = arguments.path or projects.nearest_project_file()
    path = os.path.join(path, PROJECT_FILE) if os.path.isdir(path) else path
    try:
        project = (
            read_project(path, projects.given_settings(arguments)) if is_project(path) else _alone(path, arguments)
        )
        options = common.given_options(arguments)
        results = projects.compile_project(without_budgets(project), options, arguments.include, measures=True)
    except ProjectError as error:
        if error.filename == path and not is_project(path):
            raise UsageError(f"{error.message}; set some options with `-D`, or list variants in a project") from None
        common.report([error.diagnostic()], arguments)
        return WRONG_USAGE
    except CompileError as error:
        return common.report(error.diagnostics, arguments)
    diagnostics = diagnostics_of(project, results)
    status = projects.report(diagnostics, arguments)
    if not has_errors(diagnostics):
        shaders = [statistics(shader, compiled) for shader, compiled in results.items()]
        if arguments.format == "json":
            print(json.dumps({"format": FORMAT, "shaders": shaders}))
        else:
            print("\n\n".join("\n".join(map(printable, _lines(shader))) for shader in shaders))
    return status


def _alone(path: str, arguments: Namespace) -> Project:
    """The project that builds all variants of one file."""
    os.stat(path)
    table = {"source": path, "variants": "all", "include": include_folders(*os.path.split(path))}
    return make_project(Document(path, ""), {"shader": [table]}, os.curdir, projects.given_settings(arguments))


def _lines(shader: Json) -> Iterator[str]:
    totals = [count(shader["variants"], "variant"), count(shader["outputs"], "distinct output")]
    yield f"{shader['source']}: {', '.join(totals)}, {shader['bytes']:,} bytes"
    rows = [["entry point", *COUNTS, "discard"]]
    for entry in shader["entry_points"]:
        ranges = [_range(*entry[key]) for key in COUNTS]
        rows.append([f"{entry['name']} ({entry['stage']})", *ranges, "yes" if entry["discard"] else "no"])
    for option in shader["options"]:
        for cost in () if option["changes_nothing"] else option["costs"]:
            differences = ["?" if cost[key] is None else f"{cost[key]:+g}" for key in COUNTS]
            rows.append([f"{option['name']}={option_text(cost['value'])}", *differences, ""])
    yield from _table(rows)
    for option in shader["options"]:
        if option["changes_nothing"]:
            yield f"  `{option['name']}` changes nothing"
    for each in shader["uniform_products"]:
        place, text = f"{each['path']}:{each['line']}:{each['column']}", " ".join(each["text"].split())
        yield f"  {place}: the matrix product `{text}` reads only uniforms; the host could compute it once"


def _range(least: int | None, most: int | None) -> str:
    return "?" if least is None else f"{least:,}" if least == most else f"{least:,} to {most:,}"


def _table(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    first, *widths = [max(map(len, column)) for column in zip(*rows)]
    for name, *cells in rows:
        yield "  ".join(["", name.ljust(first), *map(str.rjust, cells, widths)]).rstrip()
