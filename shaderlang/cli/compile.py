"""`shc compile`."""

from __future__ import annotations

import os
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from shaderlang.cli import DONE, UsageError, common, device_flags
from shaderlang.cli.named_files import write_outputs
from shaderlang.compiler import Driver, glsl_version_problem, select
from shaderlang.diagnostics import CompileError, Diagnostic
from shaderlang.ir.stages import STAGE_WORDS, STAGES
from shaderlang.link.program import Program
from shaderlang.modules.loading import Load
from shaderlang.targets import ENVIRONMENTS, PROFILE_TARGETS, TARGETS, Settings


class Output:
    def __init__(self, name: str, content: bytes, is_reflection: bool = False) -> None:
        #: What it is called in a folder.
        self.name = name
        self.content = content
        self.is_reflection = is_reflection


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
        help=f"{', '.join(TARGETS)}; may be repeated (default: that of the profile, or spv)",
    )
    common.add_option_flags(parser)
    add("--entry", metavar="NAME", help="compile only the entry points of this name")
    add(
        "--stage",
        choices=STAGE_WORDS,
        metavar="STAGE",
        help=f"compile only this stage: {', '.join(STAGES)}",
    )
    add("-g", dest="debug_info", action="store_true", help="add names, lines and source, for debuggers")
    add(
        "--target-env",
        choices=ENVIRONMENTS,
        metavar="ENV",
        help="vulkan1.0 to vulkan1.3 (default: vulkan1.1, or vulkan1.2 for meshes and rays)",
    )
    add("--glsl-version", type=int, metavar="N", help="330 to 460 (default: 450), or for glsl-es 300 to 320")
    device_flags.add_flags(parser)
    add("--flip-y", action="store_true", help="negate the y of positions")
    add("--depth-range", choices=["gl"], help="turn depths of 0..1 into -1..1")
    add("--origin", choices=["bottom-left"], help="draw into an OpenGL window or a WebGL canvas, in GLSL")
    add("--link", action="store_true", help="refuse stages that do not match, and drop outputs that nothing reads")
    add("--reflect", action="store_true", help="write the reflection beside the output, as JSON")
    add("--depfile", metavar="FILE", help="write the files that were read, for Make and Ninja")
    add("--dump-ir", action="store_true", help="print the typed tree after each pass, on standard error")
    common.add_diagnostic_flags(parser)


def run(arguments: Namespace) -> int:
    if arguments.output == common.STANDARD_STREAM and (arguments.reflect or arguments.depfile):
        raise UsageError("`--reflect` and `--depfile` need an output file, not `-o -`")
    targets = list(dict.fromkeys(arguments.targets or [PROFILE_TARGETS.get(arguments.profile, "spv")]))
    settings = _settings(arguments)
    if problem := glsl_version_problem(targets, arguments.glsl_version):
        raise UsageError(f"`--glsl-version` {problem}")
    started_ns = time.time_ns()
    observers = []
    if arguments.dump_ir:
        from shaderlang.passes.observers import Dumper

        observers.append(Dumper(sys.stderr.write))
    driver = Driver(observers=observers)
    units = common.load_units(driver, arguments.files, arguments)
    diagnostics: list[Diagnostic] = []
    outputs: list[Output] = []
    for unit, options in units:
        analysis = driver.analyse(unit, options, arguments.link)
        diagnostics += analysis.diagnostics
        try:
            outputs += _outputs(driver, analysis.program, targets, settings, arguments) if analysis.program else []
        except CompileError as error:
            diagnostics += error.diagnostics
    if status := common.report(diagnostics, arguments):
        return status
    sources = [path for unit, _ in units for path in unit.paths if path != common.STANDARD_INPUT_NAME]
    _write(outputs, arguments, sources)
    if arguments.depfile:
        from shaderlang.project.depfile import date_outputs

        loads = [unit.load for unit, _ in units]
        date_outputs(_paths(outputs, arguments.output), sources, started_ns, lambda: all(map(Load.is_current, loads)))
    return DONE


def _settings(arguments: Namespace) -> Settings:
    return device_flags.settings(arguments)._replace(
        debug=arguments.debug_info,
        target_env=arguments.target_env,
        glsl_version=arguments.glsl_version,
        flip_y=arguments.flip_y,
        depth_range=arguments.depth_range,
        origin=arguments.origin,
    )


def _outputs(
    driver: Driver, program: Program, targets: list[str], settings: Settings, arguments: Namespace
) -> Iterator[Output]:
    entry_points = select(program, arguments.entry, arguments.stage)
    stem = os.path.splitext(program.source.name)[0].strip("<>")
    for name in targets:
        target = TARGETS[name]
        for group in [[entry] for entry in entry_points] if target.is_per_entry else [entry_points]:
            code = driver.emit(program, group, name, settings)
            yield Output(target.file_name(stem, group[0]), code.encode() if isinstance(code, str) else code)
    if arguments.reflect:
        yield Output(f"{stem}.json", driver.reflection_text(program, entry_points, targets, settings).encode(), True)


def _paths(outputs: list[Output], destination: str | None) -> list[str]:
    if destination is None or destination.endswith(("/", os.sep)) or os.path.isdir(destination):
        return [os.path.join(destination or "", output.name) for output in outputs]
    if (codes := sum(not output.is_reflection for output in outputs)) > 1:
        advice = "name a folder, ending in `/`, or choose one with `--entry`"
        raise UsageError(f"`-o {destination}` is one file, but there are {codes} outputs; {advice}")
    return [f"{os.path.splitext(destination)[0]}.json" if output.is_reflection else destination for output in outputs]


def _write(outputs: list[Output], arguments: Namespace, sources: list[str]) -> None:
    paths = _paths(outputs, arguments.output)
    if arguments.output == common.STANDARD_STREAM:
        sys.stdout.buffer.write(outputs[0].content)
        return
    files = [(path, output.content) for path, output in zip(paths, outputs)]
    if arguments.depfile:
        from shaderlang.project.depfile import depfile

        files.append((arguments.depfile, depfile(paths, list(dict.fromkeys(sources)))))
    taken = dict.fromkeys(map(os.path.realpath, sources), "overwrite a source file")
    for path, _ in files:
        if clash := taken.get(os.path.realpath(path)):
            raise UsageError(f"the output `{path}` would {clash}")
        taken[os.path.realpath(path)] = "be written twice; compile one file at a time, with `-o`"
    write_outputs(dict(files))
