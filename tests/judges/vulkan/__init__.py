"""Runs SPIR-V, unchanged, on lavapipe, Mesa's Vulkan driver for the CPU. `scripts/judges/vulkan` installs it.

A shader is `(code, entry)`, and stages are named as in SL. Resources are keyed by `(set, binding)`; a list fills an
array, and variables that share a binding share its resource. `test_vulkan.py` has working examples, and
`spirv.from_glsl` compiles a GLSL twin, which tells a fault of the driver from one of ours.

    output = Buffer(bytes(16))
    dispatch(code, "Main", {(0, 0): output}, specialization={3: np.uint32(12)})     # then read `output.data`
    frame = draw({"vert": (code, "Vertex"), "frag": (code, "Fragment")})            # `frame.color[y, x]`
    frame = draw({"task": (code, "Cull"), "mesh": (code, "Expand"), "frag": (code, "Shade")}, groups=(2, 1, 1))
    frame = draw(stages, viewports=[(0, 0, 2, 4), (2, 0, 2, 4)], depth=Depth(stencil=0))     # `frame.stencil[y, x]`

Device addresses are put into a buffer's bytes before the run. `push` and the data of a shader record take such a
`Buffer` too. A buffer that is only pointed to is read back as well.

    nodes = Buffer(data, addresses={8: Address(offset=16)})        # at byte 8, the address of its own byte 16
    dispatch(code, "Main", {}, push=Buffer(bytes(8), addresses={0: Address(nodes)}))

A `Scene` is a resource for any stage, and `trace` runs a ray pipeline:

    wall = Triangles([(0, 0, 1), (4, 0, 1), (0, 4, 1)], opaque=False)
    scene = Scene([Instance(wall, custom_index=7), Instance(Boxes([(0, 0, 2), (1, 1, 3)]), mask=2, record_offset=1)])
    hit = [HitGroup((code, "Surface"), any_hit=(code, "Cutout")), HitGroup(intersection=(code, "Ball"), data=radius)]
    trace((code, "Camera"), {(0, 0): scene, (0, 1): output}, (4, 4, 1), miss=[(code, "Sky")], hit=hit, depth=2)

The other resources:

    Image(texels, kind="storage")                        # or "combined", "sampled"; and `Sampler("linear")`
    Image(texels, kind="input", attachment_index=1)      # an input attachment
    MultisampleImage(samples, kind="input")              # `samples[y, x, sample, channel]`; or "combined", "sampled"
    TexelBuffer(texels, "rgba8")                         # or with kind="storage"

With `validate=True`, any error or warning of Khronos's validation layer fails the run. That is the default for `trace`,
for mesh draws, and where a resource or `push` is a scene, a texel buffer, an input attachment or a `MultisampleImage`,
or holds addresses. Otherwise run `spirv.validate` first, since a driver may crash on invalid SPIR-V. The driver has a
process of its own, so a crash or a hang raises `DriverCrash`. VK_ICD_FILENAMES selects another build of lavapipe.

Lavapipe 26.2 lacks these, so only `spirv.validate` can judge them:

- barycentrics and per-vertex inputs, and shading rates;
- 16-bit stage inputs and outputs, and atomics on `f16` or `f64`;
- subgroup operations outside the fragment, compute, task and mesh stages. A subgroup has 8 invocations with AVX2;
- multiview in a mesh draw, where to read `view_index` crashes.

It has these faults and habits, from GLSL too:

- A loop that tests a pointer for null and then reads through it, as `while (node != null)`, crashes. The same walk
  as a `do` loop, which tests last, works, and so does an `if`.
- A store to `cull_primitive` of a computed `bool` may cull by mistake, depending on earlier draws, and crashes if it
  differs between invocations. So `shc` stores a constant in each arm of an `if`.
- The length of a buffer that is picked by a non-uniform index is that of the first invocation's buffer.
- In a hit stage, a store to a fixed address takes its value from the launch with the least x, though that hit nothing.
- A report of a hit that is refused still replaces the attribute of an earlier one from the same invocation.
- `f64(f32(x))` becomes `x`, with no rounding, unless something such as a `clamp` stands between.
- `i32.Min / -1` wraps, and so shows no fault.
"""

from .compute import dispatch
from .graphics import Attribute, Depth, Frame, Target, VertexBuffer, draw
from .multisample import MultisampleImage
from .rays import HitGroup, trace
from .resources import Address, Buffer, Image, Sampler, TexelBuffer
from .scenes import Boxes, Instance, Scene, Triangles
from .worker import DriverCrash

__all__ = [
    "Address",
    "Attribute",
    "Boxes",
    "Buffer",
    "Depth",
    "DriverCrash",
    "Frame",
    "HitGroup",
    "Image",
    "Instance",
    "MultisampleImage",
    "Sampler",
    "Scene",
    "Target",
    "TexelBuffer",
    "Triangles",
    "VertexBuffer",
    "dispatch",
    "draw",
    "trace",
]
