/* Each of these gives NULL once the room is full. */

SHC_FUNCTION const VkPipelineVertexInputStateCreateInfo *shc_vulkan_vertex_input(
    const ShcEntryPoint *entry, bool has_unused, ShcPackRoom *room)
{
    VkPipelineVertexInputStateCreateInfo *info = SHC_TAKE(room, 1, VkPipelineVertexInputStateCreateInfo);
    VkPipelineVertexInputDivisorStateCreateInfoEXT *next =
        SHC_TAKE(room, 1, VkPipelineVertexInputDivisorStateCreateInfoEXT);
    VkVertexInputBindingDescription *buffers =
        SHC_TAKE(room, entry->vertex_buffer_count, VkVertexInputBindingDescription);
    VkVertexInputBindingDivisorDescriptionEXT *divisors =
        SHC_TAKE(room, entry->vertex_buffer_count, VkVertexInputBindingDivisorDescriptionEXT);
    VkVertexInputAttributeDescription *attributes =
        SHC_TAKE(room, entry->attribute_count, VkVertexInputAttributeDescription);
    if (room->status != SHC_PACK_OK)
        return NULL;
    for (uint32_t i = 0; i < entry->vertex_buffer_count; i++) {
        const ShcVertexBuffer *buffer = &entry->vertex_buffers[i];
        VkVertexInputBindingDescription binding = {buffer->binding, buffer->stride, (VkVertexInputRate)buffer->rate};
        VkVertexInputBindingDivisorDescriptionEXT divisor = {buffer->binding, buffer->divisor};
        buffers[i] = binding;
        if (buffer->rate == VK_VERTEX_INPUT_RATE_INSTANCE && buffer->divisor != 1)
            divisors[next->vertexBindingDivisorCount++] = divisor;
    }
    for (uint32_t i = 0; i < entry->attribute_count; i++) {
        const ShcAttribute *own = &entry->attributes[i];
        VkVertexInputAttributeDescription each = {
            own->location, own->binding, (VkFormat)own->vulkan_format, own->offset};
        if (own->used || has_unused)
            attributes[info->vertexAttributeDescriptionCount++] = each;
    }
    next->sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO_EXT;
    next->pVertexBindingDivisors = divisors;
    info->sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO;
    info->pNext = next->vertexBindingDivisorCount ? next : NULL;
    info->vertexBindingDescriptionCount = entry->vertex_buffer_count;
    info->pVertexBindingDescriptions = buffers;
    info->pVertexAttributeDescriptions = attributes;
    return info;
}

SHC_FUNCTION VkStencilOpState shc_vulkan_stencil(
    const ShcState *state, uint32_t fail, uint32_t pass, uint32_t depth_fail, uint32_t compare)
{
    uint32_t mask = state->stencil_test ? 255 : 0;
    VkStencilOpState face = {
        (VkStencilOp)fail, (VkStencilOp)pass, (VkStencilOp)depth_fail, (VkCompareOp)compare, mask, mask, 0};
    return face;
}

SHC_FUNCTION void shc_vulkan_state(const ShcState *state, ShcVulkanEntryPoint *entry, ShcPackRoom *room)
{
    VkPipelineInputAssemblyStateCreateInfo *assembly = SHC_TAKE(room, 1, VkPipelineInputAssemblyStateCreateInfo);
    VkPipelineRasterizationStateCreateInfo *raster = SHC_TAKE(room, 1, VkPipelineRasterizationStateCreateInfo);
    VkPipelineDepthStencilStateCreateInfo *depth = SHC_TAKE(room, 1, VkPipelineDepthStencilStateCreateInfo);
    VkPipelineMultisampleStateCreateInfo *samples = SHC_TAKE(room, 1, VkPipelineMultisampleStateCreateInfo);
    if (room->status != SHC_PACK_OK)
        return;
    assembly->sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO;
    assembly->topology = (VkPrimitiveTopology)state->topology;
    entry->input_assembly = entry->stage == VK_SHADER_STAGE_VERTEX_BIT ? assembly : NULL;

    raster->sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO;
    raster->depthClampEnable = state->depth_clamp;
    raster->polygonMode = (VkPolygonMode)state->polygon_mode;
    raster->cullMode = state->cull_mode;
    raster->frontFace = (VkFrontFace)state->front_face;
    raster->depthBiasEnable = state->depth_bias;
    raster->depthBiasConstantFactor = state->depth_bias_constant;
    raster->depthBiasSlopeFactor = state->depth_bias_slope;
    raster->lineWidth = 1;
    entry->rasterization = raster;

    depth->sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO;
    depth->depthTestEnable = state->depth_test;
    depth->depthWriteEnable = state->depth_store;
    depth->depthCompareOp = (VkCompareOp)state->depth_compare;
    depth->stencilTestEnable = state->stencil_test;
    depth->front =
        shc_vulkan_stencil(state, state->front_fail, state->front_pass, state->front_depth_fail, state->front_compare);
    depth->back =
        shc_vulkan_stencil(state, state->back_fail, state->back_pass, state->back_depth_fail, state->back_compare);
    depth->maxDepthBounds = 1;
    entry->depth_stencil = depth;

    samples->sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO;
    samples->rasterizationSamples = VK_SAMPLE_COUNT_1_BIT;
    samples->alphaToCoverageEnable = state->alpha_to_coverage;
    entry->multisample = samples;
}

SHC_FUNCTION const VkPipelineTessellationStateCreateInfo *shc_vulkan_tessellation(
    const ShcEntryPoint *entry, ShcPackRoom *room)
{
    VkPipelineTessellationStateCreateInfo *info = SHC_TAKE(room, 1, VkPipelineTessellationStateCreateInfo);
    if (info) {
        info->sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO;
        info->patchControlPoints = entry->control_points;
    }
    return info;
}

SHC_FUNCTION const VkPipelineColorBlendStateCreateInfo *shc_vulkan_color_blend(
    const ShcEntryPoint *entry, ShcPackRoom *room)
{
    VkPipelineColorBlendStateCreateInfo *info = SHC_TAKE(room, 1, VkPipelineColorBlendStateCreateInfo);
    VkPipelineColorBlendAttachmentState *attachments =
        SHC_TAKE(room, entry->attachment_count, VkPipelineColorBlendAttachmentState);
    if (room->status != SHC_PACK_OK)
        return NULL;
    for (uint32_t i = 0; i < entry->attachment_count; i++) {
        const ShcAttachment *own = &entry->attachments[i];
        VkPipelineColorBlendAttachmentState each = {
            own->blend,
            (VkBlendFactor)own->color_src, (VkBlendFactor)own->color_dst, (VkBlendOp)own->color_op,
            (VkBlendFactor)own->alpha_src, (VkBlendFactor)own->alpha_dst, (VkBlendOp)own->alpha_op,
            own->write_mask};
        attachments[i] = each;
    }
    info->sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO;
    info->logicOp = VK_LOGIC_OP_COPY;
    info->attachmentCount = entry->attachment_count;
    info->pAttachments = attachments;
    return info;
}

SHC_FUNCTION void shc_vulkan_entry(
    const ShcVariantRow *row, const ShcEntryPoint *own, ShcVulkanEntryPoint *entry, ShcPackRoom *room)
{
    entry->name = own->vulkan_name;
    entry->stage = (VkShaderStageFlagBits)own->vulkan_stage;
    for (uint32_t i = 0; i < row->file_count; i++) {
        const ShcFile *file = &row->files[i];
        if (!strcmp(file->target, "spv") && !strcmp(file->entry_point, own->name) && !strcmp(file->stage, own->stage)) {
            entry->code = (const uint32_t *)file->code;
            entry->size = file->size;
        }
    }
    if (own->state_count)
        shc_vulkan_state(own->states, entry, room);
    if (own->vulkan_stage == VK_SHADER_STAGE_VERTEX_BIT) {
        entry->vertex_input = shc_vulkan_vertex_input(own, true, room);
        entry->used_vertex_input = shc_vulkan_vertex_input(own, false, room);
    }
    if (own->vulkan_stage == VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT)
        entry->tessellation = shc_vulkan_tessellation(own, room);
    if (own->vulkan_stage == VK_SHADER_STAGE_FRAGMENT_BIT)
        entry->color_blend = shc_vulkan_color_blend(own, room);
}

SHC_FUNCTION void shc_vulkan_set(const ShcSet *set, VkDescriptorSetLayoutCreateInfo *info, ShcPackRoom *room)
{
    VkDescriptorSetLayoutBindingFlagsCreateInfo *next = SHC_TAKE(room, 1, VkDescriptorSetLayoutBindingFlagsCreateInfo);
    VkDescriptorSetLayoutBinding *bindings = SHC_TAKE(room, set->descriptor_count, VkDescriptorSetLayoutBinding);
    VkDescriptorBindingFlags *flags = SHC_TAKE(room, set->descriptor_count, VkDescriptorBindingFlags);
    if (room->status != SHC_PACK_OK)
        return;
    for (uint32_t i = 0; i < set->descriptor_count; i++) {
        const ShcDescriptor *own = &set->descriptors[i];
        uint32_t count = own->bindless && own->count < SHC_BINDLESS_COUNT ? SHC_BINDLESS_COUNT : own->count;
        VkDescriptorSetLayoutBinding each = {
            own->binding, (VkDescriptorType)own->descriptor_type, count, own->stages, NULL};
        bindings[i] = each;
        if (own->bindless) {
            flags[i] = VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT;
            info->pNext = next;
        }
    }
    next->sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO;
    next->bindingCount = set->descriptor_count;
    next->pBindingFlags = flags;
    info->sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO;
    info->bindingCount = set->descriptor_count;
    info->pBindings = bindings;
}

SHC_FUNCTION const ShcVulkanVariant *shc_vulkan_variant(const ShcVariantRow *row, ShcPackRoom *room)
{
    for (uint32_t i = 0; i < row->resource_count; i++)
        if (row->resources[i].set != SHC_NONE && row->resources[i].set >= SHC_MOST_SETS)
            return NULL;
    ShcVulkanVariant *variant = SHC_TAKE(room, 1, ShcVulkanVariant);
    ShcVulkanEntryPoint *entries = SHC_TAKE(room, row->entry_point_count, ShcVulkanEntryPoint);
    VkDescriptorSetLayoutCreateInfo *sets = SHC_TAKE(room, row->set_count, VkDescriptorSetLayoutCreateInfo);
    VkPushConstantRange *range = SHC_TAKE(room, row->push_constant_size > 0, VkPushConstantRange);
    if (room->status != SHC_PACK_OK)
        return NULL;
    for (uint32_t i = 0; i < row->entry_point_count; i++)
        shc_vulkan_entry(row, &row->entry_points[i], &entries[i], room);
    for (uint32_t i = 0; i < row->set_count; i++)
        shc_vulkan_set(&row->sets[i], &sets[i], room);
    if (range) {
        range->stageFlags = row->push_constant_stages;
        range->size = row->push_constant_size;
    }
    ShcVulkanVariant whole = {row->entry_point_count, entries, row->set_count, sets, range != NULL, range};
    *variant = whole;
    return variant;
}
