/* Draws a roof and its shadow on the ground, with the `Shadow` and `Forward` passes of materials/lit.sl. No matrix is
 * multiplied here: the cameras, and all that the shaders derive from them, are computed by functions of shaders.h.
 *
 *     scene IMAGE.ppm
 */
#include <stdio.h>
#include <string.h>

#include "gpu.h"
#include "ppm.h"
/* After vulkan.h, so that it has Vulkan's structs too. */
#include "shaders.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { SIZE = 128, MOST_SETS = 4, MOST_DESCRIPTORS = 16 };

#define CORNER(x, z) {.position = {x, 0, z}, .normal = {0, 1, 0}, .tangent = {1, 0, 0, 1}, .uv = {(x + 1) / 2.0f, 0}}
static const shaders_Vertex SQUARE[] = {
    CORNER(-1, -1), CORNER(-1, 1), CORNER(1, 1), CORNER(-1, -1), CORNER(1, 1), CORNER(1, -1),
};

/* By columns: the ground, and a roof that is stretched and sheared. */
static const shaders_model_Buffer MODELS[] = {
    {{{4, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 4, 0}, {0, 0, 0, 1}}},
    {{{1.5f, 0.5f, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0.5f, 2, -1, 1}}},
};

static const unsigned char TEXELS[][4] = {{255, 128, 64, 255}, {64, 192, 255, 255}};
static const float EYE[] = {0, 8, 6}, TO_SUN[] = {0.6f, 0.8f, 0};
static const float SUN_DISTANCE = 15;

/* All the passes of a material have one layout. */
typedef struct Material {
    const ShcVariant *variant;
    VkDescriptorSetLayout sets[MOST_SETS];
    VkPipelineLayout layout;
    VkDescriptorPool pool;
} Material;

static Material create_material(VkDevice device, const ShcVariant *variant)
{
    const ShcVulkanVariant *vulkan = variant->vulkan;
    Material material = {.variant = variant};
    for (uint32_t i = 0; i < vulkan->set_count; i++)
        CHECK(vkCreateDescriptorSetLayout(device, &vulkan->sets[i], NULL, &material.sets[i]));
    VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = vulkan->set_count,
        .pSetLayouts = material.sets,
        .pushConstantRangeCount = vulkan->push_constant_range_count,
        .pPushConstantRanges = vulkan->push_constant_ranges,
    };
    CHECK(vkCreatePipelineLayout(device, &layout, NULL, &material.layout));
    VkDescriptorPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = MOST_SETS,
        .poolSizeCount = 2,
        .pPoolSizes = (VkDescriptorPoolSize[]){{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, MOST_DESCRIPTORS},
                                               {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, MOST_DESCRIPTORS}},
    };
    CHECK(vkCreateDescriptorPool(device, &pool, NULL, &material.pool));
    return material;
}

static void destroy_material(VkDevice device, Material material)
{
    vkDestroyDescriptorPool(device, material.pool, NULL);
    vkDestroyPipelineLayout(device, material.layout, NULL);
    for (int i = 0; i < MOST_SETS; i++)
        vkDestroyDescriptorSetLayout(device, material.sets[i], NULL);
}

static VkDescriptorSet allocate_set(Gpu *gpu, const Material *material, uint32_t number)
{
    VkDescriptorSetAllocateInfo allocation = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = material->pool,
        .descriptorSetCount = 1,
        .pSetLayouts = &material->sets[number],
    };
    VkDescriptorSet set;
    CHECK(vkAllocateDescriptorSets(gpu->device, &allocation, &set));
    return set;
}

static void set_uniform(Gpu *gpu, VkDescriptorSet set, uint32_t binding, const void *data, size_t size)
{
    Buffer buffer = gpu_buffer(gpu, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, data, size);
    VkWriteDescriptorSet write = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = set,
        .dstBinding = binding,
        .descriptorCount = 1,
        .descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
        .pBufferInfo = &(VkDescriptorBufferInfo){buffer.handle, 0, size},
    };
    vkUpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
}

static void set_image(Gpu *gpu, VkDescriptorSet set, uint32_t binding, Image image, VkSampler sampler)
{
    VkWriteDescriptorSet write = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = set,
        .dstBinding = binding,
        .descriptorCount = 1,
        .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
        .pImageInfo = &(VkDescriptorImageInfo){sampler, image.view, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL},
    };
    vkUpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
}

typedef struct Pass {
    Image depth, color;
    VkRenderPass handle;
    VkFramebuffer framebuffer;
    VkPipeline pipeline;
} Pass;

/* Leaves depth ready to be sampled, and colour ready to be read back. */
static Pass create_targets(Gpu *gpu, bool has_color)
{
    VkAttachmentDescription attachments[] = {
        {.format = VK_FORMAT_D16_UNORM,
         .samples = VK_SAMPLE_COUNT_1_BIT,
         .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
         .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
         .finalLayout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL},
        {.format = VK_FORMAT_R8G8B8A8_UNORM,
         .samples = VK_SAMPLE_COUNT_1_BIT,
         .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
         .finalLayout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL},
    };
    VkExtent2D extent = {SIZE, SIZE};
    VkImageUsageFlags depth = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT;
    VkImageUsageFlags color = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    Pass pass = {.depth = gpu_image(gpu, attachments[0].format, depth, extent)};
    if (has_color)
        pass.color = gpu_image(gpu, attachments[1].format, color, extent);

    VkRenderPassCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
        .attachmentCount = has_color ? 2 : 1,
        .pAttachments = attachments,
        .subpassCount = 1,
        .pSubpasses = &(VkSubpassDescription){
            .colorAttachmentCount = has_color,
            .pColorAttachments = &(VkAttachmentReference){1, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL},
            .pDepthStencilAttachment = &(VkAttachmentReference){0, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL},
        },
        .dependencyCount = 1,
        .pDependencies = &(VkSubpassDependency){
            .dstSubpass = VK_SUBPASS_EXTERNAL,
            .srcStageMask = VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT,
            .dstStageMask = VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT,
            .srcAccessMask = VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
            .dstAccessMask = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT,
        },
    };
    CHECK(vkCreateRenderPass(gpu->device, &info, NULL, &pass.handle));
    VkFramebufferCreateInfo framebuffer = {
        .sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
        .renderPass = pass.handle,
        .attachmentCount = info.attachmentCount,
        .pAttachments = (VkImageView[]){pass.depth.view, pass.color.view},
        .width = SIZE,
        .height = SIZE,
        .layers = 1,
    };
    CHECK(vkCreateFramebuffer(gpu->device, &framebuffer, NULL, &pass.framebuffer));
    return pass;
}

/* `fragment_name` may name no entry point: a depth pass has a fragment stage only for a material with holes. */
static Pass create_pass(
    Gpu *gpu, const Material *material, const char *vertex_name, const char *fragment_name, bool has_color)
{
    const ShcVariant *variant = material->variant;
    const ShcVulkanEntryPoint *vertex = shc_vulkan_entry_point(variant, VK_SHADER_STAGE_VERTEX_BIT, vertex_name);
    const ShcVulkanEntryPoint *fragment = shc_vulkan_entry_point(variant, VK_SHADER_STAGE_FRAGMENT_BIT, fragment_name);
    VkPipelineShaderStageCreateInfo stages[2];
    uint32_t stage_count = fragment ? 2 : 1;
    for (uint32_t i = 0; i < stage_count; i++) {
        const ShcVulkanEntryPoint *entry = i ? fragment : vertex;
        VkShaderModuleCreateInfo code = {
            .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = entry->size, .pCode = entry->code};
        stages[i] = (VkPipelineShaderStageCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = entry->stage, .pName = entry->name};
        CHECK(vkCreateShaderModule(gpu->device, &code, NULL, &stages[i].module));
    }

    Pass pass = create_targets(gpu, has_color);
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = stage_count,
        .pStages = stages,
        .pVertexInputState = vertex->used_vertex_input,
        .pInputAssemblyState = vertex->input_assembly,
        .pRasterizationState = vertex->rasterization,
        .pDepthStencilState = vertex->depth_stencil,
        .pColorBlendState = has_color ? fragment->color_blend : NULL,
        .layout = material->layout,
        .renderPass = pass.handle,
        .pViewportState = &(VkPipelineViewportStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
            .viewportCount = 1,
            .pViewports = &(VkViewport){0, 0, SIZE, SIZE, 0, 1},
            .scissorCount = 1,
            .pScissors = &(VkRect2D){{0, 0}, {SIZE, SIZE}},
        },
        .pMultisampleState = &(VkPipelineMultisampleStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
            .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT,
        },
    };
    CHECK(vkCreateGraphicsPipelines(gpu->device, VK_NULL_HANDLE, 1, &info, NULL, &pass.pipeline));
    for (uint32_t i = 0; i < stage_count; i++)
        vkDestroyShaderModule(gpu->device, stages[i].module, NULL);
    return pass;
}

static void destroy_pass(VkDevice device, Pass pass)
{
    vkDestroyPipeline(device, pass.pipeline, NULL);
    vkDestroyFramebuffer(device, pass.framebuffer, NULL);
    vkDestroyRenderPass(device, pass.handle, NULL);
}

static void bind_set(Gpu *gpu, const Material *material, uint32_t number, VkDescriptorSet set)
{
    vkCmdBindDescriptorSets(gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, material->layout, number, 1, &set, 0, NULL);
}

/* Gives the frame's set, with the view from `eye`. The shaders never read `camera` itself, so it is not bound. */
static VkDescriptorSet look_from(Gpu *gpu, const Material *material, const float eye[3], shaders_View *view)
{
    shaders_Camera camera;
    shaders_lit_CameraAt(&camera, eye, 0.8f);
    shaders_lit_view_derive(view, &camera);
    VkDescriptorSet set = allocate_set(gpu, material, SHADERS_LIT_VIEW_SET);
    set_uniform(gpu, set, SHADERS_LIT_VIEW_BINDING, view, sizeof *view);
    return set;
}

static void draw(Gpu *gpu, const Material *material, Pass pass, VkDescriptorSet frame)
{
    VkRenderPassBeginInfo begin = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
        .renderPass = pass.handle,
        .framebuffer = pass.framebuffer,
        .renderArea = {{0, 0}, pass.depth.extent},
        .clearValueCount = pass.color.handle ? 2 : 1,
        .pClearValues = (VkClearValue[]){{.depthStencil = {1, 0}}, {.color = {{0, 0, 0.2f, 1}}}},
    };
    vkCmdBeginRenderPass(gpu->commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pass.pipeline);
    bind_set(gpu, material, SHADERS_LIT_VIEW_SET, frame);
    VkShaderStageFlags stages = material->variant->vulkan->push_constant_ranges[0].stageFlags;
    for (size_t i = 0; i < COUNT(MODELS); i++) {
        shaders_Placement placement;
        shaders_lit_placement_derive(&placement, &MODELS[i]);
        vkCmdPushConstants(gpu->commands, material->layout, stages, 0, sizeof placement, &placement);
        vkCmdDraw(gpu->commands, COUNT(SQUARE), 1, 0, 0);
    }
    vkCmdEndRenderPass(gpu->commands);
}

static VkSampler create_sampler(VkDevice device, bool compares)
{
    VkSamplerCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        .compareEnable = compares,
        .compareOp = VK_COMPARE_OP_LESS_OR_EQUAL,
    };
    VkSampler sampler;
    CHECK(vkCreateSampler(device, &info, NULL, &sampler));
    return sampler;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "usage: scene IMAGE.ppm\n");
        return 2;
    }
    shaders_lit_Options options;
    shaders_lit_Options_init(&options);

    Gpu gpu = gpu_open();
    Material material = create_material(gpu.device, shaders_lit_variant(options));
    Pass shadow = create_pass(&gpu, &material, "Shadow_vert", "Shadow_frag", false);
    Pass forward = create_pass(&gpu, &material, "Forward_vert", "Forward_frag", true);
    VkSampler nearest = create_sampler(gpu.device, false), comparing = create_sampler(gpu.device, true);

    shaders_Lit lit;
    shaders_Lit_init(&lit);
    VkDescriptorSet surface = allocate_set(&gpu, &material, SHADERS_LIT_LIT_SET);
    set_uniform(&gpu, surface, SHADERS_LIT_LIT_BINDING, &lit, sizeof lit);
    Image albedo = gpu_texture(&gpu, TEXELS, (VkExtent2D){COUNT(TEXELS), 1});
    set_image(&gpu, surface, SHADERS_LIT_LIT_ALBEDO_BINDING, albedo, nearest);
    bind_set(&gpu, &material, SHADERS_LIT_LIT_SET, surface);
    Buffer square = gpu_buffer(&gpu, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, SQUARE, sizeof SQUARE);
    vkCmdBindVertexBuffers(gpu.commands, SHADERS_LIT_FORWARD_VERT_VERTEX_BUFFER, 1, &square.handle, &(VkDeviceSize){0});

    shaders_View view;
    const float from_sun[] = {TO_SUN[0] * SUN_DISTANCE, TO_SUN[1] * SUN_DISTANCE, TO_SUN[2] * SUN_DISTANCE};
    VkDescriptorSet frame = look_from(&gpu, &material, from_sun, &view);
    /* This pass does not read it, but lavapipe 22 crashes on a sampler that was never written. */
    set_image(&gpu, frame, SHADERS_LIT_SHADOW_MAP_BINDING, albedo, nearest);
    draw(&gpu, &material, shadow, frame);

    shaders_Sun sun;
    shaders_Sun_init(&sun);
    memcpy(sun.toShadow, view.toClip, sizeof sun.toShadow);
    memcpy(sun.toLight, TO_SUN, sizeof sun.toLight);
    frame = look_from(&gpu, &material, EYE, &view);
    set_uniform(&gpu, frame, SHADERS_LIT_SUN_BINDING, &sun, sizeof sun);
    set_image(&gpu, frame, SHADERS_LIT_SHADOW_MAP_BINDING, shadow.depth, comparing);
    draw(&gpu, &material, forward, frame);

    const unsigned char *pixels = gpu_read(&gpu, forward.color);
    gpu_run(&gpu);
    bool is_saved = ppm_save(argv[1], SIZE, pixels);
    if (!is_saved)
        perror(argv[1]);

    vkDestroySampler(gpu.device, nearest, NULL);
    vkDestroySampler(gpu.device, comparing, NULL);
    destroy_pass(gpu.device, shadow);
    destroy_pass(gpu.device, forward);
    destroy_material(gpu.device, material);
    gpu_close(&gpu);
    return !is_saved;
}
