"""`shc reflect`."""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, Namespace

from shaderlang.cli import DONE, UsageError, common
from shaderlang.cli.named_files import write_outputs
from shaderlang.compiler import Driver
from shaderlang.reflect.languages import LANGUAGES
from shaderlang.reflect.model import Reflector


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a shader or a module; `-` is standard input")
    common.add_option_flags(parser)
    parser.add_argument("--format", choices=["json", *LANGUAGES], default="json", help="(default: %(default)s)")
    help = "the file to write (default: standard output)"
    parser.add_argument("-o", dest="output", default=common.STANDARD_STREAM, metavar="FILE", help=help)
    common.add_diagnostic_flags(parser)


def run(arguments: Namespace) -> int:
    driver = Driver()
    [(unit, options)] = common.load_units(driver, [arguments.file], arguments)
    analysis = driver.analyse(unit, options)
    status, program = common.report(analysis.diagnostics, arguments), analysis.program
    if status or not program:
        return status

    if arguments.format == "json":
        text = Reflector().text(program, program.entry_points, {})
    else:
        from shaderlang.reflect.bindings import Shader, Variant, generate  # Only host code pays for attrs.

        name = os.path.splitext(os.path.basename(program.source.name))[0].strip("<>")
        variant = Variant({}, Reflector().data(program, program.entry_points, {}))
        text = generate(arguments.format, name, [Shader(name, [variant])])

    if arguments.output == common.STANDARD_STREAM:
        sys.stdout.buffer.write(text.encode())
        return DONE
    if os.path.realpath(arguments.output) in map(os.path.realpath, unit.paths):
        raise UsageError(f"the output `{arguments.output}` would overwrite a source file")
    write_outputs({arguments.output: text.encode()})
    return DONE
