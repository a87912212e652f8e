#if defined(SDL_gpu_h_) && !defined(SHC_SDL_1)
#define SHC_SDL_1

/** The index at which SDL binds or pushes a resource for an entry point; SHC_NONE if that does not use it. */
SHC_FUNCTION uint32_t shc_sdl_slot(const ShcVariant *variant, const char *entry_point, const char *name)
{
    const ShcEntryPoint *entry = shc_entry_point(variant, entry_point);
    for (size_t i = 0; entry && i < variant->resource_count; i++) {
        const ShcResource *resource = &variant->resources[i];
        for (uint32_t n = 0; n < resource->target_slot_count && !strcmp(resource->name, name); n++) {
            const ShcSlot *slot = &resource->target_slots[n];
            if (!strcmp(slot->target, "sdl3") && !strcmp(slot->key, entry->stage) && !strcmp(slot->text, entry->name))
                return slot->number;
        }
    }
    return SHC_NONE;
}

SHC_FUNCTION SDL_GPUShaderFormat shc_sdl_format(const char *target)
{
    return !strcmp(target, "spv")        ? SDL_GPU_SHADERFORMAT_SPIRV
           : !strcmp(target, "dxbc")     ? SDL_GPU_SHADERFORMAT_DXBC
           : !strcmp(target, "dxil")     ? SDL_GPU_SHADERFORMAT_DXIL
           : !strcmp(target, "msl")      ? SDL_GPU_SHADERFORMAT_MSL
           : !strcmp(target, "metallib") ? SDL_GPU_SHADERFORMAT_METALLIB
                                         : SDL_GPU_SHADERFORMAT_PRIVATE;
}

/** False if the variant has no code of this vertex or fragment entry point for this target. */
SHC_FUNCTION bool shc_sdl_shader(
    const ShcVariant *variant, const char *entry_point, const char *target, SDL_GPUShaderCreateInfo *info)
{
    const ShcEntryPoint *entry = shc_entry_point(variant, entry_point);
    const ShcFile *file = shc_file(variant, entry_point, target);
    if (!entry || !file || !file->code || (strcmp(entry->stage, "vert") && strcmp(entry->stage, "frag")))
        return false;
    SDL_GPUShaderCreateInfo made = {
        file->size, (const Uint8 *)file->code, file->emitted_name, shc_sdl_format(target),
        strcmp(entry->stage, "vert") ? SDL_GPU_SHADERSTAGE_FRAGMENT : SDL_GPU_SHADERSTAGE_VERTEX,
        entry->samplers, entry->storage_textures, entry->storage_buffers, entry->uniform_buffers, 0};
    *info = made;
    return true;
}

/** False if the variant has no code of this compute entry point for this target. */
SHC_FUNCTION bool shc_sdl_compute_pipeline(
    const ShcVariant *variant, const char *entry_point, const char *target, SDL_GPUComputePipelineCreateInfo *info)
{
    const ShcEntryPoint *entry = shc_entry_point(variant, entry_point);
    const ShcFile *file = shc_file(variant, entry_point, target);
    if (!entry || !file || !file->code || strcmp(entry->stage, "comp"))
        return false;
    SDL_GPUComputePipelineCreateInfo made = {
        file->size, (const Uint8 *)file->code, file->emitted_name, shc_sdl_format(target),
        entry->samplers, entry->storage_textures, entry->storage_buffers,
        entry->readwrite_storage_textures, entry->readwrite_storage_buffers, entry->uniform_buffers,
        entry->workgroup_x, entry->workgroup_y, entry->workgroup_z, 0};
    *info = made;
    return true;
}

/** `info` points at the arrays beside it, so it cannot be moved. */
typedef struct ShcSdlPipeline {
    SDL_GPUGraphicsPipelineCreateInfo info;
    SDL_GPUVertexBufferDescription buffers[16];
    SDL_GPUVertexAttribute attributes[16];
    SDL_GPUColorTargetDescription targets[8];
} ShcSdlPipeline;

/* Each of these takes one of Vulkan's numbers, and clears `is_known` if SDL has nothing like it. */

$translations

SHC_FUNCTION SDL_GPUStencilOpState shc_sdl_stencil(
    uint32_t fail, uint32_t pass, uint32_t depth_fail, uint32_t compare, bool *is_known)
{
    SDL_GPUStencilOpState face = {
        shc_sdl_stencil_op(fail, is_known), shc_sdl_stencil_op(pass, is_known),
        shc_sdl_stencil_op(depth_fail, is_known), shc_sdl_compare_op(compare, is_known)};
    return face;
}

SHC_FUNCTION void shc_sdl_state(const ShcState *state, SDL_GPUGraphicsPipelineCreateInfo *info, bool *is_known)
{
    info->primitive_type = shc_sdl_primitive_type(state->topology, is_known);

    SDL_GPURasterizerState *raster = &info->rasterizer_state;
    raster->fill_mode = shc_sdl_fill_mode(state->polygon_mode, is_known);
    raster->cull_mode = shc_sdl_cull_mode(state->cull_mode, is_known);
    raster->front_face = shc_sdl_front_face(state->front_face, is_known);
    raster->enable_depth_bias = state->depth_bias != 0;
    raster->depth_bias_constant_factor = state->depth_bias_constant;
    raster->depth_bias_slope_factor = state->depth_bias_slope;
    raster->enable_depth_clip = !state->depth_clamp;

    SDL_GPUDepthStencilState *depth = &info->depth_stencil_state;
    depth->enable_depth_test = state->depth_test != 0;
    depth->enable_depth_write = state->depth_store != 0;
    depth->compare_op = shc_sdl_compare_op(state->depth_compare, is_known);
    depth->enable_stencil_test = state->stencil_test != 0;
    depth->compare_mask = depth->write_mask = 255;
    depth->front_stencil_state =
        shc_sdl_stencil(state->front_fail, state->front_pass, state->front_depth_fail, state->front_compare, is_known);
    depth->back_stencil_state =
        shc_sdl_stencil(state->back_fail, state->back_pass, state->back_depth_fail, state->back_compare, is_known);

#if SDL_VERSION_ATLEAST(3, 4, 0)
    info->multisample_state.enable_alpha_to_coverage = state->alpha_to_coverage != 0;
#else
    *is_known = *is_known && !state->alpha_to_coverage;
#endif
}

/** All of a pipeline but its shaders and the formats of its targets. `fragment` is NULL for depth only.
 * False if it has something that SDL lacks, such as a fan of triangles or a second source for blending. */
SHC_FUNCTION bool shc_sdl_pipeline(const ShcEntryPoint *vertex, const ShcEntryPoint *fragment, ShcSdlPipeline *pipeline)
{
    uint32_t target_count = fragment ? fragment->attachment_count : 0;
    if (!vertex || !vertex->state_count || vertex->vertex_buffer_count > SDL_arraysize(pipeline->buffers)
        || vertex->attribute_count > SDL_arraysize(pipeline->attributes)
        || target_count > SDL_arraysize(pipeline->targets))
        return false;
    bool is_known = true;
    memset(pipeline, 0, sizeof *pipeline);
    for (uint32_t i = 0; i < vertex->vertex_buffer_count; i++) {
        const ShcVertexBuffer *own = &vertex->vertex_buffers[i];
        SDL_GPUVertexBufferDescription each = {
            own->binding, own->stride, shc_sdl_vertex_input_rate(own->rate, &is_known), 0};
        pipeline->buffers[i] = each;
        is_known = is_known && (each.input_rate == SDL_GPU_VERTEXINPUTRATE_VERTEX || own->divisor == 1);
    }
    for (uint32_t i = 0; i < vertex->attribute_count; i++) {
        const ShcAttribute *own = &vertex->attributes[i];
        SDL_GPUVertexAttribute each = {
            own->location, own->binding, shc_sdl_vertex_element_format(own->vulkan_format, &is_known), own->offset};
        pipeline->attributes[i] = each;
    }
    for (uint32_t i = 0; i < target_count; i++) {
        const ShcAttachment *own = &fragment->attachments[i];
        SDL_GPUColorTargetBlendState *blend = &pipeline->targets[i].blend_state;
        blend->enable_blend = own->blend != 0;
        blend->src_color_blendfactor = shc_sdl_blend_factor(own->color_src, &is_known);
        blend->dst_color_blendfactor = shc_sdl_blend_factor(own->color_dst, &is_known);
        blend->color_blend_op = shc_sdl_blend_op(own->color_op, &is_known);
        blend->src_alpha_blendfactor = shc_sdl_blend_factor(own->alpha_src, &is_known);
        blend->dst_alpha_blendfactor = shc_sdl_blend_factor(own->alpha_dst, &is_known);
        blend->alpha_blend_op = shc_sdl_blend_op(own->alpha_op, &is_known);
        blend->enable_color_write_mask = true;
        blend->color_write_mask = (SDL_GPUColorComponentFlags)own->write_mask;
    }
    SDL_GPUVertexInputState input = {
        pipeline->buffers, vertex->vertex_buffer_count, pipeline->attributes, vertex->attribute_count};
    pipeline->info.vertex_input_state = input;
    pipeline->info.target_info.color_target_descriptions = pipeline->targets;
    pipeline->info.target_info.num_color_targets = target_count;
    shc_sdl_state(vertex->states, &pipeline->info, &is_known);
    return is_known;
}

#endif
