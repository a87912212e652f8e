"""The judge of WGSL: wgpu compiles it, and runs it on lavapipe.

    validate(source)
    output = Buffer(bytes(16))
    dispatch(source, "Main", {(0, 0): Buffer(data, "uniform"), (0, 1): output})
    textures = {(0, 0): Image(texels, kind="sampled"), (0, 1): Sampler("linear")}
    frame = draw({"vert": (source, "Vertex"), "frag": (source, "Fragment")}, textures)

Resources are keyed by (group, binding). How each is bound follows from its declaration; those that the source does not
declare are left out. A depth texture needs `format="depth32f"`.

Row 0 of a frame is where `@builtin(position).y` is 0.5, as in Vulkan, but clip-space y is +1 there, not -1. So a
shader that negates its position's y (`--flip-y`) draws a case's very pixels, with the same fragment coordinates,
derivatives and facing. Without that, `frame.color[::-1]` matches only if the shader uses none of those three.

wgpu is more lenient than a browser: it lets derivatives and barriers stand in non-uniform control flow.
"""

import functools
import os
import re
from contextlib import contextmanager

import numpy as np
import wgpu

from tests.judges.texels import stored_levels
from tests.judges.vulkan import Buffer, Frame, Image, Sampler

from .vulkan.formats import FORMATS

__all__ = ["Buffer", "Image", "Sampler", "dispatch", "draw", "features", "validate"]

# Only what browsers have too, so that `f64`, `i64` and the like stay errors.
WANTED_FEATURES = {
    "clip-distances",
    "dual-source-blending",
    "float32-blendable",
    "float32-filterable",
    "primitive-index",
    "shader-f16",
    "subgroup",
    "texture-adapter-specific-format-features",
}
ENCODINGS = {"f": "float", "i": "sint", "ui": "uint", "": "unorm", "_snorm": "snorm"}
SAMPLE_TYPES = {"f32": "float", "i32": "sint", "u32": "uint"}
ACCESS_MODES = {"read": "read-only", "write": "write-only", "read_write": "read-write"}
ADDRESS_MODES = {"clamp_to_edge": "clamp-to-edge", "repeat": "repeat", "mirrored_repeat": "mirror-repeat"}

_DECLARATION = re.compile(r"((?:@(?:group|binding)\(\s*\d+u?\s*\)\s*){2})var\s*(?:<([^>]*)>)?\s*\w+\s*:\s*([^;]+);")


def features():
    """The optional features that shaders may use, such as "shader-f16"."""
    return _device().features


def validate(source):
    """Fail with wgpu's message unless the module is valid."""
    with _judging() as device:
        device.create_shader_module(code=_for_naga(source))


def _for_naga(source):
    """naga has subgroup operations, but refuses the line that WGSL asks for before them."""
    return source.replace("enable subgroups;", "").replace("diagnostic(off, subgroup_uniformity);", "")


def dispatch(source, entry, resources, groups=(1, 1, 1), constants=None):
    """Run `groups` workgroups, and leave the results in the resources' `data`. `constants` sets overrides."""
    with _judging() as device:
        stage = _stage(source, entry, constants)
        bindings = _Bindings([source], resources, is_compute=True)
        pipeline = device.create_compute_pipeline(layout=bindings.layout, compute=stage)
        encoder = device.create_command_encoder()
        commands = encoder.begin_compute_pass()
        commands.set_pipeline(pipeline)
        bindings.bind(commands)
        commands.dispatch_workgroups(*groups)
        commands.end()
        device.queue.submit([encoder.finish()])
        bindings.read_back()


def draw(
    stages,
    resources=None,
    *,
    size=(4, 4),
    vertices=3,
    instances=1,
    attributes=None,
    topology="triangle_list",
    targets=None,
    depth=None,
    constants=None,
):
    """Draw into targets of `size` (width, height), cleared to 0, and return the `Frame`.

    `stages` maps "vert" and "frag" to `(source, entry)`. `attributes` maps a vertex input's location to an array of
    32-bit numbers with a row for each vertex. `targets` maps a location to a format, by default {0: "rgba32f"}.
    `depth` is a `vulkan.Depth`, which a shader that writes depth needs.
    """
    targets = {0: "rgba32f"} if targets is None else targets
    attributes = attributes or {}
    with _judging() as device:

        def attachment(format):
            usage = "RENDER_ATTACHMENT|COPY_SRC"
            return device.create_texture(size=(*size, 1), format=texture_format(format), usage=usage)

        vertex, fragment = (_stage(*stages[stage], constants) for stage in ("vert", "frag"))
        bindings = _Bindings([source for source, _ in stages.values()], resources or {}, is_compute=False)
        colors = [attachment(targets.get(at, "rgba32f")) for at in range(max(targets, default=-1) + 1)]
        depths = depth and attachment("depth32f")
        pipeline = device.create_render_pipeline(
            layout=bindings.layout,
            vertex=vertex | {"buffers": [vertex_layout(*attribute) for attribute in attributes.items()]},
            primitive={"topology": topology.replace("_", "-")},
            depth_stencil=depth
            and {"format": depths.format, "depth_write_enabled": depth.store, "depth_compare": comparison(depth.test)},
            fragment=fragment | {"targets": [{"format": color.format} for color in colors]},
        )
        encoder = device.create_command_encoder()
        clearing = {"clear_value": (0, 0, 0, 0), "load_op": "clear", "store_op": "store"}
        depth_clearing = {"depth_load_op": "clear", "depth_store_op": "store"}
        commands = encoder.begin_render_pass(
            color_attachments=[{"view": color.create_view(), **clearing} for color in colors],
            depth_stencil_attachment=depth
            and {"view": depths.create_view(), "depth_clear_value": depth.clear, **depth_clearing},
        )
        commands.set_pipeline(pipeline)
        bindings.bind(commands)
        for slot, rows in enumerate(attributes.values()):
            commands.set_vertex_buffer(slot, device.create_buffer_with_data(data=rows.tobytes(), usage="VERTEX"))
        commands.draw(vertices, instances)
        commands.end()
        device.queue.submit([encoder.finish()])
        bindings.read_back()
        drawn = {at: _download(colors[at], format)[0] for at, format in targets.items()}
        return Frame(drawn, depth and _download(depths, "depth32f")[0, ..., 0])


@functools.cache
def _device():
    os.environ["MESA_SHADER_CACHE_DISABLE"] = "true"
    for adapter in wgpu.gpu.enumerate_adapters_sync():
        if (adapter.info["adapter_type"], adapter.info["backend_type"]) == ("CPU", "Vulkan"):
            return adapter.request_device_sync(required_features=sorted(WANTED_FEATURES & adapter.features))
    raise RuntimeError("wgpu finds no Vulkan device that runs on the CPU: install mesa-vulkan-drivers")


@contextmanager
def _judging():
    try:
        yield _device()
    except wgpu.GPUError as error:
        raise AssertionError(f"wgpu: {error}") from None


def _stage(source, entry, constants):
    return {
        "module": _device().create_shader_module(code=_for_naga(source)),
        "entry_point": entry,
        "constants": constants or {},
    }


class _Bindings:
    """Puts on the device the resources that the sources declare."""

    def __init__(self, sources, resources, is_compute):
        self._device = device = _device()
        self._readers = []
        self._text = "\n".join(sources)
        declared = declarations(self._text)
        bound = [slot for slot in declared if slot in resources]

        self._groups, layouts = [], []
        for group in range(max((group + 1 for group, _ in bound), default=0)):
            described, entries = [], []
            for slot in (slot for slot in bound if slot[0] == group):
                words = declared[slot]
                layout, resource = self._place(resources[slot], *words)
                is_written = "write" in words or "read_write" in words
                visibility = "COMPUTE" if is_compute else "FRAGMENT" if is_written else "VERTEX|FRAGMENT"
                described.append({"binding": slot[1], "visibility": visibility, **layout})
                entries.append({"binding": slot[1], "resource": resource})
            layouts.append(device.create_bind_group_layout(entries=described))
            self._groups.append(device.create_bind_group(layout=layouts[-1], entries=entries))
        self.layout = device.create_pipeline_layout(bind_group_layouts=layouts)

    def bind(self, commands):
        for index, group in enumerate(self._groups):
            commands.set_bind_group(index, group)

    def read_back(self):
        for reader in self._readers:
            reader()

    def _place(self, resource, kind, *parameters):
        """The layout and the device's object for a resource whose address space or type is `kind<parameters>`."""
        expected = Image if kind.startswith("texture") else Sampler if kind.startswith("sampler") else Buffer
        assert isinstance(resource, expected), f"the shader declares a {kind}, and was given {resource}"
        return {Buffer: self._buffer, Image: self._texture, Sampler: self._sampler}[expected](
            resource, kind, parameters
        )

    def _buffer(self, resource, kind, parameters):
        assert resource.kind == kind, f"the shader declares a {kind} buffer, and was given a {resource.kind} buffer"
        size = len(resource.data)
        data = padded(resource, self._text)
        buffer = self._device.create_buffer_with_data(data=data, usage=f"{kind.upper()}|COPY_SRC")
        self._readers.append(lambda: setattr(resource, "data", bytes(self._device.queue.read_buffer(buffer))[:size]))
        type = "read-only-storage" if kind == "storage" and "read_write" not in parameters else kind
        return {"buffer": {"type": type}}, {"buffer": buffer, "offset": 0, "size": len(data)}

    def _sampler(self, resource, kind, _parameters):
        sampler = self._device.create_sampler(
            **dict.fromkeys(("min_filter", "mag_filter", "mipmap_filter"), resource.filter),
            **{f"address_mode_{axis}": ADDRESS_MODES[resource.address] for axis in "uvw"},
            compare=resource.compare and comparison(resource.compare),
        )
        filtering = "filtering" if resource.filter == "linear" else "non-filtering"
        return {"sampler": {"type": "comparison" if kind == "sampler_comparison" else filtering}}, sampler

    def _texture(self, image, kind, parameters):
        name, levels = stored_levels(image)
        is_storage, is_depth = "storage" in kind, FORMATS[name].is_depth
        dimension = image.shape.lower().replace("_", "-")
        usage = "STORAGE_BINDING" if is_storage else "TEXTURE_BINDING"
        texture = self._device.create_texture(
            size=levels[0].shape[2::-1],
            dimension=dimension if dimension in ("1d", "3d") else "2d",
            format="depth16unorm" if is_depth else texture_format(name),
            mip_level_count=len(levels),
            usage=f"{usage}|COPY_SRC|COPY_DST",
        )
        for level, texels in enumerate(levels):
            if name == "depth32f":  # WebGPU can copy into no depth format but the 16-bit one
                texels = np.round(texels * 0xFFFF).astype(np.uint16)
            rows = {"bytes_per_row": texels[0, 0].nbytes, "rows_per_image": texels.shape[1]}
            destination = {"texture": texture, "mip_level": level}
            self._device.queue.write_texture(destination, texels, rows, texels.shape[2::-1])

        view = texture.create_view(dimension=dimension)
        if not is_storage:
            sample_type = "depth" if "depth" in kind else SAMPLE_TYPES[parameters[0]]
            return {"texture": {"sample_type": sample_type, "view_dimension": dimension}}, view
        self._readers.append(lambda: setattr(image, "data", _download(texture, name).reshape(image.data.shape)))
        layout = {"access": ACCESS_MODES[parameters[1]], "format": texture.format, "view_dimension": dimension}
        return {"storage_texture": layout}, view


def declarations(source):
    """For each (group, binding), the words of its address space, or else of its type."""
    declared = {}
    for attributes, space, type in _DECLARATION.findall(re.sub(r"//.*", "", source)):
        numbers = dict(re.findall(r"(\w+)\(\s*(\d+)", attributes))
        declared[int(numbers["group"]), int(numbers["binding"])] = re.findall(r"\w+", space or type)
    return declared


def padded(buffer, source):
    """A binding must cover its struct's tail padding, but more bytes would lengthen a runtime-sized array."""
    multiple = 4 if buffer.kind == "storage" and "arrayLength" in source else 16
    return buffer.data + bytes(-len(buffer.data) % multiple if buffer.data else multiple)


def texture_format(name):
    channels_and_bits, suffix = re.fullmatch(r"([a-z]+\d+)(.*)", name).groups()
    return channels_and_bits + ENCODINGS[suffix]


def comparison(word):
    return word.replace("_or_", "_").replace("_", "-")


def vertex_layout(location, rows):
    component = {"f": "float32", "i": "sint32", "u": "uint32"}[rows.dtype.kind]
    format = f"{component}x{rows[0].size}".removesuffix("x1")
    attribute = {"format": format, "offset": 0, "shader_location": location}
    return {"array_stride": rows[0].nbytes, "step_mode": "vertex", "attributes": [attribute]}


def _download(texture, name):
    """Level 0, indexed by layer or z, y, x and channel."""
    format = FORMATS[name]
    width, height, layers = texture.size
    rows = {"bytes_per_row": width * format.channels * np.dtype(format.dtype).itemsize, "rows_per_image": height}
    data = _device().queue.read_texture({"texture": texture}, rows, texture.size)
    return np.frombuffer(data, format.dtype).reshape(layers, height, width, format.channels).copy()
