"""`shc import`."""

from __future__ import annotations

import os
import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import TYPE_CHECKING

from shaderlang.cli import UsageError, common
from shaderlang.cli.named_files import write_outputs
from shaderlang.diagnostics.wording import count, quoted
from shaderlang.glsl.problems import error
from shaderlang.source import Source

if TYPE_CHECKING:
    from shaderlang.glsl.importer import Result

_NAME = r"[A-Za-z_][A-Za-z0-9_]*"
_VALUE = r"-?\d{1,9}(?:\.\d+)?|true|false"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a GLSL file, or a folder with all below it")
    parser.add_argument("-o", dest="output", default=os.curdir, metavar="DIR", help="the folder to write to")
    help = "look for `#include`s in this folder too"
    parser.add_argument("-I", dest="include", action="append", default=[], metavar="DIR", help=help)
    help = "define a macro for good, so that it is no option"
    parser.add_argument("-D", dest="defines", action="append", default=[], metavar="NAME[=VALUE]", help=help)
    parser.add_argument("--stage", help="the stage of files whose names tell none: vert, frag, comp...")
    help = "make a macro an option, and give the values that it may have"
    parser.add_argument("--option", dest="options", action="append", default=[], metavar="NAME[=V1,V2...]", help=help)
    parser.add_argument("--force", action="store_true", help="replace existing files that differ")
    common.add_diagnostic_flags(parser)


def run(arguments: Namespace) -> int:
    from shaderlang.glsl.importer import Importer
    from shaderlang.glsl.stages import STAGE_WORDS, STAGES

    if arguments.stage is not None and arguments.stage not in STAGE_WORDS:
        raise UsageError(f"`--stage` is {quoted(STAGES, 'or', most=len(STAGES))}, not `{arguments.stage}`")
    defines = dict(_split("-D", each, rf"({_NAME}(?:\([\w, ]*\))?)(?:=(.*))?") for each in arguments.defines)
    listed = [
        _split("--option", each, rf"({_NAME})(?:=((?:{_VALUE})(?:,(?:{_VALUE}))*))?") for each in arguments.options
    ]
    options = {name: values.split(",") if values else [] for name, values in listed}
    if both := sorted(options.keys() & defines.keys()):
        raise UsageError(f"`-D` settles `{both[0]}`, so `--option` cannot keep it")
    try:
        importer = Importer(arguments.include, defines, arguments.stage, options, _show_progress)
    except ValueError as mistake:
        raise UsageError(str(mistake)) from None
    try:
        results = importer.run(arguments.paths)
    except OSError as failure:
        raise UsageError(f"cannot read `{failure.filename}`: {failure.strerror}") from None
    finally:
        _show_progress("", 0, 0)
    if not results:
        raise UsageError("there is no GLSL file with a stage and a `main` here; `--stage` gives one to `.glsl` files")

    for result in results:
        if arguments.warnings_are_errors and result.diagnostics:
            result.files = {}
        if not arguments.force:
            _refuse_to_replace(result, arguments.output)
    texts = {path: text for result in results for path, text in result.files.items()}
    write_outputs(
        {
            os.path.join(arguments.output, path): text.encode()
            for path, text in texts.items()
            if _differs(arguments.output, path, text) is not False
        }
    )
    status = common.report([each for result in results for each in result.diagnostics], arguments)
    if arguments.diagnostics != "json":
        print(_summary(results, len(texts)), file=sys.stderr)
    return status


def _split(flag: str, text: str, form: str) -> tuple[str, str]:
    if not (match := re.fullmatch(form, text)):
        value = "a text" if flag == "-D" else "numbers between commas"
        raise UsageError(f"`{flag} {text}` must be a name, or a name with `=` and {value}")
    return match[1], match[2] or ""


def _differs(folder: str, path: str, text: str) -> bool | None:
    """`None` if there is no such file. Line ends do not count, since version control may have changed them."""
    target = os.path.join(folder, path)
    if not os.path.isfile(target):
        return None
    with open(target, "rb") as stream:
        return Source(target, stream.read()).text != text


def _refuse_to_replace(result: Result, folder: str) -> None:
    for path in [path for path, text in result.files.items() if _differs(folder, path, text)]:
        assert result.at
        message = (
            f"`{os.path.normpath(os.path.join(folder, path))}` exists, and differs from what this file would make it"
        )
        result.diagnostics.append(error("output-conflict", message, result.at, help="`--force` replaces it"))
        result.files = {}


def _show_progress(step: str, done: int, total: int) -> None:
    if sys.stderr.isatty():
        print(f"\r{f'{step} {done + 1}/{total}' if total else '':<32}\r", end="", file=sys.stderr, flush=True)


def _summary(results: Sequence[Result], files: int) -> str:
    converted = sum(bool(each.files) for each in results)
    failed = f"; {len(results) - converted} failed" if converted < len(results) else ""
    return f"imported {converted} of {count(len(results), 'shader')}, with {count(files - converted, 'module')}{failed}"
