"""The table of stages. Code asks a stage for the property that it means, never for its name."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum, auto
from typing import Final

from shaderlang.ir.features import Feature


class Ability(Enum):
    """What an operation or a variable can need of the stage that reaches it."""

    #: Runs for pixels, in quads: derivatives, interpolation and `discard`.
    PIXELS = auto()
    #: Runs in workgroups: barriers and `shared` variables.
    WORKGROUP = auto()
    #: Emits vertices to a stream.
    STREAM = auto()
    #: Has assertions. Only a `[test]` does, which is no stage.
    ASSERTIONS = auto()


class Stage:
    def __init__(
        self,
        name: str,
        title: str,
        extension: str,
        *,
        synonym: str | None = None,
        abilities: Sequence[Ability] = (),
        is_graphics: bool = False,
        takes_vertices: bool = False,
        feeds_rasterizer: bool = False,
        has_result: bool = True,
        feature: Feature | None = None,
    ) -> None:
        #: As `entry(...)`, `--stage` and the reflection spell it.
        self.name = name
        #: Another spelling that `entry(...)` and `--stage` take.
        self.synonym = synonym
        #: As messages call it: "the vertex stage".
        self.title = title
        #: What other tools know a file of this stage by.
        self.extension = extension
        self.abilities = abilities
        self.has_workgroup = Ability.WORKGROUP in abilities
        self.has_stream = Ability.STREAM in abilities
        #: Whether it is part of a draw, and so has inputs and outputs at locations.
        self.is_graphics = is_graphics
        #: Whether it takes an array of vertices: a patch or a primitive.
        self.takes_vertices = takes_vertices
        #: Whether its positions are the final ones, where no later stage with this property follows.
        self.feeds_rasterizer = feeds_rasterizer
        self.has_result = has_result
        #: What a target must have to run the stage.
        self.feature = feature
        self.is_tessellation = feature is Feature.TESSELLATION

    def __repr__(self) -> str:
        return self.name


#: By name, in the order in which they run.
STAGES: Final[dict[str, Stage]] = {}


def _stage(stage: Stage) -> Stage:
    STAGES[stage.name] = stage
    return stage


VERTEX: Final = _stage(Stage("vert", "vertex", "vert", synonym="vertex", is_graphics=True, feeds_rasterizer=True))
TESS_CONTROL: Final = _stage(
    Stage(
        "tess_control",
        "tessellation control",
        "tesc",
        is_graphics=True,
        takes_vertices=True,
        feature=Feature.TESSELLATION,
    )
)
TESS_EVAL: Final = _stage(
    Stage(
        "tess_eval",
        "tessellation evaluation",
        "tese",
        is_graphics=True,
        takes_vertices=True,
        feeds_rasterizer=True,
        feature=Feature.TESSELLATION,
    )
)
GEOMETRY: Final = _stage(
    Stage(
        "geom",
        "geometry",
        "geom",
        synonym="geometry",
        abilities=[Ability.STREAM],
        is_graphics=True,
        takes_vertices=True,
        feeds_rasterizer=True,
        has_result=False,
        feature=Feature.GEOMETRY,
    )
)
FRAGMENT: Final = _stage(
    Stage("frag", "fragment", "frag", synonym="fragment", abilities=[Ability.PIXELS], is_graphics=True)
)
COMPUTE: Final = _stage(
    Stage(
        "comp",
        "compute",
        "comp",
        synonym="compute",
        abilities=[Ability.WORKGROUP],
        has_result=False,
        feature=Feature.COMPUTE,
    )
)

#: The blocks of a `pipeline`, in order.
PIPELINE_STAGES: Final = (VERTEX, FRAGMENT)

#: By name and by synonym.
STAGE_WORDS: Final = STAGES | {stage.synonym: stage for stage in STAGES.values() if stage.synonym}


def stages_with(ability: Ability) -> list[Stage]:
    return [stage for stage in STAGES.values() if ability in stage.abilities]


#: How many vertices make each input primitive of a geometry stage.
INPUT_PRIMITIVES: Final = {"points": 1, "lines": 2, "lines_adjacency": 4, "triangles": 3, "triangles_adjacency": 6}
MOST_TARGETS: Final = 8
MOST_PATCH_VERTICES: Final = 32
