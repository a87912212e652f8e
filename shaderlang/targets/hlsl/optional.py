"""The passes that only some features need, by their place in the order. Other shaders do not even import them."""

from __future__ import annotations

from collections.abc import Iterator

from shaderlang.ir.features import Feature
from shaderlang.ir.operation import Operation
from shaderlang.ir.operations import REDUCTIONS
from shaderlang.link.program import Program
from shaderlang.passes.module import Module
from shaderlang.passes.runner import Pass


def before_stage_io(features: set[Feature]) -> Iterator[Pass]:
    if Feature.RAY_PIPELINE in features:
        from shaderlang.passes.lower_ray_parameters import lower_ray_parameters

        yield Pass(lower_ray_parameters)


def after_stage_io(features: set[Feature], program: Program) -> Iterator[Pass]:
    if Feature.RAY_PIPELINE in features or Feature.MESH in features:
        from shaderlang.targets.hlsl.payloads import declare_payloads

        yield Pass(declare_payloads, program)
    if Feature.MESH in features:
        from shaderlang.passes.lower_mesh_outputs import lower_mesh_outputs
        from shaderlang.targets.hlsl.gather_mesh_outputs import gather_mesh_outputs

        yield Pass(lower_mesh_outputs)
        yield Pass(gather_mesh_outputs)
    if Feature.PER_VERTEX in features:
        from shaderlang.targets.hlsl.read_vertices import read_vertices

        yield Pass(read_vertices)


def after_gathering(features: set[Feature], module: Module) -> Iterator[Pass]:
    if Feature.MESH in features:
        from shaderlang.targets.hlsl.launch_once import launch_once

        yield Pass(launch_once)
    if Feature.RAY_PIPELINE in features or Feature.RAY_QUERY in features:
        from shaderlang.targets.hlsl.describe_rays import describe_rays

        yield Pass(describe_rays)
    if Feature.PATCH_VERTICES in features or Feature.SAMPLE_POSITION in features:
        from shaderlang.targets.hlsl.derive_builtins import derive_builtins

        yield Pass(derive_builtins)
    if Feature.SUBGROUPS in features and any(map(_is_lacking_reduction, module.operations())):
        from shaderlang.targets.hlsl.reduce_by_lanes import reduce_by_lanes

        yield Pass(reduce_by_lanes)
    if Feature.INT64 in features:
        from shaderlang.targets.text.narrow_switches import narrow_switches

        yield Pass(narrow_switches)


def _is_lacking_reduction(operation: Operation) -> bool:
    reduction = REDUCTIONS.get(operation)
    by_loop = Feature.SUBGROUP_SCANS in operation.features or Feature.SUBGROUP_CLUSTERS in operation.features
    return reduction is not None and (by_loop or reduction.combination in ("and", "or", "xor"))


def after_decomposing(features: set[Feature]) -> Iterator[Pass]:
    if Feature.MESH in features:
        from shaderlang.targets.hlsl.split_payload_copies import split_payload_copies

        yield Pass(split_payload_copies)
    if Feature.BUFFER_ARRAYS in features:
        from shaderlang.targets.text.wrap_buffer_arrays import wrap_buffer_arrays

        yield Pass(wrap_buffer_arrays, ["uniform"])
