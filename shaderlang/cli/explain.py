"""`shc explain`."""

import textwrap
from argparse import ArgumentParser, Namespace

from shaderlang.cli import DONE, UsageError
from shaderlang.diagnostics.catalogue import explanations
from shaderlang.diagnostics.wording import nearest

_WIDTH = 80


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("code", nargs="?", metavar="CODE", help="such as `type-mismatch`; without one, lists them all")


def run(arguments: Namespace) -> int:
    known = explanations()
    if arguments.code is None:
        print(*sorted(known), sep="\n")
        return DONE
    # Pasted from a diagnostic, it may come as `error[type-mismatch]:`.
    code = arguments.code.rpartition("[")[2].rstrip("]:")
    if code not in known:
        guess = nearest(code, known) or next((other for other in known if code and code in other), None)
        advice = f"did you mean `{guess}`?" if guess else "`shc explain` lists them"
        raise UsageError(f"there is no code `{code}`; {advice}")
    text, wrong, mended = known[code]
    paragraph = textwrap.fill(text, _WIDTH, break_on_hyphens=False)
    print(code, paragraph, "Wrong:", _indented(wrong), "Mended:", _indented(mended), sep="\n\n")
    return DONE


def _indented(example: str) -> str:
    return textwrap.indent(example, "    ")
