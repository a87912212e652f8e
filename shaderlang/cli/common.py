"""The flags that commands share, and how they load shaders and print diagnostics."""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, TextIO

from shaderlang import limits
from shaderlang.cli import DONE, SHADER_ERRORS, WRONG_USAGE, UsageError

if TYPE_CHECKING:
    from shaderlang.compiler import Driver, Unit
    from shaderlang.diagnostics import Diagnostic

STANDARD_STREAM = "-"
STANDARD_INPUT_NAME = "<stdin>"


def add_option_flags(parser: ArgumentParser, include: bool = True) -> None:
    help = "set an option; without a value, to true"
    parser.add_argument("-D", dest="options", action="append", default=[], metavar="NAME=VALUE", help=help)
    if include:
        help = "look for imports in this folder too"
        parser.add_argument("-I", dest="include", action="append", default=[], metavar="DIR", help=help)


def add_diagnostic_flags(parser: ArgumentParser) -> None:
    parser.add_argument("--diagnostics", choices=["human", "short", "json"], default="human", help="how to print them")
    parser.add_argument("-Werror", dest="warnings_are_errors", action="store_true", help="treat warnings as errors")


def given_options(arguments: Namespace) -> dict[str, str]:
    options = {}
    for definition in arguments.options:
        name, equals, value = definition.partition("=")
        if not name.strip():
            raise UsageError(f"`-D {definition}` names no option")
        options[name.strip()] = value if equals else "true"
    return options


def load_units(driver: Driver, paths: Iterable[str], arguments: Namespace) -> list[tuple[Unit, dict[str, str]]]:
    """The files of the command line, each with its options. One that another file declares is not unknown."""
    from shaderlang.modules.index import declared_options

    units = [_load(driver, path, arguments.include) for path in dict.fromkeys(paths)]
    options = given_options(arguments)
    if len(units) == 1 or not options:
        return [(unit, options) for unit in units]
    declared = [declared_options(unit.root) for unit in units]
    unknown = {name for name in options if not any(name in each for each in declared)}
    return [
        (unit, {name: value for name, value in options.items() if name in own or name in unknown})
        for unit, own in zip(units, declared)
    ]


def _load(driver: Driver, path: str, include: list[str]) -> Unit:
    from shaderlang.project.discovery import include_folders

    if path == STANDARD_STREAM:
        content = sys.stdin.buffer.read(limits.SOURCE_BYTES + 1)
        return driver.load(STANDARD_INPUT_NAME, [*include, *include_folders(os.curdir)], content)
    try:
        return driver.load(path, [*include, *include_folders(*os.path.split(path))])
    except OSError as error:
        raise UsageError(f"cannot read `{error.filename or path}`: {error.strerror}") from None


def uses_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def report(diagnostics: Iterable[Diagnostic], arguments: Namespace) -> int:
    """Print diagnostics as the flags ask, on standard error, and give the exit status that they call for."""
    found = list(diagnostics)
    if not found:
        return DONE
    if getattr(arguments, "warnings_are_errors", False):
        note = "`-Werror` makes this warning an error"
        found = [
            each.replace(severity="error", notes=(*each.notes, note)) if each.severity == "warning" else each
            for each in found
        ]
    for line in dict.fromkeys(_lines(found, getattr(arguments, "diagnostics", "human"))):
        print(line, file=sys.stderr)
    if any(each.code == "unreadable-file" for each in found):
        return WRONG_USAGE
    return SHADER_ERRORS if any(each.severity == "error" for each in found) else DONE


def _lines(diagnostics: list[Diagnostic], form: str) -> Iterator[str]:
    from shaderlang.diagnostics import render
    from shaderlang.diagnostics.wording import count

    paint = render.coloured if uses_colour(sys.stderr) else render.plain
    if form == "json":
        import json

        yield from (json.dumps(render.as_data(each)) for each in diagnostics)
    elif form == "short":
        yield from (render.short(each, paint) for each in diagnostics)
    else:
        texts = {f"{render.human(each, paint)}\n": each for each in diagnostics}
        yield from texts
        if errors := [each for each in texts.values() if each.severity == "error"]:
            yield f"{count(len(errors), 'error')}; for more, try `shc explain {errors[0].code}`"
