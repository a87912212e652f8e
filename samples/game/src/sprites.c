/* Draws a few sprites into an image. No offset, format, binding number or blend factor of the shader is written here:
 * they all come from shaders.h, which shc makes from sprites/sprite.sl.
 *
 *     sprites IMAGE.ppm [--additive] [--untextured]
 */
#include <stdio.h>
#include <string.h>

#include "gpu.h"
/* After vulkan.h, so that it has Vulkan's structs too. */
#include "shaders.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { SIZE = 64, MOST_SETS = 4, MOST_STAGES = 5 };

static const shaders_Corner CORNERS[] = {{.at = {0, 0}}, {.at = {255, 0}}, {.at = {0, 255}}, {.at = {255, 255}}};

static const shaders_Sprite SPRITES[] = {
    {.origin = {4, 4}, .extent = {32, 32}, .depth = 0.5f, .tint = {255, 0, 0, 255}},
    {.origin = {20, 20}, .extent = {32, 32}, .depth = 0.25f, .tint = {0, 255, 0, 128}},
    /* Drawn last, but behind the others. */
    {.origin = {0, 8}, .extent = {16, 8}, .depth = 0.75f, .tint = {0, 0, 255, 255}},
    /* Mirrored, so that it shows its back. */
    {.origin = {62, 2}, .extent = {-8, 8}, .depth = 0.5f, .tint = {255, 255, 255, 255}},
};

/* The left half is white, the right half grey. */
static const unsigned char ATLAS[][4] = {{255, 255, 255, 255}, {128, 128, 128, 255}};

typedef struct Pipeline {
    VkDescriptorSetLayout sets[MOST_SETS];
    VkPipelineLayout layout;
    VkPipeline handle;
} Pipeline;

/* Serves any variant of any shader that is one vertex and one fragment stage. */
static Pipeline create_pipeline(VkDevice device, const ShcVariant *variant, VkRenderPass pass)
{
    const ShcVulkanVariant *vulkan = variant->vulkan;
    Pipeline pipeline = {0};
    for (uint32_t i = 0; i < vulkan->set_count; i++)
        CHECK(vkCreateDescriptorSetLayout(device, &vulkan->sets[i], NULL, &pipeline.sets[i]));
    VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = vulkan->set_count,
        .pSetLayouts = pipeline.sets,
        .pushConstantRangeCount = vulkan->push_constant_range_count,
        .pPushConstantRanges = vulkan->push_constant_ranges,
    };
    CHECK(vkCreatePipelineLayout(device, &layout, NULL, &pipeline.layout));

    VkPipelineShaderStageCreateInfo stages[MOST_STAGES];
    for (uint32_t i = 0; i < vulkan->entry_point_count; i++) {
        const ShcVulkanEntryPoint *entry = &vulkan->entry_points[i];
        VkShaderModuleCreateInfo code = {
            .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = entry->size, .pCode = entry->code};
        stages[i] = (VkPipelineShaderStageCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = entry->stage, .pName = entry->name};
        CHECK(vkCreateShaderModule(device, &code, NULL, &stages[i].module));
    }

    const ShcVulkanEntryPoint *vertex = shc_vulkan_entry_point(variant, VK_SHADER_STAGE_VERTEX_BIT, NULL);
    const ShcVulkanEntryPoint *fragment = shc_vulkan_entry_point(variant, VK_SHADER_STAGE_FRAGMENT_BIT, NULL);
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = vulkan->entry_point_count,
        .pStages = stages,
        .pVertexInputState = vertex->vertex_input,
        .pInputAssemblyState = vertex->input_assembly,
        .pRasterizationState = vertex->rasterization,
        .pDepthStencilState = vertex->depth_stencil,
        .pColorBlendState = fragment->color_blend,
        .layout = pipeline.layout,
        /* The rest belongs to what is drawn into. */
        .renderPass = pass,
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
    CHECK(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline.handle));
    for (uint32_t i = 0; i < vulkan->entry_point_count; i++)
        vkDestroyShaderModule(device, stages[i].module, NULL);
    return pipeline;
}

static void destroy_pipeline(VkDevice device, Pipeline pipeline)
{
    vkDestroyPipeline(device, pipeline.handle, NULL);
    vkDestroyPipelineLayout(device, pipeline.layout, NULL);
    for (int i = 0; i < MOST_SETS; i++)
        vkDestroyDescriptorSetLayout(device, pipeline.sets[i], NULL);
}

typedef struct Target {
    Image color;
    VkRenderPass pass;
    VkFramebuffer framebuffer;
} Target;

static Target create_target(Gpu *gpu)
{
    VkAttachmentDescription attachments[] = {
        {.format = VK_FORMAT_R8G8B8A8_UNORM,
         .samples = VK_SAMPLE_COUNT_1_BIT,
         .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
         .finalLayout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL},
        {.format = VK_FORMAT_D16_UNORM,
         .samples = VK_SAMPLE_COUNT_1_BIT,
         .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
         .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
         .finalLayout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL},
    };
    VkExtent2D extent = {SIZE, SIZE};
    VkImageUsageFlags usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    Target target = {.color = gpu_image(gpu, attachments[0].format, usage, extent)};
    Image depth = gpu_image(gpu, attachments[1].format, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, extent);

    VkRenderPassCreateInfo pass = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
        .attachmentCount = COUNT(attachments),
        .pAttachments = attachments,
        .subpassCount = 1,
        .pSubpasses = &(VkSubpassDescription){
            .colorAttachmentCount = 1,
            .pColorAttachments = &(VkAttachmentReference){0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL},
            .pDepthStencilAttachment = &(VkAttachmentReference){1, attachments[1].finalLayout},
        },
    };
    CHECK(vkCreateRenderPass(gpu->device, &pass, NULL, &target.pass));
    VkFramebufferCreateInfo framebuffer = {
        .sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
        .renderPass = target.pass,
        .attachmentCount = COUNT(attachments),
        .pAttachments = (VkImageView[]){target.color.view, depth.view},
        .width = SIZE,
        .height = SIZE,
        .layers = 1,
    };
    CHECK(vkCreateFramebuffer(gpu->device, &framebuffer, NULL, &target.framebuffer));
    return target;
}

/* Binds the screen's buffer, and the atlas if this variant has one. The pool is the caller's to destroy. */
static VkDescriptorPool bind_resources(Gpu *gpu, const ShcVariant *variant, Pipeline pipeline, VkSampler sampler)
{
    const VkDescriptorSetLayoutCreateInfo *layout = &variant->vulkan->sets[SHADERS_SPRITE_SCREEN_SET];
    VkDescriptorPoolSize sizes[2];
    for (uint32_t i = 0; i < layout->bindingCount; i++)
        sizes[i] = (VkDescriptorPoolSize){layout->pBindings[i].descriptorType, layout->pBindings[i].descriptorCount};
    VkDescriptorPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = 1,
        .poolSizeCount = layout->bindingCount,
        .pPoolSizes = sizes,
    };
    VkDescriptorSetAllocateInfo allocation = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorSetCount = 1,
        .pSetLayouts = &pipeline.sets[SHADERS_SPRITE_SCREEN_SET],
    };
    VkDescriptorSet set;
    CHECK(vkCreateDescriptorPool(gpu->device, &pool, NULL, &allocation.descriptorPool));
    CHECK(vkAllocateDescriptorSets(gpu->device, &allocation, &set));

    shaders_Screen screen;
    shaders_Screen_init(&screen);
    screen.extent[0] = screen.extent[1] = SIZE;
    Buffer uniforms = gpu_buffer(gpu, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, &screen, sizeof screen);
    Image atlas = gpu_texture(gpu, ATLAS, (VkExtent2D){COUNT(ATLAS), 1});
    VkWriteDescriptorSet writes[] = {
        {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
         .dstSet = set,
         .dstBinding = SHADERS_SPRITE_SCREEN_BINDING,
         .descriptorCount = 1,
         .descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
         .pBufferInfo = &(VkDescriptorBufferInfo){uniforms.handle, 0, sizeof screen}},
        {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
         .dstSet = set,
         .dstBinding = SHADERS_SPRITE_ATLAS_BINDING,
         .descriptorCount = 1,
         .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
         .pImageInfo = &(VkDescriptorImageInfo){sampler, atlas.view, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL}},
    };
    vkUpdateDescriptorSets(gpu->device, shc_binding(variant, "atlas") ? 2 : 1, writes, 0, NULL);
    vkCmdBindDescriptorSets(
        gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline.layout, SHADERS_SPRITE_SCREEN_SET, 1, &set, 0, NULL);
    return allocation.descriptorPool;
}

static void bind_vertices(Gpu *gpu, uint32_t binding, const void *data, size_t size)
{
    Buffer buffer = gpu_buffer(gpu, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, data, size);
    vkCmdBindVertexBuffers(gpu->commands, binding, 1, &buffer.handle, &(VkDeviceSize){0});
}

static void draw(Gpu *gpu, const ShcVariant *variant, Pipeline pipeline, Target target)
{
    VkRenderPassBeginInfo begin = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
        .renderPass = target.pass,
        .framebuffer = target.framebuffer,
        .renderArea = {{0, 0}, target.color.extent},
        .clearValueCount = 2,
        .pClearValues = (VkClearValue[]){{.color = {{0, 0, 0.2f, 1}}}, {.depthStencil = {1, 0}}},
    };
    vkCmdBeginRenderPass(gpu->commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline.handle);
    bind_vertices(gpu, SHADERS_SPRITE_SPRITES_VERT_CORNER_BUFFER, CORNERS, sizeof CORNERS);
    bind_vertices(gpu, SHADERS_SPRITE_SPRITES_VERT_SPRITE_BUFFER, SPRITES, sizeof SPRITES);
    shaders_Layer layer;
    shaders_Layer_init(&layer);
    VkShaderStageFlags stages = variant->vulkan->push_constant_ranges[0].stageFlags;
    vkCmdPushConstants(gpu->commands, pipeline.layout, stages, 0, sizeof layer, &layer);
    vkCmdDraw(gpu->commands, COUNT(CORNERS), COUNT(SPRITES), 0, 0);
    vkCmdEndRenderPass(gpu->commands);
}

static bool save(const char *path, const unsigned char *pixels)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    fprintf(file, "P6\n%d %d\n255\n", SIZE, SIZE);
    for (int i = 0; i < SIZE * SIZE; i++)
        fwrite(&pixels[4 * i], 1, 3, file);
    return fclose(file) == 0;
}

int main(int argc, char **argv)
{
    shaders_sprite_Options options;
    shaders_sprite_Options_init(&options);
    bool is_understood = argc >= 2;
    for (int i = 2; i < argc; i++) {
        if (!strcmp(argv[i], "--additive"))
            options.Additive = true;
        else if (!strcmp(argv[i], "--untextured"))
            options.Textured = false;
        else
            is_understood = false;
    }
    if (!is_understood) {
        fprintf(stderr, "usage: sprites IMAGE.ppm [--additive] [--untextured]\n");
        return 2;
    }
    const ShcVariant *variant = shaders_sprite_variant(options);

    Gpu gpu = gpu_open();
    Target target = create_target(&gpu);
    Pipeline pipeline = create_pipeline(gpu.device, variant, target.pass);
    VkSampler sampler;
    VkSamplerCreateInfo nearest = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
    CHECK(vkCreateSampler(gpu.device, &nearest, NULL, &sampler));
    VkDescriptorPool pool = bind_resources(&gpu, variant, pipeline, sampler);
    draw(&gpu, variant, pipeline, target);
    const unsigned char *pixels = gpu_read(&gpu, target.color);
    gpu_run(&gpu);
    bool is_saved = save(argv[1], pixels);
    if (!is_saved)
        perror(argv[1]);

    vkDestroyDescriptorPool(gpu.device, pool, NULL);
    vkDestroySampler(gpu.device, sampler, NULL);
    destroy_pipeline(gpu.device, pipeline);
    vkDestroyFramebuffer(gpu.device, target.framebuffer, NULL);
    vkDestroyRenderPass(gpu.device, target.pass, NULL);
    gpu_close(&gpu);
    return !is_saved;
}
