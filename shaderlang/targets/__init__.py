"""The languages that a program can be written out in. A back end is imported when it is first used."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, ClassVar

from shaderlang.targets.settings import BINDING_MODELS as BINDING_MODELS
from shaderlang.targets.settings import LIMITS as LIMITS
from shaderlang.targets.settings import PROFILE_TARGETS as PROFILE_TARGETS
from shaderlang.targets.settings import Settings as Settings

if TYPE_CHECKING:
    from shaderlang.diagnostics import Report
    from shaderlang.ir.tree import Variable
    from shaderlang.link.program import EntryPoint, Program, StageVariable
    from shaderlang.passes.module import Module
    from shaderlang.passes.runner import Observer, Pass
    from shaderlang.targets.support import Support

ENVIRONMENTS = ("vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3")
#: What `Settings.glsl_version` may be, by target. A target ignores a version of the other.
GLSL_VERSIONS = {"glsl": (330, 400, 410, 420, 430, 440, 450, 460), "glsl-es": (300, 310, 320)}


class Slot:
    """How the host finds a resource on one target."""

    def __init__(self, name: str, slot: int | None, extra: Mapping[str, object] | None = None) -> None:
        self.name = name
        self.slot = slot
        #: Further keys for the reflection, such as the name and slot of a sampler that was split off.
        self.extra = extra


class Naming:
    """What one target calls the things that the host must find."""

    def __init__(
        self,
        entry_points: Mapping[EntryPoint, str],
        resources: Mapping[Variable, Slot],
        stage_variables: Mapping[StageVariable, str] | None = None,
    ) -> None:
        self.entry_points = entry_points
        self.resources = resources
        #: The names of inputs and outputs, on targets that bind them by name.
        self.stage_variables = stage_variables


class Backend(ABC):
    """Writes one target. It lives as long as the checker's memo, and may remember what it has made of functions."""

    support: ClassVar[Support]

    def __init__(self, settings: Settings, observers: Sequence[Observer] = ()) -> None:
        self.settings = settings
        self._observers = observers

    @property
    def flips_y(self) -> bool:
        return self.settings.flip_y

    @abstractmethod
    def emit(self, program: Program, entry_points: Sequence[EntryPoint], report: Report) -> bytes | str:
        """One output for these entry points. What the target cannot do is reported, and raises `Reported`.

        The result depends only on the entry points and the numbers of their resources, but see `sees_whole_program`.
        """

    @abstractmethod
    def naming(self, program: Program) -> Naming:
        """What `emit` calls the things that the host must find, whichever entry points it is given."""

    def lower(self, program: Program, module: Module, passes: Sequence[Pass]) -> None:
        """Run the passes that the settings call for on any target, and then the target's own."""
        from shaderlang.passes.runner import Pass, run_passes

        flips_y, widens_depth = self.flips_y, self.settings.depth_range == "gl"
        if flips_y or widens_depth:
            from shaderlang.passes.adjust_clip_space import adjust_clip_space

            passes = [Pass(adjust_clip_space, program, flips_y, widens_depth), *passes]
        run_passes(module, passes, self._observers)


class Target:
    def __init__(
        self, backend: str, extension: str, is_per_entry: bool = False, sees_whole_program: bool = False
    ) -> None:
        #: `module:class`, under this package.
        self.backend = backend
        self.extension = extension
        #: Whether each entry point is an output of its own.
        self.is_per_entry = is_per_entry
        #: Whether an output also depends on the program's other entry points and resources, which take names and slots.
        self.sees_whole_program = sees_whole_program

    def start(self, settings: Settings, observers: Sequence[Observer] = ()) -> Backend:
        module, _, name = self.backend.partition(":")
        backend: Backend = getattr(import_module(f"{__name__}.{module}"), name)(settings, observers)
        return backend

    def file_name(self, stem: str, entry: EntryPoint) -> str:
        """`material.spv`, or for the one entry point of a file `material.Fragment.frag.glsl`."""
        parts = [entry.name, entry.stage.extension] if self.is_per_entry else []
        return ".".join([stem, *parts, self.extension])


TARGETS = {
    "spv": Target("spirv.module:Binary", "spv"),
    "spv-asm": Target("spirv.assembly:Assembly", "spvasm"),
    "glsl": Target("glsl.backend:Glsl", "glsl", is_per_entry=True, sees_whole_program=True),
    "glsl-es": Target("glsl.backend:GlslEs", "essl", is_per_entry=True, sees_whole_program=True),
    "hlsl": Target("hlsl.backend:Hlsl", "hlsl", sees_whole_program=True),
    "msl": Target("msl.backend:Msl", "metal", sees_whole_program=True),
    "wgsl": Target("wgsl.backend:Wgsl", "wgsl", sees_whole_program=True),
}
