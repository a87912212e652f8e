"""The macros that `glslc` defines, and the names that are never options."""

from __future__ import annotations

import re
from functools import cache

from shaderlang.glsl.preprocess.conditions import ALWAYS
from shaderlang.glsl.preprocess.macros import Definitions, predefined

_SETTLED = re.compile(r"GL_\w*|VULKAN|__\w*|_WIN32|_WIN64|_MSC_VER|true|false|\w+_(?:H|HPP|INCLUDED|HEADER_GUARD)_*")
_STAGE_MACROS = {
    "vert": "GL_VERTEX_SHADER",
    "tesc": "GL_TESSELLATION_CONTROL_SHADER",
    "tese": "GL_TESSELLATION_EVALUATION_SHADER",
    "geom": "GL_GEOMETRY_SHADER",
    "frag": "GL_FRAGMENT_SHADER",
    "comp": "GL_COMPUTE_SHADER",
}
_EXTENSIONS = """
    EXT_device_group EXT_fragment_shading_rate EXT_multiview EXT_null_initializer EXT_shader_integer_mix
    EXT_shader_non_constant_global_initializers EXT_subgroup_uniform_control_flow EXT_terminate_invocation
    GOOGLE_cpp_style_line_directive GOOGLE_include_directive KHR_blend_equation_advanced NV_shader_sm_builtins
    OVR_multiview OVR_multiview2
"""
_DESKTOP_EXTENSIONS = """
    AMD_gcn_shader AMD_gpu_shader_half_float AMD_gpu_shader_half_float_fetch AMD_gpu_shader_int16 AMD_shader_ballot
    AMD_shader_explicit_vertex_parameter AMD_shader_fragment_mask AMD_shader_image_load_store_lod
    AMD_shader_trinary_minmax AMD_texture_gather_bias_lod ARB_compute_shader ARB_derivative_control ARB_draw_instanced
    ARB_enhanced_layouts ARB_explicit_attrib_location ARB_explicit_uniform_location ARB_fragment_coord_conventions
    ARB_fragment_shader_interlock ARB_gpu_shader5 ARB_gpu_shader_fp64 ARB_gpu_shader_int64 ARB_post_depth_coverage
    ARB_sample_shading ARB_separate_shader_objects ARB_shader_atomic_counters ARB_shader_ballot
    ARB_shader_bit_encoding ARB_shader_draw_parameters ARB_shader_group_vote ARB_shader_image_load_store
    ARB_shader_image_size ARB_shader_stencil_export ARB_shader_storage_buffer_object ARB_shader_texture_image_samples
    ARB_shader_texture_lod ARB_shading_language_420pack ARB_shading_language_packing ARB_sparse_texture2
    ARB_sparse_texture_clamp ARB_tessellation_shader ARB_texture_cube_map_array ARB_texture_gather
    ARB_texture_multisample ARB_texture_query_lod ARB_texture_rectangle ARB_uniform_buffer_object
    ARB_vertex_attrib_64bit ARB_viewport_array EXT_buffer_reference EXT_buffer_reference2 EXT_buffer_reference_uvec2
    EXT_control_flow_attributes EXT_debug_printf EXT_demote_to_helper_invocation EXT_fragment_invocation_density
    EXT_fragment_shader_barycentric EXT_mesh_shader EXT_nonuniform_qualifier EXT_post_depth_coverage EXT_ray_cull_mask
    EXT_ray_flags_primitive_culling EXT_ray_query EXT_ray_tracing EXT_samplerless_texture_functions
    EXT_scalar_block_layout EXT_shader_16bit_storage EXT_shader_8bit_storage EXT_shader_atomic_float
    EXT_shader_atomic_float2 EXT_shader_atomic_int64 EXT_shader_explicit_arithmetic_types
    EXT_shader_explicit_arithmetic_types_float16 EXT_shader_explicit_arithmetic_types_float32
    EXT_shader_explicit_arithmetic_types_float64 EXT_shader_explicit_arithmetic_types_int16
    EXT_shader_explicit_arithmetic_types_int32 EXT_shader_explicit_arithmetic_types_int64
    EXT_shader_explicit_arithmetic_types_int8 EXT_shader_image_int64 EXT_shader_image_load_formatted
    EXT_shader_realtime_clock EXT_shader_subgroup_extended_types_float16 EXT_shader_subgroup_extended_types_int16
    EXT_shader_subgroup_extended_types_int64 EXT_shader_subgroup_extended_types_int8 EXT_shared_memory_block
    EXT_spirv_intrinsics INTEL_shader_integer_functions2 KHR_shader_subgroup_arithmetic KHR_shader_subgroup_ballot
    KHR_shader_subgroup_basic KHR_shader_subgroup_clustered KHR_shader_subgroup_quad KHR_shader_subgroup_shuffle
    KHR_shader_subgroup_shuffle_relative KHR_shader_subgroup_vote NV_compute_shader_derivatives
    NV_conservative_raster_underestimation NV_cooperative_matrix NV_fragment_shader_barycentric
    NV_geometry_shader_passthrough NV_integer_cooperative_matrix NV_mesh_shader NV_ray_tracing
    NV_ray_tracing_motion_blur NV_sample_mask_override_coverage NV_shader_atomic_int64 NV_shader_subgroup_partitioned
    NV_shader_texture_footprint NV_shading_rate_image NV_viewport_array2
"""
_ES_EXTENSIONS = """
    ANDROID_extension_pack_es31a EXT_blend_func_extended EXT_frag_depth EXT_geometry_point_size EXT_geometry_shader
    EXT_gpu_shader5 EXT_primitive_bounding_box EXT_shader_implicit_conversions EXT_shader_io_blocks
    EXT_shader_texture_lod EXT_shadow_samplers EXT_tessellation_point_size EXT_tessellation_shader EXT_texture_buffer
    EXT_texture_cube_map_array NV_shader_noperspective_interpolation OES_geometry_point_size OES_geometry_shader
    OES_gpu_shader5 OES_primitive_bounding_box OES_sample_variables OES_shader_image_atomic OES_shader_io_blocks
    OES_shader_multisample_interpolation OES_standard_derivatives OES_tessellation_point_size OES_tessellation_shader
    OES_texture_3D OES_texture_buffer OES_texture_cube_map_array OES_texture_storage_multisample_2d_array
"""


def is_settled(name: str) -> bool:
    """Whether a name belongs to the compiler, to C++ or to an include guard, and so is simply undefined."""
    return _SETTLED.fullmatch(name) is not None


@cache
def predefined_macros(version: int, is_es: bool, stage: str) -> dict[str, Definitions]:
    extensions = f"{_EXTENSIONS} {_ES_EXTENSIONS if is_es else _DESKTOP_EXTENSIONS}"
    flags = ["GL_ES" if is_es else "GL_core_profile", "GL_FRAGMENT_PRECISION_HIGH"]
    flags += [f"GL_{name}" for name in extensions.split()]
    flags += [_STAGE_MACROS[stage]] if stage in _STAGE_MACROS and not is_es else []
    texts = {"__VERSION__": str(version), "__FILE__": "0", "VULKAN": "100"} | dict.fromkeys(flags, "1")
    return {name: ((ALWAYS, _macro(name, text)),) for name, text in texts.items()}


#: One object for each, so that a header which asks for one is read once for all versions and stages.
_macro = cache(predefined)
