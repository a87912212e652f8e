#ifndef SHC_VULKAN_TYPES_1
#define SHC_VULKAN_TYPES_1

/** How many descriptors a `dyn_array` of images has. Define it before this header to choose. */
#ifndef SHC_BINDLESS_COUNT
#define SHC_BINDLESS_COUNT 1024
#endif

/** State that belongs to another stage is NULL. */
typedef struct ShcVulkanEntryPoint {
    const char *name;
    VkShaderStageFlagBits stage;
    /** Its SPIR-V: the file of a build, and the code if that is embedded or from a pack. Else NULL. */
    const char *path;
    const uint32_t *code;
    size_t size;
    /** Of a vertex stage. */
    const VkPipelineVertexInputStateCreateInfo *vertex_input;
    const VkPipelineInputAssemblyStateCreateInfo *input_assembly;
    /** Of a vertex or mesh stage. */
    const VkPipelineRasterizationStateCreateInfo *rasterization;
    const VkPipelineDepthStencilStateCreateInfo *depth_stencil;
    /** Of a tessellation control stage. */
    const VkPipelineTessellationStateCreateInfo *tessellation;
    /** Of a fragment stage. */
    const VkPipelineColorBlendStateCreateInfo *color_blend;
    /** Of a vertex or mesh stage. It says one sample: for more, change a copy. */
    const VkPipelineMultisampleStateCreateInfo *multisample;
    /** Of a vertex stage: `vertex_input` without the attributes that it does not read. */
    const VkPipelineVertexInputStateCreateInfo *used_vertex_input;
} ShcVulkanEntryPoint;

typedef struct ShcVulkanVariant {
    uint32_t entry_point_count;
    const ShcVulkanEntryPoint *entry_points;
    /** One for each number up to the highest; a set that the shader lacks is empty. */
    uint32_t set_count;
    const VkDescriptorSetLayoutCreateInfo *sets;
    uint32_t push_constant_range_count;
    const VkPushConstantRange *push_constant_ranges;
} ShcVulkanVariant;

/** The entry point of this stage and name, or with a NULL name the first of this stage; else NULL. */
SHC_FUNCTION const ShcVulkanEntryPoint *shc_vulkan_entry_point(
    const ShcVariant *variant, VkShaderStageFlagBits stage, const char *name)
{
    for (uint32_t i = 0; variant->vulkan && i < variant->vulkan->entry_point_count; i++) {
        const ShcVulkanEntryPoint *entry_point = &variant->vulkan->entry_points[i];
        if (entry_point->stage == stage && (!name || !strcmp(entry_point->name, name)))
            return entry_point;
    }
    return NULL;
}

#endif
