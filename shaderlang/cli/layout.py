"""`shc layout`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from shaderlang.cli import DONE, common
from shaderlang.compiler import Driver
from shaderlang.reflect.model import Reflector
from shaderlang.reflect.tables import draw


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a shader or a module; `-` is standard input")
    common.add_option_flags(parser)
    common.add_diagnostic_flags(parser)


def run(arguments: Namespace) -> int:
    driver = Driver()
    [(unit, options)] = common.load_units(driver, [arguments.file], arguments)
    analysis = driver.analyse(unit, options)
    status, program = common.report(analysis.diagnostics, arguments), analysis.program
    if status or not program:
        return status
    print(draw(Reflector().data(program, program.entry_points, {})))
    return DONE
