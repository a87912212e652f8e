"""`shc check`."""

from argparse import ArgumentParser, Namespace

from shaderlang.cli import WRONG_USAGE, UsageError, common, device_flags
from shaderlang.cli.named_files import is_project, named_sources
from shaderlang.compiler import Driver
from shaderlang.diagnostics import CompileError, Diagnostic


def configure(parser: ArgumentParser) -> None:
    help = "a file; a folder, for all below it; a `shc.toml`, for all that it builds; `-` is standard input"
    parser.add_argument("files", nargs="+", metavar="PATH", help=help)
    common.add_option_flags(parser)
    parser.add_argument(
        "--all-variants", action="store_true", help="check every combination of the options that are not set"
    )
    device_flags.add_flags(parser)
    common.add_diagnostic_flags(parser)


def run(arguments: Namespace) -> int:
    paths = []
    for path in arguments.files:
        if not is_project(path):
            paths += (sources := named_sources([path], follows_links=True))
            if not sources:
                raise UsageError(f"there is no shader in `{path}` or below it")
    driver, settings = Driver(), device_flags.settings(arguments)
    check = driver.check_all_variants if arguments.all_variants else driver.check
    diagnostics: list[Diagnostic] = []
    for unit, options in common.load_units(driver, paths, arguments):
        found = check(unit, options, settings)
        if any(each.code == "invalid-option" for each in found):
            from shaderlang.stand_ins import library_options, without_stand_ins

            if stand_ins := library_options(driver, unit, options):
                found = without_stand_ins(check(unit, options | stand_ins, settings), stand_ins)
        diagnostics += found
    statuses = [_check_project(path, arguments) for path in dict.fromkeys(filter(is_project, arguments.files))]
    return max([common.report(diagnostics, arguments), *statuses])


def _check_project(path: str, arguments: Namespace) -> int:
    from shaderlang.cli import projects
    from shaderlang.option_text import option_texts
    from shaderlang.project.choices import settings_for, targets_of
    from shaderlang.project.config import read_project
    from shaderlang.project.mistakes import ProjectError
    from shaderlang.project.shaders import diagnostics_of

    options = common.given_options(arguments)
    try:
        project = read_project(path, projects.given_settings(arguments))
        results = projects.compile_project(project, options, arguments.include)
    except ProjectError as error:
        common.report([error.diagnostic()], arguments)
        return WRONG_USAGE
    except CompileError as error:
        return common.report(error.diagnostics, arguments)
    diagnostics = diagnostics_of(project, results)
    driver = Driver()
    for shader, compiled in results.items() if arguments.all_variants else ():
        if not compiled.has_errors():
            recipe = shader.table.recipe
            fixed = {
                name: text
                for name, text in (option_texts(recipe.options) | options).items()
                if name in compiled.declared
            }
            unit = driver.load(shader.path, shader.table.include)
            for target in targets_of(recipe):
                diagnostics += driver.check_all_variants(unit, fixed, settings_for(recipe, target, False))
    return projects.report(diagnostics, arguments)
