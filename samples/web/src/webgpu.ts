// Draws the scene on WebGPU. No offset, binding number or state of the shader is written here.
import { SPRITE_SPRITES_VERT_CORNER_BUFFER, SPRITE_SPRITES_VERT_SPRITE_BUFFER } from "../build/shaders/shaders.js";
import { ATLAS, CORNER_COUNT, CORNERS, type Draw, SKY, SPRITE_COUNT, SPRITES, uniforms } from "./scene.js";

export async function openWebGpu(canvas: HTMLCanvasElement, requiredFeatures: GPUFeatureName[]): Promise<Draw> {
    const adapter = await navigator.gpu?.requestAdapter();
    if (!adapter) throw new Error("this browser has no WebGPU");
    const device = await adapter.requestDevice({ requiredFeatures });
    const context = canvas.getContext("webgpu") as GPUCanvasContext;
    const format = navigator.gpu.getPreferredCanvasFormat();
    context.configure({ device, format });

    function upload(bytes: ArrayBuffer, usage: number): GPUBuffer {
        const buffer = device.createBuffer({ size: bytes.byteLength, usage: usage | GPUBufferUsage.COPY_DST });
        device.queue.writeBuffer(buffer, 0, bytes);
        return buffer;
    }

    const corners = upload(CORNERS, GPUBufferUsage.VERTEX);
    const sprites = upload(SPRITES, GPUBufferUsage.VERTEX);
    const size = [ATLAS.width, ATLAS.height];
    const texture = device.createTexture({
        size,
        format: "rgba8unorm",
        usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST,
    });
    device.queue.writeTexture({ texture }, ATLAS.data, { bytesPerRow: 4 * ATLAS.width }, size);
    const atlas = { texture: texture.createView(), sampler: device.createSampler() };
    const depth = device.createTexture({
        size: [canvas.width, canvas.height],
        format: "depth16unorm",
        usage: GPUTextureUsage.RENDER_ATTACHMENT,
    });

    return async ({ webgpu }) => {
        const layouts = webgpu.createLayouts(device);
        const descriptor = webgpu.renderPipeline(device, {
            layout: layouts.pipeline,
            formats: [format],
            depthFormat: depth.format,
        });
        const pipeline = await device.createRenderPipelineAsync(descriptor);
        const bytes = uniforms(webgpu, canvas);
        const resources = {
            screen: upload(bytes.screen, GPUBufferUsage.UNIFORM),
            layer: upload(bytes.layer, GPUBufferUsage.UNIFORM),
            atlas,
        };

        const commands = device.createCommandEncoder();
        const pass = commands.beginRenderPass({
            colorAttachments: [
                {
                    view: context.getCurrentTexture().createView(),
                    clearValue: [...SKY],
                    loadOp: "clear",
                    storeOp: "store",
                },
            ],
            depthStencilAttachment: {
                view: depth.createView(),
                depthClearValue: 1,
                depthLoadOp: "clear",
                depthStoreOp: "discard",
            },
        });
        pass.setPipeline(pipeline);
        for (const group of layouts.groups.keys())
            pass.setBindGroup(group, webgpu.createBindGroup(device, layouts, group, resources));
        pass.setVertexBuffer(SPRITE_SPRITES_VERT_CORNER_BUFFER, corners);
        pass.setVertexBuffer(SPRITE_SPRITES_VERT_SPRITE_BUFFER, sprites);
        pass.draw(CORNER_COUNT, SPRITE_COUNT);
        pass.end();
        device.queue.submit([commands.finish()]);
        await device.queue.onSubmittedWorkDone();
    };
}
