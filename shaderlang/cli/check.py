"""`shc check`."""

from argparse import ArgumentParser, Namespace

from shaderlang.cli import common
from shaderlang.compiler import Driver
from shaderlang.diagnostics import Diagnostic


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a shader or a module; `-` is standard input")
    common.add_option_flags(parser)
    parser.add_argument(
        "--all-variants", action="store_true", help="check every combination of the options that are not set"
    )
    common.add_diagnostic_flags(parser)


def run(arguments: Namespace) -> int:
    driver = Driver()
    units = common.load_units(driver, arguments.files, arguments)
    diagnostics: list[Diagnostic] = []
    for unit, options in units:
        if arguments.all_variants:
            diagnostics += driver.check_all_variants(unit, options)
        else:
            diagnostics += driver.analyse(unit, options).diagnostics
    return common.report(diagnostics, arguments)
