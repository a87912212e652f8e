"""`shc reflect`."""

from __future__ import annotations

import json
import os
import sys
from argparse import ArgumentParser, Namespace

from shaderlang.cli import DONE, UsageError, common, device_flags
from shaderlang.cli.named_files import write_outputs
from shaderlang.compiler import Driver
from shaderlang.diagnostics import CompileError
from shaderlang.link.program import Program
from shaderlang.reflect.languages import LANGUAGES
from shaderlang.targets import PROFILE_TARGETS, TARGETS, Settings


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a shader or a module; `-` is standard input")
    common.add_option_flags(parser)
    help = "add the names, slots and needs of this target; may be repeated (default: that of the profile, if any)"
    parser.add_argument("-t", "--target", dest="targets", action="append", choices=TARGETS, metavar="TARGET", help=help)
    device_flags.add_flags(parser)
    parser.add_argument("--format", choices=["json", *LANGUAGES], default="json", help="(default: %(default)s)")
    help = "the file to write (default: standard output)"
    parser.add_argument("-o", dest="output", default=common.STANDARD_STREAM, metavar="FILE", help=help)
    common.add_diagnostic_flags(parser)


def run(arguments: Namespace) -> int:
    driver, settings = Driver(), device_flags.settings(arguments)
    [(unit, options)] = common.load_units(driver, [arguments.file], arguments)
    analysis = driver.analyse(unit, options)
    diagnostics, program, text = analysis.diagnostics, analysis.program, ""
    try:
        text = _reflection(driver, program, arguments.targets, settings) if program else ""
    except CompileError as error:
        diagnostics = [*diagnostics, *error.diagnostics]
    if (status := common.report(diagnostics, arguments)) or not program:
        return status

    if arguments.format != "json":
        from shaderlang.reflect.bindings import Shader, Variant, generate  # Only host code pays for attrs.

        name = os.path.splitext(os.path.basename(program.source.name))[0].strip("<>")
        variant = Variant({}, json.loads(text))
        text = generate(arguments.format, name, [Shader(name, [variant])])

    if arguments.output == common.STANDARD_STREAM:
        sys.stdout.buffer.write(text.encode())
        return DONE
    if os.path.realpath(arguments.output) in map(os.path.realpath, unit.paths):
        raise UsageError(f"the output `{arguments.output}` would overwrite a source file")
    write_outputs({arguments.output: text.encode()})
    return DONE


def _reflection(driver: Driver, program: Program, given: list[str] | None, settings: Settings) -> str:
    """Raises `CompileError` for what a target or the profile refuses."""
    implied = [PROFILE_TARGETS.get(settings.profile or "", "spv")] if settings.holds else []
    targets = list(dict.fromkeys(given or implied))
    for target in targets:
        for entry in program.entry_points:
            driver.emit(program, [entry], target, settings)
    return driver.reflection_text(program, program.entry_points, targets, settings)
