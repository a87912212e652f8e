"""The languages that a program can be written out in. A back end is imported when it is first used."""

from __future__ import annotations

from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, Protocol

if TYPE_CHECKING:
    from shaderlang.diagnostics import Report
    from shaderlang.link.program import EntryPoint, Program

ENVIRONMENTS = ("vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3")


class Settings(NamedTuple):
    """All that an output depends on, besides the program and the target."""

    debug: bool = False
    target_env: str = "vulkan1.1"


class Backend(Protocol):
    """Lives as long as the checker's memo, and may remember what it has made of functions and types."""

    def emit(self, program: Program, entry_points: Sequence[EntryPoint], report: Report) -> bytes | str:
        """One output for these entry points. What the target cannot do is reported, and raises `Reported`.

        The result depends only on the entry points and on the numbers of the resources.
        """


class Target(NamedTuple):
    #: `module:class`, under this package.
    backend: str
    extension: str

    def start(self, settings: Settings) -> Backend:
        module, _, name = self.backend.partition(":")
        backend: Backend = getattr(import_module(f"{__name__}.{module}"), name)(settings)
        return backend


TARGETS = {
    "spv": Target("spirv.module:Binary", "spv"),
    "spv-asm": Target("spirv.assembly:Assembly", "spvasm"),
}
