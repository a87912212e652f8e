/* Draws a few sprites into an image. No offset, format, binding number or blend factor of the shader is written here:
 * they all come from the header and the pack that shc makes by sprites/vulkan.toml. To see each edit of the shader:
 *
 *     shc build sprites/vulkan.toml -o build/sprite_shaders --watch | build/sprites picture.ppm --reload
 */
#include "gpu.h"
/* After vulkan.h, so that it has Vulkan's structs too. */
#include "shaders.h"
#include "sprite_scene.h"

enum { MOST_SETS = 4, MOST_STAGES = 5 };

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
        .pVertexInputState = vertex->used_vertex_input,
        .pInputAssemblyState = vertex->input_assembly,
        .pRasterizationState = vertex->rasterization,
        .pDepthStencilState = vertex->depth_stencil,
        .pColorBlendState = fragment->color_blend,
        .pMultisampleState = vertex->multisample,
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

/* All that outlasts a pack. */
typedef struct Renderer {
    Gpu gpu;
    Target target;
    Buffer screen, corners, sprites, pixels;
    Image atlas;
    VkSampler sampler;
} Renderer;

static void open_renderer(Renderer *renderer)
{
    Gpu *gpu = &renderer->gpu;
    *gpu = gpu_open();
    renderer->target = create_target(gpu);
    shaders_sprite_Screen screen = screen_of_scene();
    renderer->screen = gpu_buffer(gpu, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, &screen, sizeof screen);
    renderer->corners = gpu_buffer(gpu, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, CORNERS, sizeof CORNERS);
    renderer->sprites = gpu_buffer(gpu, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, SPRITES, sizeof SPRITES);
    renderer->pixels = gpu_buffer(gpu, VK_BUFFER_USAGE_TRANSFER_DST_BIT, NULL, SIZE * SIZE * 4);
    renderer->atlas = gpu_texture(gpu, ATLAS, (VkExtent2D){COUNT(ATLAS), 1});
    VkSamplerCreateInfo nearest = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
    CHECK(vkCreateSampler(gpu->device, &nearest, NULL, &renderer->sampler));
}

static void close_renderer(Renderer *renderer)
{
    vkDestroySampler(renderer->gpu.device, renderer->sampler, NULL);
    vkDestroyFramebuffer(renderer->gpu.device, renderer->target.framebuffer, NULL);
    vkDestroyRenderPass(renderer->gpu.device, renderer->target.pass, NULL);
    gpu_close(&renderer->gpu);
}

/* Binds the screen's buffer, and the atlas if this variant has one. The pool is the caller's to destroy. */
static VkDescriptorPool bind_resources(Renderer *renderer, const ShcVariant *variant, Pipeline pipeline)
{
    Gpu *gpu = &renderer->gpu;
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

    VkWriteDescriptorSet writes[] = {
        {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
         .dstSet = set,
         .dstBinding = SHADERS_SPRITE_SCREEN_BINDING,
         .descriptorCount = 1,
         .descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
         .pBufferInfo = &(VkDescriptorBufferInfo){renderer->screen.handle, 0, VK_WHOLE_SIZE}},
        {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
         .dstSet = set,
         .dstBinding = SHADERS_SPRITE_ATLAS_BINDING,
         .descriptorCount = 1,
         .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
         .pImageInfo = &(VkDescriptorImageInfo){
             renderer->sampler, renderer->atlas.view, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL}},
    };
    vkUpdateDescriptorSets(gpu->device, shc_binding(variant, "atlas") ? 2 : 1, writes, 0, NULL);
    vkCmdBindDescriptorSets(
        gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline.layout, SHADERS_SPRITE_SCREEN_SET, 1, &set, 0, NULL);
    return allocation.descriptorPool;
}

static void record_pass(Renderer *renderer, const ShcVariant *variant, Pipeline pipeline)
{
    VkCommandBuffer commands = renderer->gpu.commands;
    Target target = renderer->target;
    VkRenderPassBeginInfo begin = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
        .renderPass = target.pass,
        .framebuffer = target.framebuffer,
        .renderArea = {{0, 0}, target.color.extent},
        .clearValueCount = 2,
        .pClearValues = (VkClearValue[]){{.color = {{0, 0, 0.2f, 1}}}, {.depthStencil = {1, 0}}},
    };
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline.handle);
    VkDeviceSize start = 0;
    vkCmdBindVertexBuffers(commands, SHADERS_SPRITE_SPRITES_VERT_CORNER_BUFFER, 1, &renderer->corners.handle, &start);
    vkCmdBindVertexBuffers(commands, SHADERS_SPRITE_SPRITES_VERT_SPRITE_BUFFER, 1, &renderer->sprites.handle, &start);
    shaders_sprite_Layer layer;
    shaders_sprite_Layer_init(&layer);
    VkShaderStageFlags stages = variant->vulkan->push_constant_ranges[0].stageFlags;
    vkCmdPushConstants(commands, pipeline.layout, stages, 0, sizeof layer, &layer);
    vkCmdDraw(commands, COUNT(CORNERS), COUNT(SPRITES), 0, 0);
    vkCmdEndRenderPass(commands);
}

/* Makes the pipeline and its layouts anew, since a new pack may change which stages use a resource. */
static const unsigned char *draw(void *context, const ShcVariant *variant)
{
    Renderer *renderer = context;
    Gpu *gpu = &renderer->gpu;
    Pipeline pipeline = create_pipeline(gpu->device, variant, renderer->target.pass);
    VkDescriptorPool pool = bind_resources(renderer, variant, pipeline);
    record_pass(renderer, variant, pipeline);
    gpu_copy(gpu, renderer->target.color, renderer->pixels);
    gpu_run(gpu);
    vkDestroyDescriptorPool(gpu->device, pool, NULL);
    destroy_pipeline(gpu->device, pipeline);
    return renderer->pixels.bytes;
}

int main(int argc, char **argv)
{
    Flags flags = read_flags(argc, argv);
    Renderer renderer;
    open_renderer(&renderer);
    bool is_drawn = play(flags, draw, &renderer);
    close_renderer(&renderer);
    return !is_drawn;
}
