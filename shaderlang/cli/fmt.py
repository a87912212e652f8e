"""`shc fmt`."""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, Namespace

from shaderlang import limits
from shaderlang.cli import DONE, SHADER_ERRORS, UsageError, common
from shaderlang.cli.named_files import named_sources, write_outputs
from shaderlang.diagnostics import CompileError, Diagnostic
from shaderlang.diagnostics.render import printable
from shaderlang.files import read_file
from shaderlang.syntax.format import format_file

_STANDARD_INPUT = "<stdin>"


def configure(parser: ArgumentParser) -> None:
    help = "a file, or a folder with all below it; `-` formats standard input to standard output"
    parser.add_argument("paths", nargs="+", metavar="PATH", help=help)
    parser.add_argument("--check", action="store_true", help="change nothing; list the files that would change")


def run(arguments: Namespace) -> int:
    if common.STANDARD_STREAM in arguments.paths and len(arguments.paths) > 1:
        raise UsageError("`-` cannot be given together with other paths")
    is_filter = arguments.paths == [common.STANDARD_STREAM]
    contents = (
        {_STANDARD_INPUT: sys.stdin.buffer.read(limits.SOURCE_BYTES + 1)} if is_filter else _read(arguments.paths)
    )
    diagnostics: list[Diagnostic] = []
    formatted: dict[str, bytes] = {}
    for path, content in contents.items():
        try:
            formatted[path] = format_file(path, content)
        except CompileError as error:
            diagnostics += error.diagnostics
    changed = {path: content for path, content in formatted.items() if content != contents[path]}

    status = common.report(diagnostics, arguments)
    if arguments.check:
        for path in changed:
            print(f"{printable(path)}: not formatted")
        return status or (SHADER_ERRORS if changed else DONE)
    if is_filter:
        sys.stdout.buffer.write(formatted.get(_STANDARD_INPUT, b""))
    else:
        _write(changed)
    return status


def _read(paths: list[str]) -> dict[str, bytes]:
    try:
        return {file: read_file(file) for file in named_sources(paths)}
    except OSError as error:
        raise UsageError(f"cannot read `{error.filename}`: {error.strerror}") from None


def _write(contents: dict[str, bytes]) -> None:
    # Moving a new file into place would get round the protection, which version control uses for files not checked out.
    for path in contents:
        if not os.stat(path).st_mode & 0o222:
            raise UsageError(f"cannot write `{path}`: it is read-only")
    write_outputs(contents)
