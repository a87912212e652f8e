// Runs the compute shader `sum` of the header through SDL and prints its result, and then which pipelines SDL can make.
#include <SDL3/SDL.h>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>

#include "shaders.h"

static SDL_GPUBuffer *create_buffer(SDL_GPUDevice *device, SDL_GPUBufferUsageFlags usage)
{
    SDL_GPUBufferCreateInfo info = {usage, sizeof(shaders_Numbers), 0};
    return SDL_CreateGPUBuffer(device, &info);
}

static SDL_GPUTransferBuffer *create_transfer(SDL_GPUDevice *device, SDL_GPUTransferBufferUsage usage)
{
    SDL_GPUTransferBufferCreateInfo info = {usage, sizeof(shaders_Numbers), 0};
    return SDL_CreateGPUTransferBuffer(device, &info);
}

static void compute(SDL_GPUDevice *device, const ShcVariant *variant)
{
    SDL_GPUComputePipelineCreateInfo info;
    SDL_assert_release(shc_sdl_compute_pipeline(variant, "comp", "spv", &info));
    SDL_GPUBufferRegion input = {create_buffer(device, SDL_GPU_BUFFERUSAGE_COMPUTE_STORAGE_READ), 0, sizeof(shaders_Numbers)};
    SDL_GPUBufferRegion output = {create_buffer(device, SDL_GPU_BUFFERUSAGE_COMPUTE_STORAGE_WRITE), 0, input.size};
    SDL_GPUTransferBufferLocation up = {create_transfer(device, SDL_GPU_TRANSFERBUFFERUSAGE_UPLOAD), 0};
    SDL_GPUTransferBufferLocation down = {create_transfer(device, SDL_GPU_TRANSFERBUFFERUSAGE_DOWNLOAD), 0};
    *static_cast<shaders_Numbers *>(SDL_MapGPUTransferBuffer(device, up.transfer_buffer, false)) = {{1, 2, 3, 4}};
    SDL_UnmapGPUTransferBuffer(device, up.transfer_buffer);

    SDL_GPUCommandBuffer *commands = SDL_AcquireGPUCommandBuffer(device);
    SDL_GPUCopyPass *copy = SDL_BeginGPUCopyPass(commands);
    SDL_UploadToGPUBuffer(copy, &up, &input, false);
    SDL_EndGPUCopyPass(copy);
    SDL_GPUStorageBufferReadWriteBinding written[1] = {};
    written[shc_sdl_slot(variant, "comp", "result")].buffer = output.buffer;
    SDL_GPUComputePass *pass = SDL_BeginGPUComputePass(commands, nullptr, 0, written, info.num_readwrite_storage_buffers);
    SDL_BindGPUComputePipeline(pass, SDL_CreateGPUComputePipeline(device, &info));
    SDL_BindGPUComputeStorageBuffers(pass, shc_sdl_slot(variant, "comp", "source"), &input.buffer, 1);
    Uint32 scale[4] = {10}, bias[4] = {5};
    SDL_PushGPUComputeUniformData(commands, shc_sdl_slot(variant, "comp", "scale"), scale, sizeof scale);
    SDL_PushGPUComputeUniformData(commands, shc_sdl_slot(variant, "comp", "bias"), bias, sizeof bias);
    SDL_DispatchGPUCompute(pass, 1, 1, 1);
    SDL_EndGPUComputePass(pass);
    copy = SDL_BeginGPUCopyPass(commands);
    SDL_DownloadFromGPUBuffer(copy, &output, &down);
    SDL_EndGPUCopyPass(copy);
    SDL_SubmitGPUCommandBuffer(commands);
    SDL_WaitForGPUIdle(device);
    for (Uint32 each : static_cast<shaders_Numbers *>(SDL_MapGPUTransferBuffer(device, down.transfer_buffer, false))->all)
        std::printf("%u ", each);
}

int main()
{
    SDL_Init(SDL_INIT_VIDEO);
    compute(SDL_CreateGPUDevice(SDL_GPU_SHADERFORMAT_SPIRV, false, nullptr), shaders_sum_variant());

    ShcSdlPipeline made;
    for (const char *name : {"Fan", "Strided", "Wide", "Shadow"})
        std::printf("%d ", shc_sdl_pipeline(shc_entry_point(shaders_draws_variant(), name), nullptr, &made));
    const SDL_GPURasterizerState &raster = made.info.rasterizer_state;
    const SDL_GPUDepthStencilState &depth = made.info.depth_stencil_state;
    bool is_right = raster.enable_depth_bias && raster.depth_bias_constant_factor == 2 && raster.depth_bias_slope_factor == 3
        && !raster.enable_depth_clip && raster.fill_mode == SDL_GPU_FILLMODE_LINE && depth.enable_stencil_test
        && depth.back_stencil_state.pass_op == SDL_GPU_STENCILOP_REPLACE
        && depth.back_stencil_state.fail_op == SDL_GPU_STENCILOP_ZERO
        && depth.front_stencil_state.depth_fail_op == SDL_GPU_STENCILOP_INVERT
        && depth.front_stencil_state.compare_op == SDL_GPU_COMPAREOP_EQUAL
        && made.info.multisample_state.enable_alpha_to_coverage && made.info.target_info.num_color_targets == 0
        && made.attributes[0].format == SDL_GPU_VERTEXELEMENTFORMAT_SHORT4_NORM;
    std::printf("%d\n", is_right);
    // The device goes with the process, and with it all that was made.
    std::fflush(stdout);
    std::_Exit(0);
}
