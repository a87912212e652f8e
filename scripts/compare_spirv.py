"""Compares our SPIR-V with that of `glslc -O` on any folder of GLSL, in bytes and in instructions.

Each entry file is converted by `shc import`, and both sides compile for Vulkan 1.2. Bytes are those of each compiler's
own output. Instructions are counted after inlining, as `tests/judges/equivalence/size.py` says. The exit status is 1
if either geometric mean of our size over glslc's is above 1.
"""

import sys
from collections import Counter
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from scripts.judge_import import Failure, chosen_files, convert_and_compile, folder_parser
from tests.judges.equivalence.reference import TARGET_ENV, references
from tests.judges.equivalence.size import size_of


class Pair(NamedTuple):
    ours: int
    theirs: int

    @property
    def ratio(self):
        return self.ours / self.theirs


class Comparison(NamedTuple):
    name: Path
    bytes: Pair
    instructions: Pair
    #: The opcodes of which we have more.
    surplus: Counter


def compare(name, code, reference):
    ours, theirs = size_of(code), size_of(reference)
    instructions = Pair(ours.opcodes.total(), theirs.opcodes.total())
    return Comparison(name, Pair(ours.bytes, theirs.bytes), instructions, ours.opcodes - theirs.opcodes)


def report(comparisons, measure, shown):
    """Print the worst files and a summary, and give the geometric mean."""
    pairs = {each.name: getattr(each, measure) for each in comparisons}
    for each in sorted(comparisons, key=lambda each: -pairs[each.name].ratio)[:shown]:
        pair, surplus = pairs[each.name], ", ".join(f"+{n} {name}" for name, n in each.surplus.most_common(4))
        print(f"{pair.ratio:6.2f} {pair.ours:6} {pair.theirs:6}  {each.name}  {surplus}".rstrip())
    mean = geometric_mean(pair.ratio for pair in pairs.values())
    total = Pair(*map(sum, zip(*pairs.values())))
    larger, smaller = sum(p.ours > p.theirs for p in pairs.values()), sum(p.ours < p.theirs for p in pairs.values())
    print(f"{measure}: geometric mean {mean:.3f}, sum {total.ratio:.3f}; larger in {larger}, smaller in {smaller}")
    return mean


def main(arguments=None):
    parser, _ = folder_parser(__doc__)
    parser.add_argument("--worst", type=int, default=20, metavar="N", help="files to list (default: 20)")
    options = parser.parse_args(arguments)
    paths = chosen_files(options)
    comparisons = []
    for path, reference in references(paths, options.include, options.defines, optimize=True, cached=True).items():
        name = path.relative_to(options.folder)
        try:
            if not reference.code:
                raise Failure(f"glslc: {reference.error}")
            comparisons.append(compare(name, convert_and_compile(options, path, target_env=TARGET_ENV), reference.code))
        except Failure as failure:
            print(f"left out {name}: {failure.args[0]}")
    print(f"{len(comparisons)} of {len(paths)} files compared")
    means = [report(comparisons, measure, options.worst) for measure in ("bytes", "instructions") if comparisons]
    return 0 if means and max(means) <= 1 else 1


if __name__ == "__main__":
    sys.exit(main())
