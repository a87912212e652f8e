"""Prints the tables of docs/performance.md. Each figure is a ratio to a peer that is measured in turns with it."""

import argparse
import compileall
import itertools
import shutil
import tempfile
from pathlib import Path
from typing import NamedTuple

from benchmarks import builds, others, speed

#: The measurements under the heading of each table.
TABLES = {
    speed.heading: [speed.variants, speed.text, speed.cold, speed.warm],
    others.heading: [
        *[others.size, others.draw, others.idle, others.editing, others.preview],
        *[others.growth, others.shapes, others.big],
    ],
}
#: These take minutes, and run only by name.
LONG = ["shapes", "big"]


class Run(NamedTuple):
    pure: builds.Build
    compiled: builds.Build | None
    nzslc: Path | None
    #: In place of each measurement's own number.
    rounds: int | None

    @property
    def builds(self):
        """By the titles of their columns."""
        return {"Pure Python": self.pure} | ({"Compiled": self.compiled} if self.compiled else {})


def _program(text):
    """Links are not followed, since a virtual environment's Python is one."""
    if not (found := shutil.which(text)):
        raise argparse.ArgumentTypeError(f"`{text}` is no program")
    return Path(found).absolute()


def _build(text):
    build = builds.Build(_program(text).parent)
    if not (build.shc.exists() and build.python.exists()):
        raise argparse.ArgumentTypeError(f"`{text}` is not in a virtual environment that has `shc`")
    return build


def main():
    names = [measure.__name__ for measure in itertools.chain(*TABLES.values())]
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help=f"of {', '.join(names)} (default: all but {' and '.join(LONG)})")
    add("--compiled", type=_build, metavar="PATH", help="the `shc` or the Python of an installed compiled build")
    add("--pure", type=_build, metavar="PATH", help="the same of a pure build (default: install the checkout)")
    add("--nzslc", type=_program, metavar="PATH", help="NZSL's compiler, as one more peer of a cold compile")
    add("--rounds", type=int, metavar="N", help="how often to run each contender; the median counts")
    arguments = parser.parse_args()
    for name in set(arguments.names).difference(names):
        parser.error(f"`{name}` is none of {', '.join(names)}")
    if arguments.rounds is not None and arguments.rounds < 1:
        parser.error("`--rounds` is at least 1")
    for tool in itertools.filterfalse(shutil.which, ("cc", "glslc", "time")):
        parser.error(f"`{tool}` is missing; Debian's packages are gcc, glslc and time")
    chosen = arguments.names or set(names).difference(LONG)
    # The editor and the preview need extras, so they run from the checkout. An install would have done this.
    compileall.compile_dir(builds.ROOT / "shaderlang", quiet=1)
    run = Run(arguments.pure or builds.checkout(), arguments.compiled, arguments.nzslc, arguments.rounds)
    for heading, measurements in TABLES.items():
        if wanted := [measure for measure in measurements if measure.__name__ in chosen]:
            heading(run)
        for measure in wanted:
            with tempfile.TemporaryDirectory() as folder:
                measure(run, Path(folder))


main()
