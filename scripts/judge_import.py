"""Holds `shc import` to glslc on any folder of GLSL, and lists the failures by cause.

Each entry file that glslc compiles is converted and compiled. The result must pass spirv-val and have glslc's
interface. References and verdicts are kept in the user's cache folder, so a second run pays only for converting,
compiling, and judging the modules that changed. The exit status is 1 if any file fails.
"""

import argparse
import fnmatch
import functools
import os
import re
import signal
import sys
import traceback
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
# Threads would make the order of atomic operations, and so their results, differ between runs.
os.environ |= {"LP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}

import shaderlang
from tests.judges.equivalence import cache, judge
from tests.judges.equivalence.reference import entry_files, references

#: In seconds of CPU time, for each step on one file.
TIME_LIMIT = 30


class Outcome(NamedTuple):
    """A failure has a `cause`, which is worded alike for all files that share it, and a `detail`."""

    cause: str = ""
    detail: str = ""
    untold: str = ""


class Failure(Exception):
    """Its arguments are the cause and the detail."""


def existing_folder(text):
    if not Path(text).is_dir():
        raise argparse.ArgumentTypeError(f"{text} is not a folder")
    return Path(text)


class Define(argparse.Action):
    def __call__(self, parser, options, text, flag=None):
        name, _, value = text.partition("=")
        options.defines = options.defines | {name: value}


def folder_parser(description):
    """The arguments that choose files and convert them, and the means to add another source of modules."""
    parser = argparse.ArgumentParser(description=description)
    add = parser.add_argument
    add("folder", type=existing_folder)
    add("-I", dest="include", action="append", default=[], metavar="DIR")
    add("-D", dest="defines", action=Define, default={}, metavar="NAME[=VALUE]")
    add("-k", dest="patterns", action="append", metavar="GLOB", help="only files with this somewhere in their path")
    add("--every", type=int, default=1, metavar="N", help="only every Nth file")
    source = parser.add_mutually_exclusive_group().add_argument
    source("--keep", type=Path, metavar="DIR", help="write each file's SL to a folder of its own under DIR")
    source("--converted", type=Path, metavar="DIR", help="take what `shc import FOLDER -o DIR` has written")
    return parser, source


def parse_arguments(arguments):
    parser, source = folder_parser(__doc__)
    add = parser.add_argument
    add("--failed", action="store_true", help="only files that failed when they were last judged")
    add("--values", action="store_true", help="also run vertex, fragment and compute shaders, and compare results")
    add("--rounds", type=int, default=1, metavar="N", help="seeds for each shader, with --values (default: 1)")
    add("-j", dest="workers", type=int, choices=[1, 2], default=1, help="processes (default: 1)")
    add("-v", dest="verbose", action="store_true", help="list all files of each cause, and those that were left out")
    source("--optimized", action="store_true", help="judge `glslc -O` instead, as a check on the judge")
    return parser.parse_args(arguments)


def chosen_files(options):
    return [
        path
        for path in entry_files(options.folder)
        if any(fnmatch.fnmatch(path.relative_to(options.folder), f"*{each}*") for each in options.patterns or [""])
    ][:: options.every]


def output_name(path):
    return path.name.removesuffix(".glsl").replace(".", "_") + ".sl"


def generalized(message):
    """A message without the names and the numbers that differ from file to file."""
    return re.sub(r"\b\d+\b", "N", re.sub(r"`[^`]*`|'[^']*'", "_", message))[:120]


def attempt(step, function, *arguments, **options):
    """Call a function, and turn whatever goes wrong into a `Failure`."""

    def give_up(*_):
        raise TimeoutError(f"no result in {TIME_LIMIT} s")

    signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, TIME_LIMIT)
    try:
        return function(*arguments, **options)
    except shaderlang.CompileError as error:
        first = next(each for each in error.diagnostics if each.severity == "error")
        place = f"{Path(first.path or '').name}:{first.line}"
        raise Failure(f"{step}: {first.code}: {generalized(first.message)}", f"{place}: {first.message}") from error
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        place = f"{Path(frame.filename).name}:{frame.lineno}"
        raise Failure(f"{step}: {type(error).__name__} at {place}", str(error)[:200]) from error
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


@functools.cache
def memory_compiler():
    """A compiler, and the mapping from which it reads."""
    files = {}
    return shaderlang.Compiler(include=["."], loader=lambda path: files.get(os.path.normpath(path))), files


def convert_and_compile(options, path, **settings):
    relative = path.relative_to(options.folder)
    if options.converted:
        converted = options.converted / relative.with_name(output_name(path))
        if not converted.exists():
            raise Failure("convert: no file was written", str(converted))
        return attempt("compile", shaderlang.compile_file, converted, include=[options.converted], **settings).code
    texts = attempt("convert", shaderlang.import_glsl, path, include=options.include, defines=options.defines)
    if options.keep:
        for name, text in texts.items():
            (options.keep / relative / name).parent.mkdir(parents=True, exist_ok=True)
            (options.keep / relative / name).write_text(text, encoding="utf-8")
    compiler, files = memory_compiler()
    files.clear()
    files |= {os.path.normpath(name): text for name, text in texts.items()}
    return attempt("compile", compiler.compile_file, output_name(path), **settings).code


def judge_file(options, path, reference, candidate):
    is_renumbered = reference.is_opengl and not options.optimized
    source = path.read_text(errors="replace") if is_renumbered else None
    rounds = options.rounds if options.values else 0
    try:
        candidate = candidate or convert_and_compile(options, path, debug=is_renumbered)
        differences, untold = attempt("judge", cache.remembered, judge, reference.code, candidate, source, rounds, True)
    except Failure as failure:
        return Outcome(*failure.args)
    if not differences:
        return Outcome(untold=untold)
    aspect, detail = differences[0]
    more = f" (and {len(differences) - 1} more)" if differences[1:] else ""
    return Outcome(f"{aspect}: {generalized(detail)}" if aspect == "spirv-val" else f"differs: {aspect}", detail + more)


def print_groups(title, groups, shown):
    """`groups` maps a cause to a line for each file, of which the first `shown` are printed."""
    if groups:
        print(f"{title}:")
    for cause, lines in sorted(groups.items(), key=lambda group: (-len(group[1]), group[0])):
        print(f"{len(lines):5}  {cause}")
        for line in lines[:shown]:
            print(f"         {line}")


def report(options, found, outcomes):
    refused, untold, failed = defaultdict(list), defaultdict(list), defaultdict(list)
    for path, reference in found.items():
        name, outcome = path.relative_to(options.folder), outcomes.get(path)
        if outcome is None:
            refused[generalized(reference.error)].append(f"{name}: {reference.error}")
        elif outcome.cause:
            failed[outcome.cause].append(f"{name}: {outcome.detail}")
        elif options.values and outcome.untold:
            untold[outcome.untold].append(name)
    if options.verbose:
        print_groups("Not compiled by glslc", refused, None)
    print_groups("Passed without a comparison of values", untold, None if options.verbose else 0)
    print_groups("Failed", failed, None if options.verbose else 3)
    passed = [outcome for outcome in outcomes.values() if not outcome.cause]
    summary = f"{len(passed)} of {len(outcomes)} pass ({len(passed) / max(1, len(outcomes)):.1%})"
    if options.values:
        summary += f", {sum(not outcome.untold for outcome in passed)} with the same telling values"
    print(f"{summary}; glslc does not compile {len(found) - len(outcomes)} more")


def main(arguments=None):
    options = parse_arguments(arguments)
    paths = chosen_files(options)
    failures_key = "failures", options.folder.resolve(), options.optimized
    failures = cache.load(failures_key) or set()
    if options.failed:
        paths = [path for path in paths if path.resolve() in failures]

    found = references(paths, options.include, options.defines, cached=True)
    judged = [path for path in paths if found[path].code]
    candidates = dict.fromkeys(judged)
    if options.optimized:
        optimized = references(judged, options.include, options.defines, optimize=True, cached=True)
        candidates = {path: each.code for path, each in optimized.items() if each.code}

    work = functools.partial(judge_file, options), candidates, map(found.get, candidates), candidates.values()
    outcomes = {}
    with ProcessPoolExecutor(options.workers) as pool:
        for path, outcome in zip(candidates, pool.map(*work) if options.workers > 1 else map(*work)):
            outcomes[path] = outcome
            if sys.stderr.isatty():
                print(f"{len(outcomes)} of {len(candidates)}", end="\r", file=sys.stderr)
    failed = {path.resolve() for path, outcome in outcomes.items() if outcome.cause}
    cache.store(failures_key, failures - {path.resolve() for path in outcomes} | failed)
    report(options, found, outcomes)
    return 1 if failed or not (outcomes or options.failed) else 0


if __name__ == "__main__":
    sys.exit(main())
