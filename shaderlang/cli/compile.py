"""`shc compile`."""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from shaderlang.cli import DONE, UsageError, common
from shaderlang.compiler import Driver, Unit, select
from shaderlang.diagnostics import CompileError, Diagnostic
from shaderlang.files import write_files
from shaderlang.ir.stages import STAGE_SYNONYMS, STAGES
from shaderlang.link.program import Program
from shaderlang.targets import ENVIRONMENTS, TARGETS, Settings

#: A file's default name, and its content.
Output = tuple[str, bytes]


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="a shader; `-` is standard input")
    add("-o", dest="output", metavar="PATH", help="the output file, a folder if it is one or ends in `/`, or `-`")
    add(
        "-t",
        "--target",
        dest="targets",
        action="append",
        choices=TARGETS,
        metavar="TARGET",
        help=f"{', '.join(TARGETS)}; may be repeated (default: spv)",
    )
    common.add_option_flags(parser)
    add("--entry", metavar="NAME", help="compile only the entry points of this name")
    add(
        "--stage",
        choices=[*STAGES, *STAGE_SYNONYMS],
        metavar="STAGE",
        help=f"compile only this stage: {', '.join(STAGES)}",
    )
    add("-g", dest="debug_info", action="store_true", help="add names, lines and source, for debuggers")
    add(
        "--target-env",
        choices=ENVIRONMENTS,
        default=Settings().target_env,
        metavar="ENV",
        help="vulkan1.0 to vulkan1.3 (default: %(default)s)",
    )
    common.add_diagnostic_flags(parser)


def run(arguments: Namespace) -> int:
    driver = Driver()
    units = common.load_units(driver, arguments.files, arguments)
    diagnostics: list[Diagnostic] = []
    outputs: list[Output] = []
    for unit, options in units:
        analysis = driver.analyse(unit, options)
        diagnostics += analysis.diagnostics
        try:
            outputs += _outputs(driver, analysis.program, arguments) if analysis.program else []
        except CompileError as error:
            diagnostics += error.diagnostics
    if status := common.report(diagnostics, arguments):
        return status
    _write(outputs, arguments.output, [unit for unit, _ in units])
    return DONE


def _outputs(driver: Driver, program: Program, arguments: Namespace) -> Iterator[Output]:
    entry_points = select(program, arguments.entry, arguments.stage)
    settings = Settings(arguments.debug_info, arguments.target_env)
    stem = os.path.splitext(program.source.name)[0].strip("<>")
    for target in dict.fromkeys(arguments.targets or ["spv"]):
        code = driver.emit(program, entry_points, target, settings)
        yield f"{stem}.{TARGETS[target].extension}", code.encode() if isinstance(code, str) else code


def _write(outputs: list[Output], destination: str | None, units: list[Unit]) -> None:
    is_folder = destination is None or destination.endswith(("/", os.sep)) or os.path.isdir(destination)
    if not is_folder and len(outputs) > 1:
        raise UsageError(
            f"`-o {destination}` is one file, but there are {len(outputs)} outputs; name a folder, ending in `/`"
        )
    if destination == common.STANDARD_STREAM:
        sys.stdout.buffer.write(outputs[0][1])
        return
    sources = {os.path.realpath(path) for unit in units for path in unit.paths}
    files: dict[str, bytes] = {}
    for name, content in outputs:
        path = os.path.join(destination or "", name) if is_folder else destination or name
        if path in files:
            raise UsageError(f"two outputs would both be `{path}`; compile their files one at a time, with `-o`")
        if os.path.realpath(path) in sources:
            raise UsageError(f"the output `{path}` would overwrite a source file")
        files[path] = content
    try:
        write_files(files)
    except OSError as error:
        raise UsageError(f"cannot write `{error.filename}`: {error.strerror}") from None
