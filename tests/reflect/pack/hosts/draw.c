/* Draws a rectangle with each shader of a pack that the arguments name, all into one picture, which it prints. A `/`
 * starts the next picture. It binds set 0 once, by the layout that the header names, and set 1 for each draw. */
#include <stdio.h>
#include <stdlib.h>

#include "gpu.h"
#include "shaders.h"

enum { SIZE = 8, DYNAMIC_OFFSET = 256 };

static Gpu gpu;
static VkRenderPass pass;
static VkDescriptorPool pool;

static VkRenderPass create_pass(void)
{
    VkAttachmentDescription attachments[] = {
        {.format = VK_FORMAT_R8G8B8A8_UNORM, .samples = 1, .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
         .finalLayout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL},
        {.format = VK_FORMAT_D24_UNORM_S8_UINT, .samples = 1, .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
         .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_CLEAR, .finalLayout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL},
    };
    VkAttachmentReference color = {0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL}, depth = {1, attachments[1].finalLayout};
    /* The first is for pipelines without a fragment stage. */
    VkSubpassDescription subpasses[] = {
        {.pDepthStencilAttachment = &depth},
        {.pDepthStencilAttachment = &depth, .colorAttachmentCount = 1, .pColorAttachments = &color},
    };
    VkSubpassDependency order = {
        0, 1, VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT, VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT, VK_ACCESS_MEMORY_WRITE_BIT,
        VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT, 0};
    VkRenderPassCreateInfo info = {
        VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, NULL, 0, 2, attachments, 2, subpasses, 1, &order};
    VkRenderPass made;
    CHECK(vkCreateRenderPass(gpu.device, &info, NULL, &made));
    return made;
}

static VkDescriptorSetLayout create_set_layout(const VkDescriptorSetLayoutCreateInfo *info)
{
    VkDescriptorSetLayout layout;
    CHECK(vkCreateDescriptorSetLayout(gpu.device, info, NULL, &layout));
    return layout;
}

static VkPipelineLayout create_layout(const ShcVulkanVariant *vulkan)
{
    VkDescriptorSetLayout sets[2];
    for (uint32_t i = 0; i < vulkan->set_count; i++)
        sets[i] = create_set_layout(&vulkan->sets[i]);
    VkPipelineLayoutCreateInfo info = {
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, NULL, 0, vulkan->set_count, sets,
        vulkan->push_constant_range_count, vulkan->push_constant_ranges};
    VkPipelineLayout layout;
    CHECK(vkCreatePipelineLayout(gpu.device, &info, NULL, &layout));
    return layout;
}

static VkPipeline create_pipeline(const ShcVariant *variant, VkPipelineLayout layout)
{
    VkPipelineShaderStageCreateInfo stages[2];
    for (uint32_t i = 0; i < variant->vulkan->entry_point_count; i++) {
        const ShcVulkanEntryPoint *entry = &variant->vulkan->entry_points[i];
        VkShaderModuleCreateInfo code = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0, entry->size, entry->code};
        stages[i] = (VkPipelineShaderStageCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = entry->stage, .pName = entry->name};
        CHECK(vkCreateShaderModule(gpu.device, &code, NULL, &stages[i].module));
    }
    const ShcVulkanEntryPoint *vertex = shc_vulkan_entry_point(variant, VK_SHADER_STAGE_VERTEX_BIT, NULL);
    const ShcVulkanEntryPoint *fragment = shc_vulkan_entry_point(variant, VK_SHADER_STAGE_FRAGMENT_BIT, NULL);
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = variant->vulkan->entry_point_count,
        .pStages = stages,
        .pVertexInputState = vertex->vertex_input,
        .pInputAssemblyState = vertex->input_assembly,
        .pRasterizationState = vertex->rasterization,
        .pMultisampleState = vertex->multisample,
        .pDepthStencilState = vertex->depth_stencil,
        .pColorBlendState = fragment ? fragment->color_blend : NULL,
        .pViewportState = &(VkPipelineViewportStateCreateInfo){
            VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, NULL, 0,
            1, &(VkViewport){0, 0, SIZE, SIZE, 0, 1}, 1, &(VkRect2D){{0, 0}, {SIZE, SIZE}}},
        .pDynamicState = &(VkPipelineDynamicStateCreateInfo){
            VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, NULL, 0,
            1, &(VkDynamicState){VK_DYNAMIC_STATE_STENCIL_REFERENCE}},
        .layout = layout,
        .renderPass = pass,
        .subpass = fragment != NULL,
    };
    VkPipeline pipeline;
    CHECK(vkCreateGraphicsPipelines(gpu.device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    return pipeline;
}

/* Every buffer of the set is `buffer`, and every image `image`. */
static VkDescriptorSet create_set(
    const VkDescriptorSetLayoutCreateInfo *info, VkDescriptorBufferInfo buffer, VkDescriptorImageInfo image)
{
    VkDescriptorSetLayout layout = create_set_layout(info);
    VkDescriptorSetAllocateInfo allocation = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, pool, 1, &layout};
    VkDescriptorSet set;
    CHECK(vkAllocateDescriptorSets(gpu.device, &allocation, &set));
    for (uint32_t i = 0; i < info->bindingCount; i++) {
        VkWriteDescriptorSet write = {
            VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, NULL, set, info->pBindings[i].binding, 0, 1,
            info->pBindings[i].descriptorType, &image, &buffer, NULL};
        vkUpdateDescriptorSets(gpu.device, 1, &write, 0, NULL);
    }
    return set;
}

int main(int argc, char **argv)
{
    static uint32_t bytes[1 << 16];
    static ShcPackRoom room;
    ShcPack pack;
    if (shc_pack_open(&pack, bytes, fread(bytes, 1, sizeof bytes, stdin)) != SHC_PACK_OK)
        return 1;

    gpu = gpu_open();
    pass = create_pass();
    VkExtent2D extent = {SIZE, SIZE};
    VkImageUsageFlags usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    Image color = gpu_image(&gpu, VK_FORMAT_R8G8B8A8_UNORM, usage, extent);
    Image depth = gpu_image(&gpu, VK_FORMAT_D24_UNORM_S8_UINT, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, extent);
    Buffer pixels = gpu_buffer(&gpu, VK_BUFFER_USAGE_TRANSFER_DST_BIT, NULL, SIZE * SIZE * 4);
    VkRenderPassBeginInfo begin = {
        VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, NULL, pass, VK_NULL_HANDLE, {{0, 0}, extent},
        2, (VkClearValue[]){{.color = {{0}}}, {.depthStencil = {1, 0}}}};
    VkFramebufferCreateInfo framebuffer = {
        VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, NULL, 0, pass, 2, (VkImageView[]){color.view, depth.view}, SIZE, SIZE, 1};
    CHECK(vkCreateFramebuffer(gpu.device, &framebuffer, NULL, &begin.framebuffer));
    VkDescriptorPoolSize sizes[] = {
        {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 8},
        {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, 8},
        {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 8}};
    VkDescriptorPoolCreateInfo pooled = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, NULL, 0, 8, 3, sizes};
    CHECK(vkCreateDescriptorPool(gpu.device, &pooled, NULL, &pool));

    /* The block's defaults come first, and the view lies at the dynamic offset. */
    Buffer uniforms = gpu_buffer(&gpu, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, NULL, 2 * DYNAMIC_OFFSET);
    shaders_block_Layer_init(uniforms.bytes);
    shaders_View_init((shaders_View *)((char *)uniforms.bytes + DYNAMIC_OFFSET));
    VkDescriptorBufferInfo buffer = {uniforms.handle, 0, DYNAMIC_OFFSET};
    Image cyan = gpu_texture(&gpu, (unsigned char[]){0, 255, 255, 255}, (VkExtent2D){1, 1});
    VkDescriptorImageInfo image = {VK_NULL_HANDLE, cyan.view, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    CHECK(vkCreateSampler(gpu.device, &(VkSamplerCreateInfo){.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO}, NULL, &image.sampler));
    VkDescriptorSet frame = create_set(SHADERS_FRAME_SET_LAYOUT(), buffer, image);

    VkPipelineBindPoint graphics = VK_PIPELINE_BIND_POINT_GRAPHICS;
    for (int next = 1; next < argc; next++) {
        vkCmdBeginRenderPass(gpu.commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
        bool has_color = false;
        for (int first = next; next < argc && strcmp(argv[next], "/"); next++) {
            const ShcVariant *variant = shc_pack_find(&pack, argv[next], 0, &room);
            if (shc_entry_point(variant, "frag") && !has_color) {
                vkCmdNextSubpass(gpu.commands, VK_SUBPASS_CONTENTS_INLINE);
                has_color = true;
            }
            VkPipelineLayout layout = create_layout(variant->vulkan);
            vkCmdBindPipeline(gpu.commands, graphics, create_pipeline(variant, layout));
            vkCmdSetStencilReference(gpu.commands, VK_STENCIL_FACE_FRONT_AND_BACK, 1);
            if (next == first)
                vkCmdBindDescriptorSets(
                    gpu.commands, graphics, layout, SHADERS_FRAME_SET, 1, &frame, 1, &(uint32_t){DYNAMIC_OFFSET});
            if (variant->vulkan->set_count > 1) {
                VkDescriptorSet own = create_set(&variant->vulkan->sets[1], buffer, image);
                vkCmdBindDescriptorSets(gpu.commands, graphics, layout, 1, 1, &own, 0, NULL);
            }
            vkCmdDraw(gpu.commands, 4, 1, 0, 0);
        }
        vkCmdEndRenderPass(gpu.commands);
        gpu_copy(&gpu, color, pixels);
        gpu_run(&gpu);
        for (int i = 0; i < SIZE * SIZE; i++) {
            const unsigned char *pixel = (const unsigned char *)pixels.bytes + 4 * i;
            putchar(".RGYBMCW"[(pixel[0] > 127) + 2 * (pixel[1] > 127) + 4 * (pixel[2] > 127)]);
        }
        putchar('\n');
    }
    /* The device goes with the process, and with it all that was made. */
    fflush(stdout);
    _Exit(0);
}
