"""The features that the device is made with: all of Vulkan 1.4, and every extension that a shader can make use of.

The `vulkan` package lacks the newer feature structs. Each is a header followed by booleans, so its structure type is
all that has to be known.
"""

import vulkan as vk

#: The structure types of VkPhysicalDeviceVulkan11Features to VkPhysicalDeviceVulkan14Features.
CORE = [49, 51, 53, 55]
#: Each extension, with the structure type of its features if it has any beyond the core's.
EXTENSIONS = {
    "VK_EXT_fragment_shader_interlock": 1000251000,
    "VK_EXT_mesh_shader": 1000328000,
    "VK_EXT_post_depth_coverage": None,
    "VK_EXT_shader_atomic_float": 1000260000,
    "VK_EXT_shader_atomic_float2": 1000273000,
    "VK_EXT_shader_image_atomic_int64": 1000234000,
    "VK_EXT_shader_replicated_composites": 1000564000,
    "VK_EXT_shader_stencil_export": None,
    "VK_EXT_shader_subgroup_ballot": None,
    "VK_EXT_shader_subgroup_vote": None,
    "VK_EXT_shader_viewport_index_layer": None,
    "VK_EXT_transform_feedback": 1000028000,
    "VK_EXT_vertex_attribute_divisor": None,
    "VK_GOOGLE_decorate_string": None,
    "VK_GOOGLE_hlsl_functionality1": None,
    "VK_GOOGLE_user_type": None,
    "VK_KHR_acceleration_structure": 1000150013,
    "VK_KHR_compute_shader_derivatives": 1000201000,
    "VK_KHR_cooperative_matrix": 1000506000,
    "VK_KHR_deferred_host_operations": None,
    "VK_KHR_maintenance8": 1000574000,
    "VK_KHR_ray_query": 1000348013,
    "VK_KHR_ray_tracing_maintenance1": 1000386000,
    "VK_KHR_ray_tracing_pipeline": 1000347000,
    "VK_KHR_ray_tracing_position_fetch": 1000481000,
    "VK_KHR_shader_clock": 1000181000,
    "VK_KHR_shader_maximal_reconvergence": 1000434000,
    "VK_KHR_shader_quad_control": 1000235000,
    "VK_KHR_shader_relaxed_extended_instruction": 1000558000,
    "VK_KHR_shader_untyped_pointers": 1000387000,
    "VK_KHR_workgroup_memory_explicit_layout": 1000336000,
}
#: More than any feature struct takes.
STRUCT_SIZE = 512


class Features:
    """The `extensions` of the list that a device offers, and the `chain` of structs that turns on all that it has."""

    def __init__(self, physical):
        offered = {each.extensionName for each in vk.vkEnumerateDeviceExtensionProperties(physical, None)}
        self.extensions = [name for name in EXTENSIONS if name in offered]
        types = [*CORE, *filter(None, map(EXTENSIONS.get, self.extensions))]
        self._memory = vk.ffi.new("char[]", STRUCT_SIZE * (len(types) + 1))
        self.chain = vk.ffi.NULL
        for index, structure_type in enumerate([*types, vk.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2]):
            struct = vk.ffi.cast("VkPhysicalDeviceFeatures2*", self._memory + STRUCT_SIZE * index)
            struct.sType, struct.pNext = structure_type, self.chain
            self.chain = struct
        vk.vkGetPhysicalDeviceFeatures2(physical, self.chain)
