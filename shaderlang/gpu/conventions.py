"""How a preview draws. The still preview reads this table, and the live one sends it to its page."""

from __future__ import annotations

from shaderlang.gpu.roles import Json
from shaderlang.ir.stages import FRAGMENT, VERTEX
from shaderlang.reflect.scalars import HOST_SCALARS
from shaderlang.targets import Settings

#: The stages that a preview draws, by name, with wgpu's flag for each. It refuses any other.
STAGE_FLAGS = {VERTEX.name: "VERTEX", FRAGMENT.name: "FRAGMENT"}
#: By target, what gives a texture Vulkan's picture: the scene is made for its clip space.
SETTINGS = {"wgsl": Settings(flip_y=True), "glsl-es": Settings(depth_range="gl"), "spv": Settings()}

BACKGROUND = (0.09, 0.095, 0.11, 1.0)
SAMPLES = 4
#: Of the picture, in pixels.
LONGEST_SIDE = 4096
BLEND_CONSTANT = (0.5, 0.5, 0.5, 0.5)
#: For a shader that does not say.
_DEFAULT_STATE = {"depth_test": "less_or_equal", "depth_store": True}
#: The state that wgpu does not pass on to the device, with the value that it always has.
LACKING_STATE = {"polygon_mode": "fill", "depth_clamp": False}

NEAR, FAR = 0.1, 100.0
#: In degrees, across the shorter side.
VIEW_ANGLE = 32
#: How far the camera may rise or sink, in degrees, and how near and far it may be.
STEEPEST, NEAREST, FARTHEST = 89, 0.2, 50
#: A "light direction" points to the light for some authors and away for others. The wrong one lights the far side.
CLEARLY_BRIGHTER = 1.1

#: Those that the live preview's page applies by itself, in its spelling.
FOR_THE_PAGE = {
    "background": BACKGROUND,
    "samples": SAMPLES,
    "blendConstant": BLEND_CONSTANT,
    "near": NEAR,
    "far": FAR,
    "viewAngle": VIEW_ANGLE,
    "steepest": STEEPEST,
    "nearest": NEAREST,
    "farthest": FARTHEST,
    "longestSide": LONGEST_SIDE,
    "clearlyBrighter": CLEARLY_BRIGHTER,
}

#: By the components of the output that is shown.
_TARGET_FORMATS = {1: "r8unorm", 2: "rg8unorm", 3: "rgba8unorm", 4: "rgba8unorm"}
#: By the kind of a scalar.
_GAP_FORMATS = {"float": "r8unorm", "int": "r8sint", "uint": "r8uint"}


def as_drawn(vertex: Json, fragment: Json) -> tuple[Json, Json]:
    """The reflections of two stages, with the state that a preview gives them."""
    # The plan has repeated each instance's values for its divisor.
    buffers = [each | {"divisor": 1} for each in vertex["vertex_buffers"]]
    outputs = [each | {"blend": _portable(each["blend"])} if "blend" in each else each for each in fragment["outputs"]]
    return _DEFAULT_STATE | vertex | LACKING_STATE | {"vertex_buffers": buffers}, fragment | {"outputs": outputs}


def _portable(blend: Json) -> Json:
    """The blend constant is a grey, so its colour can stand for its alpha, by which WebGPU cannot scale a colour."""
    color = {key: word.replace("constant_alpha", "constant_color") for key, word in blend["color"].items()}
    return blend | {"color": color}


def target_formats(fragment: Json, shown: Json) -> list[str]:
    """By location. The targets before the one that is shown need attachments, which are not written."""
    kinds = {each["location"]: HOST_SCALARS[each["scalar"]].kind for each in fragment["outputs"]}
    gaps = [_GAP_FORMATS[kinds.get(location, "float")] for location in range(shown["location"])]
    return [*gaps, _TARGET_FORMATS[shown.get("components", 1)]]
