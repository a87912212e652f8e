"""`shc test`."""

from __future__ import annotations

import os
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from shaderlang.cli import DONE, SHADER_ERRORS, UsageError, common, needing_extra
from shaderlang.cli.named_files import named_sources
from shaderlang.compiler import Driver
from shaderlang.diagnostics import CompileError, Diagnostic, render
from shaderlang.diagnostics.wording import count
from shaderlang.gpu import GpuError
from shaderlang.ir.tree import Signature
from shaderlang.link.program import Program
from shaderlang.testing.on_cpu import run_test
from shaderlang.testing.outcome import Outcome
from shaderlang.testing.selection import matches

Runner = Callable[[Program, Sequence[Signature]], Iterable[Outcome]]

_WIDTH = 80
_GREEN, _RED = "32", "1;31"


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="a shader, a module, or a folder to search for them")
    common.add_option_flags(parser)
    help = "run only the tests whose file and name contain this; takes `and`, `or` and `not`"
    add("-k", dest="pattern", default="", metavar="PATTERN", help=help)
    add("--gpu", action="store_true", help="run the tests on a GPU")


def run(arguments: Namespace) -> int:
    try:
        return _run(arguments)
    except GpuError as error:
        raise UsageError(str(error)) from None


def _run(arguments: Namespace) -> int:
    started = time.perf_counter()
    try:
        matches(arguments.pattern, "")
    except ValueError as error:
        raise UsageError(f"in `-k {arguments.pattern}`, {error}") from None
    driver = Driver()
    units = common.load_units(driver, named_sources(arguments.files), arguments)
    runner = _on_gpu(driver) if arguments.gpu else _on_cpu

    outcomes: list[Outcome] = []
    diagnostics: list[Diagnostic] = []
    deselected = broken = 0
    for unit, options in units:
        analysis = driver.analyse(unit, options)
        diagnostics += analysis.diagnostics
        if not (program := analysis.program):
            broken += 1
            continue
        tests = [test for test in program.tests if matches(arguments.pattern, _name(test, os.path.basename))]
        deselected += len(program.tests) - len(tests)
        try:
            for outcome in runner(program, tests):
                outcomes.append(outcome)
                _print_outcome(outcome)
        except CompileError as error:
            diagnostics += error.diagnostics
            broken += 1

    status = common.report(diagnostics, arguments)
    if not outcomes and not status:
        if deselected:
            raise UsageError(f"`-k {arguments.pattern}` selects none of the {count(deselected, 'test')}")
        raise UsageError("found no tests; a test is a function marked `[test]`")
    failed = _print_failures(outcomes)
    tallies = {"failed": failed, "passed": len(outcomes) - failed, "deselected": deselected}
    summary = [f"{number} {word}" for word, number in tallies.items() if number]
    summary += [f"{count(broken, 'file')} with errors"] if broken else []
    line = f" {', '.join(summary)} in {time.perf_counter() - started:.2f}s ".center(_WIDTH, "=")
    print(f"\n{_paint(_RED if failed or broken else _GREEN, line)}")
    return status or (SHADER_ERRORS if failed else DONE)


def _on_cpu(program: Program, tests: Sequence[Signature]) -> Iterable[Outcome]:
    return (run_test(program, test) for test in tests)


def _on_gpu(driver: Driver) -> Runner:
    with needing_extra("gpu"):
        from shaderlang.gpu.device import Device
        from shaderlang.gpu.tests import run_tests

    device = Device()
    print(f"device: {device.name}\n")
    return partial(run_tests, device, driver)


def _name(test: Signature, shorten: Callable[[str], str] = str) -> str:
    return render.printable(f"{shorten(test.span.source.path)}::{test.name}")


def _paint(colour: str, text: str) -> str:
    return f"\x1b[{colour}m{text}\x1b[0m" if common.uses_colour(sys.stdout) else text


def _print_outcome(outcome: Outcome) -> None:
    print(_name(outcome.test), _paint(_RED, "FAILED") if outcome.failure else _paint(_GREEN, "PASSED"))
    for text in outcome.printed:
        for line in text.removesuffix("\n").split("\n"):
            print(f"    {render.printable(line.expandtabs(4))}")
    sys.stdout.flush()


def _print_failures(outcomes: Sequence[Outcome]) -> int:
    failures = [(outcome.test, outcome.failure) for outcome in outcomes if outcome.failure]
    if failures:
        print(f"\n{' FAILURES '.center(_WIDTH, '=')}")
    paint = render.coloured if common.uses_colour(sys.stdout) else render.plain
    for test, failure in failures:
        print(f"\n{_paint(_RED, f' {_name(test)} '.center(_WIDTH, '_'))}\n{render.human(failure, paint)}")
    return len(failures)
