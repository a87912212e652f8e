"""Carries out the plan of a preview on a device. Its stages are WGSL."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shaderlang.diagnostics.wording import joined
from shaderlang.gpu import GpuError, textures
from shaderlang.gpu.conventions import BACKGROUND, BLEND_CONSTANT, SAMPLES, STAGE_FLAGS, as_drawn, target_formats
from shaderlang.gpu.device import TARGET, Device, shader_stage
from shaderlang.gpu.plan import Plan, StageCode
from shaderlang.gpu.roles import Json
from shaderlang.gpu.stages import shown_output
from shaderlang.reflect.scalars import HOST_SCALARS
from shaderlang.reflect.web import webgpu

_WITH_STENCIL = "depth32float-stencil8"
#: By the kind of a scalar.
_SAMPLE_TYPES = {"float": "float", "int": "sint", "uint": "uint"}

#: Where something is bound, its entry in the layout, and wgpu's object.
Binding = tuple[tuple[int, int], Json, Any]


def draw(device: Device, plan: Plan) -> NDArray[np.uint8]:
    """Rows of RGB: the first colour target, as the shader wrote it."""
    pixels = _render(device, plan, is_unclamped=False)
    return pixels.repeat(3, 2) if pixels.shape[2] == 1 else np.pad(pixels, [(0, 0), (0, 0), (0, 1)])[..., :3]


def unclamped(device: Device, plan: Plan) -> NDArray[np.float32]:
    """Rows of what the last fragment of each pixel wrote, without blending."""
    return _render(device, plan, is_unclamped=True)[..., : shown_output(plan.fragment.entry).get("components", 1)]


def _render(device: Device, plan: Plan, is_unclamped: bool) -> NDArray[Any]:
    output = shown_output(plan.fragment.entry)
    *gaps, format = target_formats(plan.fragment.entry, output)
    channels, size = format.index("8"), (*plan.size, 1)
    vertex, fragment = map(_described, as_drawn(plan.vertex.entry, plan.fragment.entry))
    # A target of `f32` takes neither blending nor several samples.
    format, samples, blending, type = (
        (format.replace("8unorm", "32float"), 1, {}, "<f4")
        if is_unclamped
        else (format, SAMPLES, fragment["targets"][output["location"]], "u1")
    )
    targets = [*({"format": each, "write_mask": 0} for each in gaps), {"format": format, **blending}]
    state = _fixed_state(vertex, samples)
    depth_format = state["depth_stencil"]["format"]
    with device.working() as gpu:
        layouts, groups = _bind_groups(gpu, plan)
        pipeline = gpu.create_render_pipeline(
            layout=gpu.create_pipeline_layout(bind_group_layouts=layouts),
            vertex=_stage(gpu, plan.vertex) | {"buffers": vertex["buffers"]},
            fragment=_stage(gpu, plan.fragment) | {"targets": targets},
            **state,
        )

        def attachment(format: str) -> Any:
            usage = "RENDER_ATTACHMENT"
            return gpu.create_texture(size=size, format=format, sample_count=samples, usage=usage).create_view()

        picture = gpu.create_texture(size=size, format=format, usage="RENDER_ATTACHMENT|COPY_SRC")
        color = {"view": picture.create_view(), "clear_value": BACKGROUND}
        if samples > 1:
            color |= {"view": attachment(format), "resolve_target": color["view"]}
        colors = [*({"view": attachment(each)} for each in gaps), color]
        depth = {"view": attachment(depth_format), "depth_clear_value": 0.0 if plan.reverses_depth else 1.0}
        if depth_format == _WITH_STENCIL:
            depth |= {"stencil_clear_value": 0, "stencil_load_op": "clear", "stencil_store_op": "store"}
        encoder = gpu.create_command_encoder()
        commands = encoder.begin_render_pass(
            color_attachments=[each | {"load_op": "clear", "store_op": "store"} for each in colors],
            depth_stencil_attachment=depth | {"depth_load_op": "clear", "depth_store_op": "store"},
        )
        commands.set_pipeline(pipeline)
        commands.set_stencil_reference(0)
        commands.set_blend_constant(BLEND_CONSTANT)
        for index, group in enumerate(groups):
            commands.set_bind_group(index, group)
        for slot, content in enumerate(plan.vertex_buffers):
            commands.set_vertex_buffer(slot, gpu.create_buffer_with_data(data=content, usage="VERTEX"))
        commands.set_index_buffer(gpu.create_buffer_with_data(data=plan.indices.tobytes(), usage="INDEX"), "uint32")
        commands.draw_indexed(len(plan.indices), plan.instances)
        commands.end()
        gpu.queue.submit([encoder.finish()])
        rows = {"bytes_per_row": size[0] * channels * np.dtype(type).itemsize}
        content = gpu.queue.read_texture({"texture": picture}, rows, size)
    return np.frombuffer(content, type).reshape(size[1], size[0], channels)


def _stage(gpu: Any, stage: StageCode) -> Json:
    return shader_stage(gpu, stage.code, stage.entry["emitted_name"][TARGET])


def _described(entry: Json) -> Json:
    """Its state as the TypeScript bindings, and so the live preview, have it."""
    described = webgpu.describe_stage(entry)
    if "unsupported" in described:
        raise GpuError(f"wgpu, which draws previews, lacks {joined(described['unsupported'])}")
    found: Json = _in_snake_case(described)
    return found


def _in_snake_case(data: Any) -> Any:
    if isinstance(data, dict):
        return {re.sub("(?=[A-Z])", "_", key).lower(): _in_snake_case(each) for key, each in data.items()}
    return list(map(_in_snake_case, data)) if isinstance(data, list) else data


def _fixed_state(vertex: Json, samples: int) -> Json:
    primitive, depth = vertex["primitive"], vertex["depth_stencil"]
    covers_by_alpha = samples > 1 and vertex.get("alpha_to_coverage", False)
    return {
        "primitive": primitive | {"strip_index_format": "uint32" if primitive["topology"].endswith("strip") else None},
        "depth_stencil": depth | {"format": _WITH_STENCIL if "stencil_front" in depth else "depth32float"},
        "multisample": {"count": samples, "alpha_to_coverage_enabled": covers_by_alpha},
    }


def _bind_groups(gpu: Any, plan: Plan) -> tuple[list[Any], list[Any]]:
    described: defaultdict[int, list[Json]] = defaultdict(list)
    bound: defaultdict[int, list[Json]] = defaultdict(list)
    for resource in plan.resources:
        visibility = "|".join(STAGE_FLAGS[stage] for stage in resource["stages"] if stage in STAGE_FLAGS)
        for (group, binding), layout, item in _bindings(gpu, plan, resource):
            described[group].append({"binding": binding, "visibility": visibility, **layout})
            bound[group].append({"binding": binding, "resource": item})
    layouts = [gpu.create_bind_group_layout(entries=described[group]) for group in range(max(bound, default=-1) + 1)]
    return layouts, [gpu.create_bind_group(layout=each, entries=bound[group]) for group, each in enumerate(layouts)]


def _bindings(gpu: Any, plan: Plan, resource: Json) -> Iterator[Binding]:
    group = resource.get("group", {}).get(TARGET, resource["set"] or 0)
    place = (group, resource["slot"][TARGET])
    kind = resource["kind"]
    if "size" in resource:
        usage = "storage" if kind == "storage" else "uniform"
        buffer = gpu.create_buffer_with_data(data=plan.buffers[resource["name"]], usage=usage.upper())
        type = "read-only-storage" if kind == "storage" and resource["access"] == "readonly" else usage
        yield place, {"buffer": {"type": type}}, {"buffer": buffer}
    elif "image" not in resource:
        yield place, *_sampler(gpu, plan, "comparison" if kind == "comparison_state" else "filtering")
    else:
        yield place, *_texture(gpu, plan, resource)
        if "sampler_slot" in resource:
            image = resource["image"]
            is_float = HOST_SCALARS[image["scalar"]].is_float
            compares = resource.get("sampler_compares", {}).get(TARGET, image["depth"])
            type = "comparison" if compares else "filtering" if is_float and not image["depth"] else "non-filtering"
            yield (group, resource["sampler_slot"][TARGET]), *_sampler(gpu, plan, type)


def _sampler(gpu: Any, plan: Plan, type: str) -> tuple[Json, Any]:
    address = "repeat" if plan.has_camera else "clamp-to-edge"
    sampler = gpu.create_sampler(
        **{f"address_mode_{axis}": address for axis in "uvw"},
        **{f"{which}_filter": "nearest" if type == "non-filtering" else "linear" for which in ("mag", "min", "mipmap")},
        # The stand-in's depth is 0, and nothing is to be in its shadow.
        compare="always" if type == "comparison" else None,
    )
    return {"sampler": {"type": type}}, sampler


def _texture(gpu: Any, plan: Plan, resource: Json) -> tuple[Json, Any]:
    image = resource["image"]
    view, format = textures.view_of(resource), textures.format_of(resource)
    sample_type = "depth" if image["depth"] else _SAMPLE_TYPES[HOST_SCALARS[image["scalar"]].kind]
    levels = plan.images[resource["name"]]
    description = {"size": levels[0].shape[2::-1], "dimension": view if view in ("1d", "3d") else "2d"}

    if resource["kind"] == "texture":
        texture = gpu.create_texture(**description, format=format, usage="STORAGE_BINDING")
        layout = {"access": webgpu.ACCESS[resource["access"]], "format": format, "view_dimension": view}
        return {"storage_texture": layout}, texture.create_view(dimension=view)

    if image["multisampled"] or image["depth"]:
        # These cannot be copied into, and stay zero.
        samples = SAMPLES if image["multisampled"] else 1
        usage = "TEXTURE_BINDING|RENDER_ATTACHMENT"
        texture = gpu.create_texture(**description, format=format, sample_count=samples, usage=usage)
        sample_type = sample_type.replace("float", "unfilterable-float")
    else:
        usage = "TEXTURE_BINDING|COPY_DST"
        texture = gpu.create_texture(**description, format=format, mip_level_count=len(levels), usage=usage)
        for level, texels in enumerate(levels if textures.is_filled(resource) else []):
            rows = {"bytes_per_row": texels[0, 0].nbytes, "rows_per_image": texels.shape[1]}
            destination = {"texture": texture, "mip_level": level}
            gpu.queue.write_texture(destination, texels.tobytes(), rows, texels.shape[2::-1])
    layout = {"sample_type": sample_type, "view_dimension": view, "multisampled": image["multisampled"]}
    return {"texture": layout}, texture.create_view(dimension=view)
