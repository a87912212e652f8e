"""`shc build`."""

from __future__ import annotations

import json
import os
import sys
import time
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import ExitStack

from shaderlang.cli import DONE, WRONG_USAGE, UsageError, common, complain, device_flags, needing_extra
from shaderlang.cli.projects import given_settings, nearest_project_file, report
from shaderlang.project import builder as builder_module
from shaderlang.project.builder import Build, Builder
from shaderlang.project.discovery import PROJECT_FILE
from shaderlang.project.manifest import FORMAT, MANIFEST, OutputFiles
from shaderlang.project.mistakes import ProjectError
from shaderlang.project.request import CACHE_VARIABLE, Request


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("project", nargs="?", metavar=PROJECT_FILE, help="the project, or its folder (default: the nearest one)")
    add("-o", dest="output", metavar="DIR", help="the output folder, in place of the project's `out`")
    common.add_option_flags(parser, include=False)
    add("-g", dest="debug_info", action="store_true", help="add names, lines and source, for debuggers")
    add("-j", dest="jobs", type=_positive, metavar="N", help="how many processes compile (default: one a core)")
    add("--no-cache", dest="cache", action="store_false", help="neither read nor write the cache")
    help = f"a cache that other checkouts and machines share (default: ${CACHE_VARIABLE}, or the output folder's own)"
    add("--cache-dir", metavar="DIR", help=help)
    add("--keep-going", action="store_true", help="publish what compiles, and keep the last good outputs of the rest")
    add("--watch", action="store_true", help="build again whenever a file changes")
    add("--scheduler", metavar="ADDRESS", help="compile on the workers of this Dask scheduler")
    add("--depfile", metavar="FILE", help="write what the manifest depends on, for Make or Ninja")
    add("--cmake-dir", action="store_true", help="print the folder of the CMake package, and build nothing")
    device_flags.add_flags(parser)
    common.add_diagnostic_flags(parser)


def _positive(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 7 and int(text)):
        raise ArgumentTypeError(f"`{text}` is not a number from 1 up")
    return int(text)


def run(arguments: Namespace) -> int:
    if arguments.cmake_dir:
        print(os.path.join(os.path.dirname(os.path.abspath(builder_module.__file__)), "cmake"))
        return DONE
    bar = _ProgressBar()
    request = Request(
        arguments.project or nearest_project_file(),
        arguments.output,
        common.given_options(arguments),
        arguments.debug_info,
        arguments.cache,
        arguments.jobs,
        progress=bar.show if common.uses_colour(sys.stderr) and arguments.diagnostics != "json" else None,
        warnings_are_errors=arguments.warnings_are_errors,
        keep_going=arguments.keep_going,
        cache_dir=arguments.cache_dir,
        settings=given_settings(arguments),
    )
    with ExitStack() as stack:
        if arguments.scheduler:
            with needing_extra("cluster"):
                from shaderlang.project.cluster import connected
            cluster = stack.enter_context(connected(arguments.scheduler))
            request = request._replace(executor=cluster, jobs=request.jobs or cluster.worker_count() or None)
        builder = Builder(request)
        if arguments.watch:
            return _watch(builder, bar, arguments)
        started = time.perf_counter()
        status, made = _build(builder, bar, arguments)
        _summarise(made, builder.failed, time.perf_counter() - started, {}, arguments)
        return status


def _watch(builder: Builder, bar: _ProgressBar, arguments: Namespace) -> int:
    from shaderlang.project.changes import changes

    with needing_extra("watch"):
        from shaderlang.project.watch import turns
    os.stat(builder.request.path)  # A misspelt name would otherwise be waited for.
    published = OutputFiles()
    for _ in turns(builder):
        started = time.perf_counter()
        _, made = _build(builder, bar, arguments)
        earlier, published = published, builder.outputs if made else published
        details = changes(earlier, published) if arguments.diagnostics == "json" else {}
        _summarise(made, builder.failed, time.perf_counter() - started, details, arguments)
    return DONE


def _build(builder: Builder, bar: _ProgressBar, arguments: Namespace) -> tuple[int, Build | None]:
    """Run the builder and print what is wrong. Gives the exit status, and the build unless it failed."""
    started_ns = time.time_ns()
    try:
        try:
            made = builder.run()
        finally:
            bar.clear()
        if arguments.depfile:
            _write_depfile(builder, made, arguments.depfile, started_ns)
    except ProjectError as error:
        report([error.diagnostic()], arguments)
        return WRONG_USAGE, None
    except OSError as error:
        return complain(
            f"`{error.filename}`: {error.strerror}" if error.filename else error.strerror or str(error)
        ), None
    except Exception as error:
        from shaderlang.diagnostics import CompileError

        if isinstance(error, CompileError):
            return report(error.diagnostics, arguments), None
        if not arguments.watch or isinstance(error, UsageError):
            raise
        # The next edit may well get past it.
        builder.forget()
        return complain(f"a fault of the compiler ({type(error).__name__}); please report it"), None
    return report(made.warnings, arguments), made


def _write_depfile(builder: Builder, made: Build, path: str, started_ns: int) -> None:
    from shaderlang.files import write_files
    from shaderlang.project.depfile import date_outputs, depfile

    manifest = os.path.normpath(os.path.join(made.out, MANIFEST))
    if os.path.realpath(path) in map(os.path.realpath, [manifest, *made.dependencies]):
        raise UsageError(f"the depfile `{path}` would overwrite a file of the project")
    # A folder's time tells of a new file in it, except where the build itself keeps making files.
    busy = {os.path.realpath(os.curdir), os.path.dirname(os.path.realpath(path))}
    out = os.path.realpath(made.out) + os.sep
    folders = [
        folder
        for folder in builder.folders()
        if (real := os.path.realpath(folder)) not in busy and not (real + os.sep).startswith(out)
    ]
    dependencies = [*made.dependencies, *folders]
    is_written = False
    try:
        write_files({path: depfile([manifest], dependencies)})
        is_written = True
    finally:
        date_outputs(
            [manifest], dependencies, started_ns, lambda: is_written and not builder.failed and builder.is_current()
        )


def _summarise(
    made: Build | None, failed: list[str], seconds: float, details: dict[str, object], arguments: Namespace
) -> None:
    if arguments.diagnostics == "json":
        line: dict[str, object] = {"format": FORMAT, "ok": bool(made) and not failed, "seconds": round(seconds, 3)}
        line |= {key: getattr(made, key) if made else 0 for key in ("variants", "outputs", "cache_hits")}
        line |= {"changed": made.written if made else [], "removed": made.removed if made else []}
        line |= {"failed": failed} if arguments.keep_going else {}
        print(json.dumps(line | details), flush=True)
    elif made:
        counts = {"variant": made.variants, "distinct output": made.outputs, "cache hit": made.cache_hits}
        phrases = [f"{number:,} {noun}{'s' * (number != 1)}" for noun, number in counts.items()]
        print(f"{', '.join(phrases)} in {seconds:.2f} s" + f"; {len(failed):,} failed" * bool(failed), flush=True)
    elif arguments.watch:
        print("the build failed, and the earlier outputs stay; waiting for a change", flush=True)


class _ProgressBar:
    WIDTH = 30
    SECONDS_BETWEEN_FRAMES = 0.05

    def __init__(self) -> None:
        self._shown_at: float | None = None

    def show(self, done: int, total: int) -> None:
        now = time.monotonic()
        if total and (self._shown_at is None or now - self._shown_at > self.SECONDS_BETWEEN_FRAMES):
            self._shown_at = now
            filled = "=" * (self.WIDTH * done // total)
            print(f"\r[{filled:<{self.WIDTH}}] {done:,}/{total:,} variants", end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._shown_at is not None:
            self._shown_at = None
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
