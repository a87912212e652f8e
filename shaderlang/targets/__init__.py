"""The languages that a program can be written out in. A back end is imported when it is first used."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, ClassVar

from shaderlang.targets.settings import BINDING_MODELS as BINDING_MODELS
from shaderlang.targets.settings import LIMITS as LIMITS
from shaderlang.targets.settings import PROFILE_TARGETS as PROFILE_TARGETS
from shaderlang.targets.settings import Settings as Settings

if TYPE_CHECKING:
    from shaderlang.diagnostics import Report
    from shaderlang.ir.tree import Variable
    from shaderlang.link.program import EntryPoint, Program, Resource, StageVariable
    from shaderlang.passes.kept import Kept
    from shaderlang.passes.module import Module
    from shaderlang.passes.runner import Observer, Pass
    from shaderlang.source import Span
    from shaderlang.targets.needs import Needs
    from shaderlang.targets.support import Support

ENVIRONMENTS = ("vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3")
#: What `Settings.glsl_version` may be, by target. A target ignores a version of the other.
GLSL_VERSIONS = {"glsl": (330, 400, 410, 420, 430, 440, 450, 460), "glsl-es": (300, 310, 320)}


class Slot:
    """How the host finds a resource on one target."""

    def __init__(
        self, name: str, slot: int | None, extra: Mapping[str, object] | None = None, group: int | None = None
    ) -> None:
        self.name = name
        #: Its group, in WGSL.
        self.group = group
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
        #: What the reflection says of each entry point besides.
        self.needs: Mapping[EntryPoint, Mapping[str, object]] = {}
        self.described: Mapping[EntryPoint, Mapping[str, object]] = {}
        #: Each resource with the set and binding that a binding model has given it. `None` without one.
        self.numbers: Mapping[Variable, Resource] | None = None


class SlotTables:
    """What the stable binding model must know of a target that numbers resources in tables."""

    def __init__(
        self,
        table_of: Callable[[Variable], str | None],
        sizes: Mapping[str, int],
        samplers: str | None = None,
        has_sets: bool = False,
        from_top: str | None = None,
    ) -> None:
        self.table_of = table_of
        #: The slots of each that sets share. A push constant takes the next.
        self.sizes = sizes
        #: The table of the samplers that are split off combined ones.
        self.samplers = samplers
        #: Whether each set has tables of its own.
        self.has_sets = has_sets
        #: The table whose first slots something else may take.
        self.from_top = from_top


class Backend(ABC):
    """Writes one target. It lives as long as the checker's memo, and may remember what it has made of functions."""

    support: ClassVar[Support]

    def __init__(self, settings: Settings, observers: Sequence[Observer], kept: Kept) -> None:
        self.settings = settings
        #: What passes have made. Back ends share it, and so the work of the passes that they have in common.
        self.kept = kept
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

    @abstractmethod
    def needs(self, program: Program, entry: EntryPoint, report: Report) -> Needs:
        """What a device must have to run an entry point. It refuses what `emit` refuses, and in the same way."""

    def slots_taken(self, program: Program, entry: EntryPoint) -> Iterable[tuple[str, int, Span]]:
        """For each resource of an entry point: its table, the number after its last slot, and its place."""
        return ()

    def added_shared(self, program: Program, entry: EntryPoint) -> Sequence[Variable]:
        """The `shared` variables that its passes give an entry point which it does not refuse."""
        return ()

    @property
    def slot_tables(self) -> SlotTables | None:
        """`None` if the slots of this target are the binding numbers."""
        return None

    def lower(self, program: Program, module: Module, passes: Sequence[Pass]) -> None:
        """Run the passes that the settings call for on any target, and then the target's own."""
        from shaderlang.passes.runner import Pass, run_passes

        flips_y, widens_depth = self.flips_y, self.settings.depth_range == "gl"
        if flips_y or widens_depth:
            from shaderlang.passes.adjust_clip_space import adjust_clip_space

            passes = [Pass(adjust_clip_space, program, flips_y, widens_depth), *passes]
        self.kept.make_room()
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

    def start(self, settings: Settings, observers: Sequence[Observer] = (), kept: Kept | None = None) -> Backend:
        from shaderlang.passes.kept import Kept

        module, _, name = self.backend.partition(":")
        backend: Backend = getattr(import_module(f"{__name__}.{module}"), name)(settings, observers, kept or Kept())
        return backend

    def file_name(self, stem: str, entry: EntryPoint) -> str:
        """`material.spv`, or for the one entry point of a file `material.Fragment.frag.glsl`."""
        parts = [entry.name, entry.stage.extension] if self.is_per_entry else []
        return ".".join([stem, *parts, self.extension])


TARGETS = {
    "spv": Target("spirv.backend:Binary", "spv"),
    "spv-asm": Target("spirv.assembly:Assembly", "spvasm"),
    "glsl": Target("glsl.backend:Glsl", "glsl", is_per_entry=True, sees_whole_program=True),
    "glsl-es": Target("glsl.backend:GlslEs", "essl", is_per_entry=True, sees_whole_program=True),
    "hlsl": Target("hlsl.backend:Hlsl", "hlsl", sees_whole_program=True),
    "msl": Target("msl.backend:Msl", "metal", sees_whole_program=True),
    "wgsl": Target("wgsl.backend:Wgsl", "wgsl", sees_whole_program=True),
}
