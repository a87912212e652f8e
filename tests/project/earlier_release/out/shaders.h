/* Made by shc from shader sources. Changes to this file will be lost. */
#ifndef SHC_shaders_H
#define SHC_shaders_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifndef SHC_TYPES_1
#define SHC_TYPES_1

#ifdef __cplusplus
#define SHC_ASSERT(condition) static_assert(condition, #condition)
#else
#define SHC_ASSERT(condition) _Static_assert(condition, #condition)
#endif

#ifdef __GNUC__
#define SHC_FUNCTION static inline __attribute__((unused))
#else
#define SHC_FUNCTION static inline
#endif

/** The code of one entry point for one target. */
typedef struct ShcFile {
    const char *entry_point;
    const char *stage;
    const char *target;
    /** What the code calls the entry point. */
    const char *emitted_name;
    /** Relative to the folder of the build's outputs. */
    const char *path;
    /** NULL unless it is embedded. SPIR-V is aligned for words; text has a 0 after its `size` bytes. */
    const void *code;
    size_t size;
} ShcFile;

typedef struct ShcBinding {
    const char *name;
    uint32_t set;
    uint32_t binding;
} ShcBinding;

typedef struct ShcVariant {
    size_t file_count;
    const ShcFile *files;
    size_t binding_count;
    const ShcBinding *bindings;
    /** NULL unless vulkan.h was included before this header. */
    const struct ShcVulkanVariant *vulkan;
} ShcVariant;

/** The first file for this target of the entry point of this name, or of this stage ("vert"); else NULL. */
SHC_FUNCTION const ShcFile *shc_file(const ShcVariant *variant, const char *entry_point, const char *target)
{
    for (size_t i = 0; i < variant->file_count; i++) {
        const ShcFile *file = &variant->files[i];
        bool is_wanted = !strcmp(file->entry_point, entry_point) || !strcmp(file->stage, entry_point);
        if (is_wanted && !strcmp(file->target, target))
            return file;
    }
    return NULL;
}

/** NULL if this variant has no such resource. */
SHC_FUNCTION const ShcBinding *shc_binding(const ShcVariant *variant, const char *name)
{
    for (size_t i = 0; i < variant->binding_count; i++)
        if (!strcmp(variant->bindings[i].name, name))
            return &variant->bindings[i];
    return NULL;
}

#endif

#define SHADERS_FLAT_FRAGMENT_RESULT_LOCATION 0u
#define SHADERS_GLOW_FRAGMENT_RESULT_LOCATION 0u

static const ShcFile shaders_table0[] = {
    {"Fragment", "frag", "spv", "Fragment", "flat/934f09e383613b8a.frag.spv", NULL, 0},
};
static const ShcFile shaders_table5[] = {
    {"Fragment", "frag", "spv", "Fragment", "glow/e4604a6c35ab1125.frag.spv", NULL, 0},
};
static const ShcFile shaders_table8[] = {
    {"Fragment", "frag", "spv", "Fragment", "glow/31b3067c0508f4e4.frag.spv", NULL, 0},
};

#ifdef VK_VERSION_1_0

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
    /** Its SPIR-V: the file of a build, and the code if that is embedded. Else NULL. */
    const char *path;
    const uint32_t *code;
    size_t size;
    /** Of a vertex stage. */
    const VkPipelineVertexInputStateCreateInfo *vertex_input;
    const VkPipelineInputAssemblyStateCreateInfo *input_assembly;
    const VkPipelineRasterizationStateCreateInfo *rasterization;
    const VkPipelineDepthStencilStateCreateInfo *depth_stencil;
    /** Of a tessellation control stage. */
    const VkPipelineTessellationStateCreateInfo *tessellation;
    /** Of a fragment stage. */
    const VkPipelineColorBlendStateCreateInfo *color_blend;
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

static const VkPipelineColorBlendAttachmentState shaders_table1[] = {
    {VK_FALSE, VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ZERO, VK_BLEND_OP_ADD, VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ZERO, VK_BLEND_OP_ADD, VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT},
};
static const VkPipelineColorBlendStateCreateInfo shaders_table2[] = {
    {VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, NULL, 0, VK_FALSE, VK_LOGIC_OP_COPY, 1, shaders_table1, {0.0f, 0.0f, 0.0f, 0.0f}},
};
static const ShcVulkanEntryPoint shaders_table3[] = {
    {"Fragment", VK_SHADER_STAGE_FRAGMENT_BIT, "flat/934f09e383613b8a.frag.spv", NULL, 0, NULL, NULL, NULL, NULL, NULL, shaders_table2},
};
static const ShcVulkanVariant shaders_table4[] = {
    {1, shaders_table3, 0, NULL, 0, NULL},
};
static const ShcVulkanEntryPoint shaders_table6[] = {
    {"Fragment", VK_SHADER_STAGE_FRAGMENT_BIT, "glow/e4604a6c35ab1125.frag.spv", NULL, 0, NULL, NULL, NULL, NULL, NULL, shaders_table2},
};
static const ShcVulkanVariant shaders_table7[] = {
    {1, shaders_table6, 0, NULL, 0, NULL},
};
static const ShcVulkanEntryPoint shaders_table9[] = {
    {"Fragment", VK_SHADER_STAGE_FRAGMENT_BIT, "glow/31b3067c0508f4e4.frag.spv", NULL, 0, NULL, NULL, NULL, NULL, NULL, shaders_table2},
};
static const ShcVulkanVariant shaders_table10[] = {
    {1, shaders_table9, 0, NULL, 0, NULL},
};

#define SHADERS_IF_VULKAN(state) state
#else
#define SHADERS_IF_VULKAN(state) NULL
#endif

#define SHADERS_FLAT_VARIANT_COUNT 1u
static const ShcVariant SHADERS_FLAT_VARIANTS[] = {
    {1, shaders_table0, 0, NULL, SHADERS_IF_VULKAN(shaders_table4)},
};

SHC_FUNCTION const ShcVariant *shaders_flat_variant(void)
{
    return SHADERS_FLAT_VARIANTS;
}

#define SHADERS_GLOW_VARIANT_COUNT 2u
static const ShcVariant SHADERS_GLOW_VARIANTS[] = {
    {1, shaders_table5, 0, NULL, SHADERS_IF_VULKAN(shaders_table7)},
    {1, shaders_table8, 0, NULL, SHADERS_IF_VULKAN(shaders_table10)},
};

typedef struct shaders_glow_Options {
    bool Warm;
} shaders_glow_Options;

SHC_FUNCTION void shaders_glow_Options_init(shaders_glow_Options *options)
{
    options->Warm = false;
}

/** NULL if no variant was built with these values. */
SHC_FUNCTION const ShcVariant *shaders_glow_variant(shaders_glow_Options options)
{
    if (!options.Warm) return &SHADERS_GLOW_VARIANTS[0];
    if (options.Warm) return &SHADERS_GLOW_VARIANTS[1];
    return NULL;
}

#undef SHADERS_IF_VULKAN
#endif
