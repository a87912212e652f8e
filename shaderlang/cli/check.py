"""`shc check`."""

from argparse import ArgumentParser, Namespace

from shaderlang.cli import common
from shaderlang.compiler import Driver


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a shader or a module; `-` is standard input")
    common.add_option_flags(parser)
    common.add_diagnostic_flags(parser)


def run(arguments: Namespace) -> int:
    driver = Driver()
    units = common.load_units(driver, arguments.files, arguments)
    return common.report(
        [each for unit, options in units for each in driver.analyse(unit, options).diagnostics], arguments
    )
