"""The names of GLSL and HLSL, and a few of WGSL, each with what SL has for it. `habits` looks them up.

`misspelt` finds a name that differs from SL's only in case and underscores, so `subgroupAdd` needs no row.
"""


def _by_name(rows: dict[str, str]) -> dict[str, str]:
    """Turns rows of what SL has, each with the names for that, the other way round."""
    return {name: own for own, names in rows.items() for name in names.split()}


#: Types that can stand before a name, other than numbers.
TYPES = _by_name(
    {
        "acceleration_structure": "accelerationStructureEXT RaytracingAccelerationStructure",
        "ray_query": "rayQueryEXT",
        "texel_buffer": "samplerBuffer textureBuffer",
        "texel_buffer[i32]": "isamplerBuffer itextureBuffer",
        "texel_buffer[u32]": "usamplerBuffer utextureBuffer",
        "storage_texel_buffer": "imageBuffer",
        "storage_texel_buffer[i32]": "iimageBuffer",
        "storage_texel_buffer[u32]": "uimageBuffer",
        "input_attachment": "subpassInput",
        "input_attachment[i32]": "isubpassInput",
        "input_attachment[u32]": "usubpassInput",
        "input_attachment_ms": "subpassInputMS",
        "input_attachment_ms[i32]": "isubpassInputMS",
        "input_attachment_ms[u32]": "usubpassInputMS",
    }
)

#: Names with a drop-in replacement.
RENAMED = {
    "mix": "lerp",
    "frac": "fract",
    "inversesqrt": "rsqrt",
    "inverseSqrt": "rsqrt",
    "radians": "deg2rad",
    "degrees": "rad2deg",
    "roundEven": "roundeven",
    "mad": "fma",
    **dict.fromkeys(["dFdx", "dpdx"], "ddx"),
    **dict.fromkeys(["dFdy", "dpdy"], "ddy"),
    **dict.fromkeys(["dFdxFine", "ddx_fine"], "ddxfine"),
    **dict.fromkeys(["dFdyFine", "ddy_fine"], "ddyfine"),
    **dict.fromkeys(["dFdxCoarse", "ddx_coarse"], "ddxcoarse"),
    **dict.fromkeys(["dFdyCoarse", "ddy_coarse"], "ddycoarse"),
    **dict.fromkeys(["bitCount", "countbits"], "count_ones"),
    **dict.fromkeys(["bitfieldReverse", "reversebits"], "reverse_bits"),
    **dict.fromkeys(["findMSB", "firstbithigh"], "first_leading_bit"),
    **dict.fromkeys(["findLSB", "firstbitlow"], "first_trailing_bit"),
    "bitfieldExtract": "extract_bits",
    "bitfieldInsert": "insert_bits",
    **dict.fromkeys(["floatBitsToInt", "asint"], "bitcast[i32]"),
    **dict.fromkeys(["floatBitsToUint", "asuint"], "bitcast[u32]"),
    **dict.fromkeys(["intBitsToFloat", "uintBitsToFloat", "asfloat"], "bitcast[f32]"),
    **dict.fromkeys(["barrier", "GroupMemoryBarrierWithGroupSync", "workgroupBarrier"], "workgroup_barrier"),
    **dict.fromkeys(["samplerCube", "TextureCube"], "sampler_cube"),
    **dict.fromkeys(["sampler2DArray", "Texture2DArray"], "sampler2D_array"),
    "sampler2DShadow": "depth_sampler2D",
    "Texture2D": "sampled2D",
    "SamplerState": "sampler_state",
    "SamplerComparisonState": "comparison_state",
    **dict.fromkeys(["countOneBits", "popcount"], "count_ones"),
    "ceiling": "ceil",
    "static_assert": "const_assert",
    **dict.fromkeys(["nonuniformEXT", "NonUniformResourceIndex"], "non_uniform"),
    **dict.fromkeys(["printf", "debugPrintfEXT"], "debug_print"),
} | _by_name(
    {
        "add_carry": "uaddCarry",
        "sub_borrow": "usubBorrow",
        "dot": "dotEXT",
        "clock": "clock2x32ARB",
        "memory_fence": "memoryBarrier memoryBarrierBuffer memoryBarrierImage DeviceMemoryBarrier AllMemoryBarrier",
        "workgroup_fence": "memoryBarrierShared groupMemoryBarrier GroupMemoryBarrier",
        "storage_barrier": "DeviceMemoryBarrierWithGroupSync",
        "begin_interlock": "beginInvocationInterlockARB",
        "end_interlock": "endInvocationInterlockARB",
        "subgroup_add": "WaveActiveSum",
        "subgroup_mul": "WaveActiveProduct",
        "subgroup_min": "WaveActiveMin",
        "subgroup_max": "WaveActiveMax",
        "subgroup_and": "WaveActiveBitAnd",
        "subgroup_or": "WaveActiveBitOr",
        "subgroup_xor": "WaveActiveBitXor",
        "subgroup_all": "WaveActiveAllTrue",
        "subgroup_any": "WaveActiveAnyTrue",
        "subgroup_all_equal": "WaveActiveAllEqual",
        "subgroup_elect": "WaveIsFirstLane",
        "subgroup_ballot": "WaveActiveBallot",
        "subgroup_exclusive_add": "WavePrefixSum",
        "subgroup_exclusive_mul": "WavePrefixProduct",
        "subgroup_broadcast_first": "WaveReadLaneFirst",
        "subgroup_shuffle": "WaveReadLaneAt",
        "subgroup_quad_broadcast": "QuadReadLaneAt quadBroadcast",
        "subgroup_quad_swap_horizontal": "QuadReadAcrossX quadSwapX",
        "subgroup_quad_swap_vertical": "QuadReadAcrossY quadSwapY",
        "subgroup_quad_swap_diagonal": "QuadReadAcrossDiagonal quadSwapDiagonal",
        "accept_hit_and_end": "AcceptHitAndEndSearch",
        "ray_flags.None": "gl_RayFlagsNoneEXT RAY_FLAG_NONE",
        "ray_flags.Opaque": "gl_RayFlagsOpaqueEXT RAY_FLAG_FORCE_OPAQUE",
        "ray_flags.NoOpaque": "gl_RayFlagsNoOpaqueEXT RAY_FLAG_FORCE_NON_OPAQUE",
        "ray_flags.TerminateOnFirstHit": "gl_RayFlagsTerminateOnFirstHitEXT RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH",
        "ray_flags.SkipClosestHitShader": "gl_RayFlagsSkipClosestHitShaderEXT RAY_FLAG_SKIP_CLOSEST_HIT_SHADER",
        "ray_flags.CullBackFacingTriangles": "gl_RayFlagsCullBackFacingTrianglesEXT "
        "RAY_FLAG_CULL_BACK_FACING_TRIANGLES",
        "ray_flags.CullFrontFacingTriangles": "gl_RayFlagsCullFrontFacingTrianglesEXT "
        "RAY_FLAG_CULL_FRONT_FACING_TRIANGLES",
        "ray_flags.CullOpaque": "gl_RayFlagsCullOpaqueEXT RAY_FLAG_CULL_OPAQUE",
        "ray_flags.CullNoOpaque": "gl_RayFlagsCullNoOpaqueEXT RAY_FLAG_CULL_NON_OPAQUE",
        "ray_flags.SkipTriangles": "gl_RayFlagsSkipTrianglesEXT RAY_FLAG_SKIP_TRIANGLES",
        "ray_flags.SkipAABBs": "gl_RayFlagsSkipAABBEXT RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES",
    }
)

#: By GLSL's name, or by HLSL's semantic or function.
BUILTINS = _by_name(
    {
        "position": "gl_Position SV_Position",
        "point_size": "gl_PointSize",
        "clip_distance": "gl_ClipDistance SV_ClipDistance",
        "cull_distance": "gl_CullDistance SV_CullDistance",
        "vertex_index": "gl_VertexID gl_VertexIndex SV_VertexID",
        "instance_index": "gl_InstanceID gl_InstanceIndex SV_InstanceID InstanceIndex",
        "base_vertex": "gl_BaseVertex SV_StartVertexLocation",
        "base_instance": "gl_BaseInstance SV_StartInstanceLocation",
        "draw_index": "gl_DrawID",
        "layer": "gl_Layer SV_RenderTargetArrayIndex",
        "viewport_index": "gl_ViewportIndex SV_ViewportArrayIndex",
        "view_index": "gl_ViewIndex SV_ViewID",
        "primitive_index": "gl_PrimitiveID gl_PrimitiveIDIn SV_PrimitiveID PrimitiveIndex",
        "primitive_shading_rate": "gl_PrimitiveShadingRateEXT",
        "cull_primitive": "gl_CullPrimitiveEXT SV_CullPrimitive",
        "invocation_index": "gl_InvocationID SV_OutputControlPointID SV_GSInstanceID",
        "tess_level_outer": "gl_TessLevelOuter SV_TessFactor",
        "tess_level_inner": "gl_TessLevelInner SV_InsideTessFactor",
        "tess_coord": "gl_TessCoord SV_DomainLocation",
        "patch_vertices": "gl_PatchVerticesIn",
        "frag_coord": "gl_FragCoord",
        "frag_depth": "gl_FragDepth SV_Depth",
        "front_facing": "gl_FrontFacing SV_IsFrontFace",
        "point_coord": "gl_PointCoord",
        "sample_index": "gl_SampleID SV_SampleIndex",
        "sample_mask": "gl_SampleMask gl_SampleMaskIn SV_Coverage",
        "sample_position": "gl_SamplePosition",
        "helper_invocation": "gl_HelperInvocation helperInvocationEXT IsHelperLane",
        "barycentrics": "gl_BaryCoordEXT SV_Barycentrics",
        "shading_rate": "gl_ShadingRateEXT SV_ShadingRate",
        "stencil_reference": "gl_FragStencilRefARB SV_StencilRef",
        "global_invocation_indices": "gl_GlobalInvocationID SV_DispatchThreadID",
        "local_invocation_indices": "gl_LocalInvocationID SV_GroupThreadID",
        "local_invocation_index": "gl_LocalInvocationIndex SV_GroupIndex",
        "workgroup_indices": "gl_WorkGroupID SV_GroupID",
        "workgroup_count": "gl_NumWorkGroups",
        "workgroup_size": "gl_WorkGroupSize",
        "subgroup_size": "gl_SubgroupSize WaveGetLaneCount",
        "subgroup_invocation_index": "gl_SubgroupInvocationID WaveGetLaneIndex",
        "subgroup_index": "gl_SubgroupID",
        "subgroup_count": "gl_NumSubgroups",
        **{f"subgroup_{word}_mask": f"gl_Subgroup{word.title()}Mask" for word in ("eq", "ge", "gt", "le", "lt")},
        "launch_indices": "gl_LaunchIDEXT DispatchRaysIndex",
        "launch_size": "gl_LaunchSizeEXT DispatchRaysDimensions",
        "world_ray_origin": "gl_WorldRayOriginEXT WorldRayOrigin",
        "world_ray_direction": "gl_WorldRayDirectionEXT WorldRayDirection",
        "object_ray_origin": "gl_ObjectRayOriginEXT ObjectRayOrigin",
        "object_ray_direction": "gl_ObjectRayDirectionEXT ObjectRayDirection",
        "ray_tmin": "gl_RayTminEXT RayTMin",
        "ray_tmax": "gl_RayTmaxEXT RayTCurrent",
        "incoming_ray_flags": "gl_IncomingRayFlagsEXT RayFlags",
        "object_to_world": "gl_ObjectToWorldEXT ObjectToWorld3x4",
        "world_to_object": "gl_WorldToObjectEXT WorldToObject3x4",
        "instance_custom_index": "gl_InstanceCustomIndexEXT InstanceID",
        "geometry_index": "gl_GeometryIndexEXT GeometryIndex",
        "hit_distance": "gl_HitTEXT",
        "hit_kind": "gl_HitKindEXT HitKind",
        "hit_triangle_vertex_positions": "gl_HitTriangleVertexPositionsEXT",
    }
)

#: The arguments of attributes, other than builtins.
ATTRIBUTE_WORDS = _by_name(
    {
        "frag": "pixel",
        "comp": "kernel",
        "tess_control": "hull tesc tessellation_control",
        "tess_eval": "domain tese tess_evaluation tessellation_evaluation",
        "task": "amplification",
        "ray_gen": "rgen raygeneration ray_generation",
        "closest_hit": "rchit",
        "any_hit": "rahit",
        "miss": "rmiss",
        "intersection": "rint",
        "callable": "rcall",
        "flat": "nointerpolation",
        "lines": "line",
        "triangles": "triangle tri",
        "quads": "derivative_group_quadsNV derivative_group_quadsKHR",
        "linear": "derivative_group_linearNV derivative_group_linearKHR",
        **{
            f"{unit}_{order}": f"{unit}_interlock_{order}"
            for unit in ("pixel", "sample")
            for order in ("ordered", "unordered")
        },
    }
)

#: Words before a declaration, each with the attribute that says the same.
QUALIFIERS = _by_name(
    {
        "mediump": "mediump lowp",
        "precise": "precise",
        "coherent": "coherent globallycoherent",
        "row_major": "row_major",
        "per_primitive": "perprimitiveEXT",
        "per_vertex": "pervertexEXT",
    }
)

#: Attributes, each with SL's name for it.
ATTRIBUTES = QUALIFIERS | _by_name(
    {
        "entry": "shader",
        "workgroup": "numthreads workgroup_size",
        "set": "group",
        "output": "outputtopology",
        "max_vertices": "maxvertexcount",
        "early_fragment_tests": "earlydepthstencil",
        "attachment_index": "input_attachment_index",
        "hit_attribute": "hitAttributeEXT",
    }
)

_RAY = "pass `origin`, `direction`, `tmin` and `tmax` to `scene.Trace` or `scene.Query`"
_MESH = "give the mesh entry point a parameter `mesh: mesh_output[Vertex]`"

#: Words that make a declaration what it is, wherever they stand in it. Of several, the first here counts.
DECLARATIONS = _by_name(
    {
        "give `[workgroup(Size)]` an option: `[constant_id(0)] option Size: u32 = 64;`": (
            "local_size_x_id local_size_y_id local_size_z_id"
        ),
        "give the function `[entry(comp), workgroup(8, 8)]`": "local_size_x local_size_y local_size_z",
        "declare an option: `[constant_id(0)] option Size: u32 = 64;`": "constant_id",
        "declare a `struct Node`, and point at it with a `ptr[Node]`": "buffer_reference",
        "declare it in a block: `external { [attachment_index(0)] albedo: input_attachment }`": (
            "input_attachment_index SubpassInput SubpassInputMS"
        ),
        "declare it in a block: `external { scene: acceleration_structure }`": (
            "accelerationStructureEXT RaytracingAccelerationStructure"
        ),
        "declare it in a block: `external { record: shader_record[T] }`": "shaderRecordEXT",
        "declare it in a block: `external { texels: texel_buffer[f32] }`": "samplerBuffer textureBuffer",
        "declare it in a block: `external { texels: storage_texel_buffer[f32, readwrite, rgba8] }`": (
            "RWBuffer imageBuffer"
        ),
        "pass any variable: `scene.Trace(origin, direction, tmin, tmax, inout payload)`": "rayPayloadEXT",
        "pass any variable: `call_shader(index, inout data)`": "callableDataEXT",
        "give the entry point a parameter `inout payload: Payload`": "rayPayloadInEXT callableDataInEXT",
        "read a parameter `[hit_attribute] weights: vec2`, or pass it to `report_hit(t, kind, attribute)`": (
            "hitAttributeEXT"
        ),
        "give the task and mesh entry points a parameter `payload: task_payload[Payload]`": "taskPayloadSharedEXT",
        "give the function `[output(triangles), max_vertices(64), max_primitives(64)]`": "max_primitives",
        _RAY: "RayDesc",
    }
)

#: What a query tells of a hit or a candidate: SL's method, and the ends of GLSL's function and of HLSL's methods.
_OF_A_HIT = [
    ("InstanceIndex", "InstanceId", "InstanceIndex"),
    ("InstanceCustomIndex", "InstanceCustomIndex", "InstanceID"),
    ("RecordOffset", "InstanceShaderBindingTableRecordOffset", "InstanceContributionToHitGroupIndex"),
    ("GeometryIndex", "GeometryIndex", "GeometryIndex"),
    ("PrimitiveIndex", "PrimitiveIndex", "PrimitiveIndex"),
    ("Barycentrics", "Barycentrics", "TriangleBarycentrics"),
    ("IsFrontFace", "FrontFace", "TriangleFrontFace"),
    ("ObjectRayOrigin", "ObjectRayOrigin", "ObjectRayOrigin"),
    ("ObjectRayDirection", "ObjectRayDirection", "ObjectRayDirection"),
    ("ObjectToWorld", "ObjectToWorld", "ObjectToWorld3x4"),
    ("WorldToObject", "WorldToObject", "WorldToObject3x4"),
    ("Distance", "T", None),
    ("TriangleVertexPositions", "TriangleVertexPositions", None),
]
#: SL's method of `atomic` and its arguments, and the ends of GLSL's functions and of HLSL's.
_ATOMICS = [
    *[(word, "value", word, word) for word in ("Add", "Min", "Max", "And", "Or", "Xor", "Exchange")],
    ("CompareExchange", "expected, desired", "CompSwap", "CompareExchange"),
    ("Load", "", "Load", None),
    ("Store", "value", "Store", None),
]

#: Methods, each with those of SL that it may be.
METHODS = {
    **dict.fromkeys(["length", "len", "GetDimensions"], "Size"),
    "Load": "Fetch Read",
    "Store": "Write",
    "SubpassLoad": "Read",
    "SampleLod": "SampleLevel",
    "SampleCmp": "SampleDepthComp",
    "SampleCmpLevelZero": "SampleDepthCompLevelZero",
    "GatherCmp": "GatherDepthComp",
    "Append": "Emit",
    "RestartStrip": "EndPrimitive",
    **{f"Interlocked{hlsl}": f"{own} Atomic{own}" for own, _, _, hlsl in _ATOMICS if hlsl},
    "Abort": "Terminate",
    "CommitNonOpaqueTriangleHit": "ConfirmHit",
    "CommitProceduralPrimitiveHit": "GenerateHit",
    "RayTMin": "TMin",
    "RayFlags": "Flags",
    "CommittedRayT": "Distance",
    "CandidateTriangleRayT": "CandidateDistance",
    **{f"Committed{hlsl}": own for own, _, hlsl in _OF_A_HIT if hlsl},
    **{f"Candidate{hlsl}": f"Candidate{own}" for own, _, hlsl in _OF_A_HIT if hlsl and hlsl != own},
}

#: Names whose use has another shape.
REPHRASED = {
    **dict.fromkeys(["texture", "tex2D", "textureSample"], "sample with a method: `albedo.Sample(uv)`"),
    **dict.fromkeys(["textureLod", "tex2Dlod"], "sample with a method: `albedo.SampleLevel(uv, lod)`"),
    **dict.fromkeys(
        ["textureProj", "tex2Dproj"], "divide first, and sample with a method: `albedo.Sample(p.xy / p.z)`"
    ),
    "textureGrad": "sample with a method: `albedo.SampleGrad(uv, dx, dy)`",
    "textureGather": "gather with a method: `albedo.Gather(uv, 0)`",
    "texelFetch": "fetch with a method: `albedo.Fetch(texel, lod)`",
    **dict.fromkeys(["textureSize", "imageSize"], "ask the image: `albedo.Size()`"),
    "imageLoad": "read with a method: `image.Read(texel)`",
    "imageStore": "write with a method: `image.Write(texel, value)`",
    **dict.fromkeys(["image2D", "RWTexture2D"], "a storage image is `texture2D[f32, readwrite, rgba8]`"),
    **dict.fromkeys(["mod", "fmod"], "write `a % b`, whose result has the sign of `b`"),
    "mul": "write `a * b`",
    "clip": "write `if (x < 0) discard;`",
    "void": "leave the result type out",
    "gl_FragColor": "return the colour from the fragment entry point",
    **dict.fromkeys(["lessThan", "greaterThan", "equal", "notEqual"], "`<`, `>`, `==` and `!=` compare vectors"),
    **{
        f"atomic{glsl}": f"call `counter.{own}({arguments})` on an `atomic[u32]`"
        for own, arguments, glsl, _ in _ATOMICS
    },
    **{
        f"imageAtomic{glsl}": f"call `image.Atomic{own}({', '.join(filter(None, ['texel', arguments]))})`"
        for own, arguments, glsl, _ in _ATOMICS
    },
    **{
        f"Interlocked{hlsl}": f"call `counter.{own}({arguments})` on an `atomic[u32]`, "
        f"or `image.Atomic{own}(texel, {arguments})`"
        for own, arguments, _, hlsl in _ATOMICS
        if hlsl
    },
    **{
        f"rayQueryGetIntersection{glsl}EXT": f"ask the query: `query.{own}()`, or `query.Candidate{own}()`"
        for own, glsl, _ in _OF_A_HIT
    },
    **{
        f"rayQuery{glsl}EXT": f"call a method of the query: `query.{own}`"
        for glsl, own in [
            ("Proceed", "Proceed()"),
            ("Terminate", "Terminate()"),
            ("ConfirmIntersection", "ConfirmHit()"),
            ("GenerateIntersection", "GenerateHit(t)"),
            ("GetRayTMin", "TMin()"),
            ("GetRayFlags", "Flags()"),
            ("GetWorldRayOrigin", "WorldRayOrigin()"),
            ("GetWorldRayDirection", "WorldRayDirection()"),
            ("GetIntersectionCandidateAABBOpaque", "CandidateIsOpaque()"),
        ]
    },
} | _by_name(
    {
        "write `let low = mul_extended(a, b, out high);`": "umulExtended imulExtended",
        "write `bitcast[u64](clock())`": "clockARB",
        "write `bitcast[u64](words)`": "packUint2x32",
        "write `bitcast[uvec2](x)`": "unpackUint2x32",
        "write `f32`, and mark the variable `[mediump]`": "min16float",
        "make a pointer with `ptr[T](address)`, and read `p[i]` or `p.field`": (
            "BufferPointer RawBufferLoad RawBufferStore"
        ),
        "the null pointer is `ptr[T]()`": "null nullptr NULL",
        "read with a method: `attachment.Read()`": "subpassLoad",
        "it is an `input_attachment[f32]`": "SubpassInput",
        "it is an `input_attachment_ms[f32]`": "SubpassInputMS",
        "it is a `storage_texel_buffer[f32, readwrite, rgba8]`": "RWBuffer",
        "fetch with a method: `albedo.Fetch(texel, lod, offset: ivec2(1, 0))`": "texelFetchOffset",
        "sample with a method: `albedo.Sample(uv, offset: ivec2(1, 0))`": "textureOffset",
        "ask the image: `albedo.QueryLevel(uv)`": "textureQueryLod CalculateLevelOfDetail",
        "ask the image: `albedo.Levels()`": "textureQueryLevels",
        "ask the image: `albedo.Samples()`": "textureSamples",
        "mark the input `[per_vertex]`, and make it an `array[T, 3]`": "GetAttributeAtVertex",
        "call `storage_barrier()` and `workgroup_barrier()`": "AllMemoryBarrierWithGroupSync",
        "call `subgroup_barrier()`, which also waits for the subgroup": "subgroupMemoryBarrier "
        "subgroupMemoryBarrierBuffer subgroupMemoryBarrierImage subgroupMemoryBarrierShared",
        "write `subgroup_ballot_bit_count(subgroup_ballot(x))`": "WaveActiveCountBits",
        "write `subgroup_ballot_exclusive_bit_count(subgroup_ballot(x))`": "WavePrefixCountBits",
        "write `launch_meshes(uvec3(x, y, z))`; the payload is a parameter, a `task_payload[T]`": (
            "EmitMeshTasksEXT DispatchMesh"
        ),
        f"{_MESH}, and call `mesh.SetCounts(vertices, primitives)`": "SetMeshOutputsEXT SetMeshOutputCounts",
        f"{_MESH}, and call `mesh.SetVertex(index, vertex)`": "gl_MeshVerticesEXT",
        f"{_MESH}, and call `mesh.SetIndices(index, vertices)`": "gl_PrimitivePointIndicesEXT "
        "gl_PrimitiveLineIndicesEXT gl_PrimitiveTriangleIndicesEXT",
        "take a `mesh_output[Vertex, Face]`, and call `mesh.SetPrimitive(index, face)`": "gl_MeshPrimitivesEXT",
        "trace with a method: `scene.Trace(origin, direction, tmin, tmax, inout payload, flags: ray_flags.Opaque)`": (
            "traceRayEXT TraceRay"
        ),
        _RAY: "RayDesc",
        "write `!query.CandidateIsOpaque()`": "CandidateProceduralPrimitiveNonOpaque",
        "write `ignore_hit();`": "ignoreIntersectionEXT",
        "write `accept_hit_and_end();`": "terminateRayEXT",
        "write `report_hit(t, kind, attribute)`": "reportIntersectionEXT",
        "write `call_shader(index, inout data)`": "executeCallableEXT",
        "take a parameter `[hit_attribute] weights: vec2`": "BuiltInTriangleIntersectionAttributes",
        "transpose the parameter that has `[builtin(object_to_world)]`": "gl_ObjectToWorld3x4EXT ObjectToWorld4x3",
        "transpose the parameter that has `[builtin(world_to_object)]`": "gl_WorldToObject3x4EXT WorldToObject4x3",
        "start a query on the scene: `let query = scene.Query(origin, direction, tmin, tmax);`": (
            "rayQueryInitializeEXT RayQuery TraceRayInline"
        ),
        "ask the query: `query.HasHit()`, `query.IsTriangle()` or `query.CandidateIsTriangle()`": (
            "rayQueryGetIntersectionTypeEXT gl_RayQueryCommittedIntersectionNoneEXT "
            "gl_RayQueryCommittedIntersectionTriangleEXT gl_RayQueryCommittedIntersectionGeneratedEXT "
            "gl_RayQueryCandidateIntersectionTriangleEXT gl_RayQueryCandidateIntersectionAABBEXT "
            "CommittedStatus CandidateType COMMITTED_NOTHING COMMITTED_TRIANGLE_HIT COMMITTED_PROCEDURAL_PRIMITIVE_HIT "
            "CANDIDATE_NON_OPAQUE_TRIANGLE CANDIDATE_PROCEDURAL_PRIMITIVE"
        ),
    }
)
