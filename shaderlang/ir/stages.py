"""The table of stages. Code asks a stage for the property that it means, never for its name."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from shaderlang.enums import Enum, auto
from shaderlang.ir.features import Feature


class Ability(Enum):
    """What an operation or a variable can need of the stage that reaches it."""

    #: Runs for pixels: interpolation, input attachments and `discard`.
    PIXELS = auto()
    #: Runs in quads. An entry point with workgroups gains this by its attribute `derivatives`.
    DERIVATIVES = auto()
    #: Runs in workgroups: barriers and `shared` variables.
    WORKGROUP = auto()
    #: Emits vertices to a stream.
    STREAM = auto()
    LAUNCHES_MESHES = auto()
    WRITES_MESH = auto()
    TRACES = auto()
    CALLS_SHADERS = auto()
    REPORTS_HITS = auto()
    #: May ignore a hit, or end the search with it.
    JUDGES_HITS = auto()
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
        takes_payload: bool = False,
        takes_hit_attribute: bool = False,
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
        #: Whether it may have one `inout` parameter, which a `Trace` or a `call_shader` passes.
        self.takes_payload = takes_payload
        self.takes_hit_attribute = takes_hit_attribute
        #: What a target must have to run the stage.
        self.feature = feature
        self.is_tessellation = feature is Feature.TESSELLATION
        self.is_ray = feature is Feature.RAY_PIPELINE
        #: Whether it is a task or a mesh stage.
        self.is_meshing = feature is Feature.MESH

    def __repr__(self) -> str:
        return self.name


#: By name. The first five are in the order in which they run.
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
    Stage(
        "frag",
        "fragment",
        "frag",
        synonym="fragment",
        abilities=[Ability.PIXELS, Ability.DERIVATIVES],
        is_graphics=True,
    )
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

TASK: Final = _stage(
    Stage(
        "task",
        "task",
        "task",
        abilities=[Ability.WORKGROUP, Ability.LAUNCHES_MESHES],
        is_graphics=True,
        has_result=False,
        feature=Feature.MESH,
    )
)
MESH: Final = _stage(
    Stage(
        "mesh",
        "mesh",
        "mesh",
        abilities=[Ability.WORKGROUP, Ability.WRITES_MESH],
        is_graphics=True,
        feeds_rasterizer=True,
        has_result=False,
        feature=Feature.MESH,
    )
)


def _ray_stage(
    name: str, title: str, extension: str, *abilities: Ability, takes_payload: bool = True, is_hit: bool = False
) -> Stage:
    return _stage(
        Stage(
            name,
            title,
            extension,
            abilities=abilities,
            has_result=False,
            takes_payload=takes_payload,
            takes_hit_attribute=is_hit,
            feature=Feature.RAY_PIPELINE,
        )
    )


RAY_GEN: Final = _ray_stage(
    "ray_gen", "ray generation", "rgen", Ability.TRACES, Ability.CALLS_SHADERS, takes_payload=False
)
CLOSEST_HIT: Final = _ray_stage(
    "closest_hit", "closest-hit", "rchit", Ability.TRACES, Ability.CALLS_SHADERS, is_hit=True
)
ANY_HIT: Final = _ray_stage("any_hit", "any-hit", "rahit", Ability.JUDGES_HITS, is_hit=True)
MISS: Final = _ray_stage("miss", "miss", "rmiss", Ability.TRACES, Ability.CALLS_SHADERS)
INTERSECTION: Final = _ray_stage("intersection", "intersection", "rint", Ability.REPORTS_HITS, takes_payload=False)
CALLABLE: Final = _ray_stage("callable", "callable", "rcall", Ability.CALLS_SHADERS)

#: The two ways through a draw, each in order. Any stage may be missing.
VERTEX_DRAW: Final = (VERTEX, TESS_CONTROL, TESS_EVAL, GEOMETRY, FRAGMENT)
MESH_DRAW: Final = (TASK, MESH, FRAGMENT)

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
