"""`shc lsp`."""

import gc
from argparse import ArgumentParser, Namespace

from shaderlang.cli import DONE, needing_extra


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="talk on the standard streams, as it does in any case")


def run(arguments: Namespace) -> int:
    with needing_extra("lsp"):
        from shaderlang.editor.server.connection import serve

    # The protocol's thousands of classes are no garbage, and each search through them would delay an answer.
    gc.freeze()
    serve()
    return DONE
