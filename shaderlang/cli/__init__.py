"""`shc`. Each command is a module with `configure(parser)` and `run(arguments)`, imported only when it is used."""

from __future__ import annotations

import argparse
import gc
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module

from shaderlang import frozen
from shaderlang.stack import IS_COMPILED
from shaderlang.version import __version__

DONE, SHADER_ERRORS, WRONG_USAGE, COMPILER_FAULT, INTERRUPTED = 0, 1, 2, 70, 130

COMMANDS = {
    "compile": "compile shaders",
    "check": "report the errors and warnings of shaders and modules",
    "build": "compile every variant of the shaders of a project",
    "pack": "list or extract what a pack holds",
    "stats": "show what the variants and options of shaders cost",
    "reflect": "describe a shader to its host, as JSON or as C, Rust, Python or TypeScript",
    "layout": "show the offsets and padding of a shader's buffers",
    "test": "run `[test]` functions",
    "preview": "draw a shader into an image",
    "import": "convert GLSL shaders to SL",
    "fmt": "format source files",
    "lsp": "run the language server",
    "explain": "say more about the code of an error or a warning",
}


class UsageError(Exception):
    """The command line asks for something that cannot be done."""


@contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    """Around the imports of an optional dependency."""
    try:
        yield
    except ModuleNotFoundError as error:
        advice = f'in a clone of shaderlang, run `pip install ".[{extra}]"`'
        raise UsageError(f"this needs `{error.name}`, from the `{extra}` extra; {advice}") from None


class _Formatter(argparse.HelpFormatter):
    def __init__(self, prog: str) -> None:
        # Left to find the width, argparse imports `shutil` and three compression libraries on every run.
        super().__init__(prog, max_help_position=32, width=100)


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("shc", description="The compiler of SL shaders.", formatter_class=_Formatter)
    build = "compiled" if IS_COMPILED else "pure Python"
    parser.add_argument("--version", action="version", version=f"shc {__version__} ({build})")
    parser.add_argument("--debug", action="store_true", help="show a traceback if the compiler itself fails")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name in [chosen] if chosen in COMMANDS else COMMANDS:
        summary = COMMANDS[name]
        command = commands.add_parser(
            name, help=summary, description=summary, formatter_class=_Formatter, allow_abbrev=False
        )
        command.add_argument("--debug", action="store_true", help=argparse.SUPPRESS)
        if name == chosen:
            import_module(f"{__name__}.{name}").configure(command)
    return parser


def main(argv: Sequence[str]) -> int:
    """Run a command line, and give its exit status."""
    first = next((word for word in argv if word != "--debug"), None)
    try:
        arguments = _parser(first).parse_args(argv)
        status: int = import_module(f"{__name__}.{arguments.command}").run(arguments)
        sys.stdout.flush()
        return status
    except SystemExit as exit:
        return exit.code if isinstance(exit.code, int) else WRONG_USAGE
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # Or Python would complain again as it closes the stream.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return WRONG_USAGE
    except UsageError as error:
        return complain(str(error))
    except OSError as error:
        return complain(f"`{error.filename}`: {error.strerror}" if error.filename else str(error.strerror or error))
    except Exception as error:
        if "--debug" in argv:
            import traceback

            traceback.print_exc()
        complain(f"a fault of the compiler ({type(error).__name__}); please report it, with what `--debug` shows")
        return COMPILER_FAULT


def complain(message: str) -> int:
    from shaderlang.diagnostics.render import printable

    print(f"shc: error: {printable(message)}", file=sys.stderr)
    return WRONG_USAGE


def run() -> None:
    frozen.import_from_it()
    # Nearly all that a compile makes lives to its end, so looking for garbage often, or on the way out, is wasted.
    gc.set_threshold(200_000)
    # So is argparse's search for translations of its own words, which imports `locale`: none of ours are translated.
    vars(argparse)["_"] = str
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # Closed by whoever started us.
            setattr(sys, name, open(os.devnull, "r+"))  # noqa: SIM115
        getattr(sys, name).reconfigure(errors="backslashreplace")
    status = main(sys.argv[1:])
    if sys.argv[1:2] in (["compile"], ["check"]):
        # These leave nothing to clean up, and taking the interpreter apart is a twentieth of their time.
        with suppress(OSError):
            sys.stdout.flush()
        os._exit(status)
    gc.freeze()
    sys.exit(status)
