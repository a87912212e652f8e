/* The draw of sprites.c through SDL 3's GPU API. No offset, format, slot, count or blend factor of the shader is
 * written here: they all come from the header and the pack that shc makes by sprites/sdl.toml.
 */
#include <SDL3/SDL.h>

/* After SDL.h, so that it has SDL's structs too. */
#include "shaders.h"
#include "sprite_scene.h"

#define COLOR_FORMAT SDL_GPU_TEXTUREFORMAT_R8G8B8A8_UNORM
#define DEPTH_FORMAT SDL_GPU_TEXTUREFORMAT_D16_UNORM

/* Ends the program if a call gives NULL or false. */
#define CHECK(call) check(call, #call)

static void check(bool is_done, const char *call)
{
    if (!is_done) {
        fprintf(stderr, "%s failed: %s\n", call, SDL_GetError());
        exit(EXIT_FAILURE);
    }
}

typedef struct Renderer {
    SDL_GPUDevice *device;
    SDL_GPUTexture *color, *depth, *atlas;
    SDL_GPUSampler *sampler;
    SDL_GPUBuffer *corners, *sprites;
    unsigned char pixels[SIZE * SIZE * 4];
} Renderer;

static SDL_GPUTexture *create_texture(
    SDL_GPUDevice *device, SDL_GPUTextureFormat format, SDL_GPUTextureUsageFlags usage, Uint32 width, Uint32 height)
{
    SDL_GPUTextureCreateInfo info = {
        .format = format, .usage = usage, .width = width, .height = height, .layer_count_or_depth = 1, .num_levels = 1};
    SDL_GPUTexture *texture = SDL_CreateGPUTexture(device, &info);
    CHECK(texture);
    return texture;
}

/* For an upload of `data`, or without it for a download. */
static SDL_GPUTransferBuffer *create_transfer(SDL_GPUDevice *device, const void *data, Uint32 size)
{
    SDL_GPUTransferBufferCreateInfo info = {
        .usage = data ? SDL_GPU_TRANSFERBUFFERUSAGE_UPLOAD : SDL_GPU_TRANSFERBUFFERUSAGE_DOWNLOAD, .size = size};
    SDL_GPUTransferBuffer *transfer = SDL_CreateGPUTransferBuffer(device, &info);
    CHECK(transfer);
    if (data) {
        memcpy(SDL_MapGPUTransferBuffer(device, transfer, false), data, size);
        SDL_UnmapGPUTransferBuffer(device, transfer);
    }
    return transfer;
}

static SDL_GPUBuffer *upload_vertices(SDL_GPUDevice *device, SDL_GPUCopyPass *pass, const void *data, Uint32 size)
{
    SDL_GPUBufferCreateInfo info = {.usage = SDL_GPU_BUFFERUSAGE_VERTEX, .size = size};
    SDL_GPUBufferRegion region = {.buffer = SDL_CreateGPUBuffer(device, &info), .size = size};
    CHECK(region.buffer);
    SDL_GPUTransferBufferLocation source = {.transfer_buffer = create_transfer(device, data, size)};
    SDL_UploadToGPUBuffer(pass, &source, &region, false);
    SDL_ReleaseGPUTransferBuffer(device, source.transfer_buffer);
    return region.buffer;
}

static void open_renderer(Renderer *renderer)
{
    CHECK(SDL_Init(SDL_INIT_VIDEO));
    SDL_GPUDevice *device = renderer->device = SDL_CreateGPUDevice(SDL_GPU_SHADERFORMAT_SPIRV, false, NULL);
    CHECK(device);
    renderer->color = create_texture(device, COLOR_FORMAT, SDL_GPU_TEXTUREUSAGE_COLOR_TARGET, SIZE, SIZE);
    renderer->depth = create_texture(device, DEPTH_FORMAT, SDL_GPU_TEXTUREUSAGE_DEPTH_STENCIL_TARGET, SIZE, SIZE);
    renderer->atlas = create_texture(device, COLOR_FORMAT, SDL_GPU_TEXTUREUSAGE_SAMPLER, COUNT(ATLAS), 1);
    SDL_GPUSamplerCreateInfo nearest = {.min_filter = SDL_GPU_FILTER_NEAREST, .mag_filter = SDL_GPU_FILTER_NEAREST};
    renderer->sampler = SDL_CreateGPUSampler(device, &nearest);
    CHECK(renderer->sampler);

    SDL_GPUCommandBuffer *commands = SDL_AcquireGPUCommandBuffer(device);
    SDL_GPUCopyPass *pass = SDL_BeginGPUCopyPass(commands);
    renderer->corners = upload_vertices(device, pass, CORNERS, sizeof CORNERS);
    renderer->sprites = upload_vertices(device, pass, SPRITES, sizeof SPRITES);
    SDL_GPUTextureTransferInfo texels = {.transfer_buffer = create_transfer(device, ATLAS, sizeof ATLAS)};
    SDL_GPUTextureRegion whole = {.texture = renderer->atlas, .w = COUNT(ATLAS), .h = 1, .d = 1};
    SDL_UploadToGPUTexture(pass, &texels, &whole, false);
    SDL_ReleaseGPUTransferBuffer(device, texels.transfer_buffer);
    SDL_EndGPUCopyPass(pass);
    CHECK(SDL_SubmitGPUCommandBuffer(commands));
}

static void close_renderer(Renderer *renderer)
{
    SDL_ReleaseGPUBuffer(renderer->device, renderer->corners);
    SDL_ReleaseGPUBuffer(renderer->device, renderer->sprites);
    SDL_ReleaseGPUSampler(renderer->device, renderer->sampler);
    SDL_ReleaseGPUTexture(renderer->device, renderer->color);
    SDL_ReleaseGPUTexture(renderer->device, renderer->depth);
    SDL_ReleaseGPUTexture(renderer->device, renderer->atlas);
    SDL_DestroyGPUDevice(renderer->device);
    SDL_Quit();
}

static SDL_GPUShader *create_shader(SDL_GPUDevice *device, const ShcVariant *variant, const char *stage)
{
    SDL_GPUShaderCreateInfo info;
    CHECK(shc_sdl_shader(variant, stage, "spv", &info));
    SDL_GPUShader *shader = SDL_CreateGPUShader(device, &info);
    CHECK(shader);
    return shader;
}

static SDL_GPUGraphicsPipeline *create_pipeline(SDL_GPUDevice *device, const ShcVariant *variant)
{
    ShcSdlPipeline described;
    CHECK(shc_sdl_pipeline(shc_entry_point(variant, "vert"), shc_entry_point(variant, "frag"), &described));
    described.info.vertex_shader = create_shader(device, variant, "vert");
    described.info.fragment_shader = create_shader(device, variant, "frag");
    /* The rest belongs to what is drawn into. */
    described.targets[0].format = COLOR_FORMAT;
    described.info.target_info.depth_stencil_format = DEPTH_FORMAT;
    described.info.target_info.has_depth_stencil_target = true;
    SDL_GPUGraphicsPipeline *pipeline = SDL_CreateGPUGraphicsPipeline(device, &described.info);
    CHECK(pipeline);
    SDL_ReleaseGPUShader(device, described.info.vertex_shader);
    SDL_ReleaseGPUShader(device, described.info.fragment_shader);
    return pipeline;
}

/* Gives a buffer to each stage that reads it. */
static void push(SDL_GPUCommandBuffer *commands, const ShcVariant *variant, const char *name, void *data, Uint32 size)
{
    uint32_t vertex = shc_sdl_slot(variant, "vert", name), fragment = shc_sdl_slot(variant, "frag", name);
    if (vertex != SHC_NONE)
        SDL_PushGPUVertexUniformData(commands, vertex, data, size);
    if (fragment != SHC_NONE)
        SDL_PushGPUFragmentUniformData(commands, fragment, data, size);
}

static void bind_resources(
    Renderer *renderer, const ShcVariant *variant, SDL_GPUCommandBuffer *commands, SDL_GPURenderPass *pass)
{
    shaders_sprite_Screen screen = screen_of_scene();
    shaders_sprite_Layer layer;
    shaders_sprite_Layer_init(&layer);
    push(commands, variant, "screen", &screen, sizeof screen);
    push(commands, variant, "layer", &layer, sizeof layer);
    uint32_t slot = shc_sdl_slot(variant, "frag", "atlas");
    if (slot != SHC_NONE)
        SDL_BindGPUFragmentSamplers(pass, slot, &(SDL_GPUTextureSamplerBinding){renderer->atlas, renderer->sampler}, 1);
    SDL_GPUBufferBinding corners = {.buffer = renderer->corners}, sprites = {.buffer = renderer->sprites};
    SDL_BindGPUVertexBuffers(pass, SHADERS_SPRITE_SPRITES_VERT_CORNER_BUFFER, &corners, 1);
    SDL_BindGPUVertexBuffers(pass, SHADERS_SPRITE_SPRITES_VERT_SPRITE_BUFFER, &sprites, 1);
}

/* Runs the commands, and then reads the picture. */
static void finish(Renderer *renderer, SDL_GPUCommandBuffer *commands)
{
    SDL_GPUDevice *device = renderer->device;
    SDL_GPUTextureTransferInfo copy = {.transfer_buffer = create_transfer(device, NULL, sizeof renderer->pixels)};
    SDL_GPUTextureRegion whole = {.texture = renderer->color, .w = SIZE, .h = SIZE, .d = 1};
    SDL_GPUCopyPass *pass = SDL_BeginGPUCopyPass(commands);
    SDL_DownloadFromGPUTexture(pass, &whole, &copy);
    SDL_EndGPUCopyPass(pass);
    CHECK(SDL_SubmitGPUCommandBuffer(commands) && SDL_WaitForGPUIdle(device));
    memcpy(renderer->pixels, SDL_MapGPUTransferBuffer(device, copy.transfer_buffer, false), sizeof renderer->pixels);
    SDL_UnmapGPUTransferBuffer(device, copy.transfer_buffer);
    SDL_ReleaseGPUTransferBuffer(device, copy.transfer_buffer);
}

static const unsigned char *draw(void *context, const ShcVariant *variant)
{
    Renderer *renderer = context;
    SDL_GPUGraphicsPipeline *pipeline = create_pipeline(renderer->device, variant);
    SDL_GPUCommandBuffer *commands = SDL_AcquireGPUCommandBuffer(renderer->device);
    SDL_GPUColorTargetInfo color = {
        .texture = renderer->color, .clear_color = {0, 0, 0.2f, 1}, .load_op = SDL_GPU_LOADOP_CLEAR};
    SDL_GPUDepthStencilTargetInfo depth = {
        .texture = renderer->depth,
        .clear_depth = 1,
        .load_op = SDL_GPU_LOADOP_CLEAR,
        .stencil_load_op = SDL_GPU_LOADOP_DONT_CARE,
    };
    SDL_GPURenderPass *pass = SDL_BeginGPURenderPass(commands, &color, 1, &depth);
    SDL_BindGPUGraphicsPipeline(pass, pipeline);
    bind_resources(renderer, variant, commands, pass);
    SDL_DrawGPUPrimitives(pass, COUNT(CORNERS), COUNT(SPRITES), 0, 0);
    SDL_EndGPURenderPass(pass);
    finish(renderer, commands);
    SDL_ReleaseGPUGraphicsPipeline(renderer->device, pipeline);
    return renderer->pixels;
}

int main(int argc, char **argv)
{
    Flags flags = read_flags(argc, argv);
    static Renderer renderer;
    open_renderer(&renderer);
    bool is_drawn = play(flags, draw, &renderer);
    close_renderer(&renderer);
    return !is_drawn;
}
