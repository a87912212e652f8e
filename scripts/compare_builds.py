"""Holds the compiled build to the pure one: `python scripts/compare_builds.py COMPILED FOLDER... [-I DIR]`.

Both compile every `.sl` file of the folders for every target. Bytes, reflection and diagnostics must be the same.
"""

import argparse
import hashlib
import os
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import zip_longest
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]


def outcomes(compiler, path, settings):
    """For each output of a file: its name, whether it compiled, and all that a user gets of it."""
    from shaderlang import CompileError
    from shaderlang.targets import TARGETS

    def outcome(**arguments):
        try:
            shader = compiler.compile_file(path, **arguments, **settings)
        except CompileError as error:
            return "refused", str(error)
        return "compiled", (shader.code, shader.reflection, [str(each) for each in shader.warnings])

    verdict, first = outcome(target="spv")
    yield "spv", verdict, first
    entries = first[1]["entry_points"] if verdict == "compiled" else []
    for name, target in TARGETS.items():
        if name != "spv" and not target.is_per_entry:
            yield name, *outcome(target=name)
        for entry in entries if target.is_per_entry else ():
            yield f"{name}:{entry['name']}", *outcome(target=name, entry=entry["name"], stage=entry["stage"])


def list_digests(arguments):
    """Prints the build that this process has imported, and then a line for each output."""
    import shaderlang
    from shaderlang.stack import IS_COMPILED

    print("compiled" if IS_COMPILED else "pure")
    for folder in arguments.folders:
        compiler = shaderlang.Compiler(include=[*arguments.include, folder])
        for path in sorted(folder.rglob("*.sl")):
            for name, verdict, result in outcomes(compiler, path, {"debug": arguments.debug, "link": arguments.link}):
                # Each build has its own copy of the standard library, which a diagnostic may name.
                text = ascii(result).replace(shaderlang.bundled.STANDARD_LIBRARY, "")
                print(verdict, hashlib.sha256(text.encode()).hexdigest(), name, ascii(os.fspath(path)))


def digests(build, site):
    command = [sys.executable, __file__, "--digests", *sys.argv[1:]]
    done = subprocess.run(command, env=os.environ | {"PYTHONPATH": os.fspath(site)}, stdout=subprocess.PIPE, text=True)
    lines = done.stdout.splitlines()
    if done.returncode:
        sys.exit(f"the {build} build ended with status {done.returncode}, after: {lines[-1:]}")
    if lines[0] != build:
        sys.exit(f"`{site}` does not hold the {build} build")
    return lines[1:]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("compiled", type=Path, help="the folder that the compiled build is installed in")
    parser.add_argument("folders", type=Path, nargs="+", help="each is also searched for imports")
    parser.add_argument("-I", dest="include", type=Path, action="append", default=[], metavar="DIR")
    parser.add_argument("-g", dest="debug", action="store_true", help="as for `shc compile`")
    parser.add_argument("--link", action="store_true", help="as for `shc compile`")
    parser.add_argument("--digests", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.digests:
        return list_digests(arguments)

    with ThreadPoolExecutor() as pool:
        pure, compiled = pool.map(digests, ["pure", "compiled"], [CHECKOUT, arguments.compiled])
    differing = [one or other for one, other in zip_longest(pure, compiled) if one != other]
    for line in differing:
        print("differs:", line.split(maxsplit=2)[2])
    counts = Counter(line.split()[0] for line in pure)
    print(f"{counts['compiled']:,} outputs and {counts['refused']:,} refusals; {len(differing):,} differ")
    return 1 if differing or not counts["compiled"] else 0


if __name__ == "__main__":
    sys.exit(main())
