// Runs a list of draws of state.sl on either API, through the bindings alone, and gives the pixel of each target.
import * as shaders from "./shaders.js";

const SLOT = shaders.STATE_FORMATS_VERT_PACKED_BUFFER;
const TEXELS = [
    [10, 20, 30, 40],
    [50, 60, 70, 80],
];
const DYNAMIC_ALIGNMENT = 256;

/** One buffer has the uniforms of all the draws, each at a dynamic offset. */
function quads(draws) {
    const bytes = new ArrayBuffer(DYNAMIC_ALIGNMENT * draws.length);
    draws.forEach((draw, index) => shaders.Quad.write(bytes, DYNAMIC_ALIGNMENT * index, draw.quad));
    return bytes;
}

let device;

export async function webgpu(shader, draws) {
    const api = shaders[`${shader}_variant`]().webgpu;
    device ??= await (await navigator.gpu.requestAdapter()).requestDevice({ requiredFeatures: api.requiredFeatures });
    device.pushErrorScope("validation");
    const { COPY_DST, COPY_SRC, RENDER_ATTACHMENT, TEXTURE_BINDING } = GPUTextureUsage;
    const usage = COPY_DST | COPY_SRC | RENDER_ATTACHMENT | TEXTURE_BINDING;
    const texture = (format, more) => device.createTexture({ size: [1, 1], format, usage, ...more });
    const buffer = (bytes, usage) => {
        const made = device.createBuffer({ size: bytes.byteLength, usage: usage | GPUBufferUsage.COPY_DST });
        device.queue.writeBuffer(made, 0, bytes);
        return made;
    };
    const [combined, separate] = TEXELS.map((texel) => {
        const made = texture("rgba8unorm");
        device.queue.writeTexture({ texture: made }, new Uint8Array(texel), {}, [1, 1]);
        return made.createView();
    });
    const sampler = device.createSampler();
    const resources = {
        quad: buffer(quads(draws), GPUBufferUsage.UNIFORM),
        combined: { texture: combined, sampler },
        separate,
        nearest: sampler,
    };
    const layouts = api.createLayouts(device);
    const groups = layouts.groups.map((_, group) => api.createBindGroup(device, layouts, group, resources));

    const targets = [texture("rgba8unorm"), texture("rgba8unorm")];
    const depth = texture("depth24plus-stencil8", { usage: RENDER_ATTACHMENT });
    const commands = device.createCommandEncoder();
    const begin = (hasColor, load) =>
        commands.beginRenderPass({
            colorAttachments: (hasColor ? targets : []).map((each) => ({
                view: each.createView(),
                loadOp: load,
                storeOp: "store",
            })),
            depthStencilAttachment: {
                view: depth.createView(),
                ...{
                    depthClearValue: 1,
                    depthLoadOp: load,
                    depthStoreOp: "store",
                    stencilLoadOp: load,
                    stencilStoreOp: "store",
                },
            },
        });
    begin(true, "clear").end();
    draws.forEach(({ pipeline, constants, reference = 0, vertices }, index) => {
        const choice = { pipeline, constants, layout: layouts.pipeline, depthFormat: depth.format };
        const descriptor = api.renderPipeline(device, { ...choice, formats: targets.map((each) => each.format) });
        const pass = begin(descriptor.fragment, "load");
        pass.setPipeline(device.createRenderPipeline(descriptor));
        groups.forEach((group, at) =>
            pass.setBindGroup(at, group, at === shaders.STATE_QUAD_SET ? [DYNAMIC_ALIGNMENT * index] : []),
        );
        if (vertices) pass.setVertexBuffer(SLOT, buffer(shaders.Packed.array(vertices), GPUBufferUsage.VERTEX));
        pass.setStencilReference(reference);
        pass.setBlendConstant([0.2, 0.4, 0.6, 0.8]);
        pass.draw(3, vertices?.length ?? 1);
        pass.end();
    });
    const read = device.createBuffer({ size: 8, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
    targets.forEach((texture, index) =>
        commands.copyTextureToBuffer({ texture }, { buffer: read, offset: 4 * index }, [1, 1]),
    );
    device.queue.submit([commands.finish()]);
    const error = await device.popErrorScope();
    if (error) throw new Error(error.message);
    await read.mapAsync(GPUMapMode.READ);
    return [...new Uint8Array(read.getMappedRange())];
}

// One context serves all lists, so that state which `use` leaves behind would show.
const gl = document.createElement("canvas").getContext("webgl2");

export function webgl(shader, draws) {
    const texture = (format, texel) => {
        const made = gl.createTexture();
        gl.bindTexture(gl.TEXTURE_2D, made);
        gl.texStorage2D(gl.TEXTURE_2D, 1, format, 1, 1);
        if (texel) gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(texel));
        return made;
    };
    const buffer = (bytes, target) => {
        const made = gl.createBuffer();
        gl.bindBuffer(target, made);
        gl.bufferData(target, bytes, gl.STATIC_DRAW);
        return made;
    };
    const [combined, separate] = TEXELS.map((texel) => texture(gl.RGBA8, texel));
    const sampler = gl.createSampler();
    const uniforms = buffer(quads(draws), gl.UNIFORM_BUFFER);

    const attachments = [gl.COLOR_ATTACHMENT0, gl.COLOR_ATTACHMENT1];
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    for (const each of attachments) gl.framebufferTexture2D(gl.FRAMEBUFFER, each, gl.TEXTURE_2D, texture(gl.RGBA8), 0);
    gl.framebufferTexture2D(
        gl.FRAMEBUFFER,
        gl.DEPTH_STENCIL_ATTACHMENT,
        gl.TEXTURE_2D,
        texture(gl.DEPTH24_STENCIL8),
        0,
    );
    gl.depthMask(true);
    gl.clearBufferfi(gl.DEPTH_STENCIL, 0, 1, 0);
    gl.viewport(0, 0, 1, 1);
    gl.blendColor(0.2, 0.4, 0.6, 0.8);
    draws.forEach(({ pipeline, constants, reference, vertices, outputs = 1 }, index) => {
        const program = shaders[`${shader}_variant`]().webgl.createProgram(gl, { pipeline, constants });
        gl.drawBuffers(attachments.slice(0, outputs));
        gl.bindVertexArray(gl.createVertexArray());
        program.use({ intoTexture: shader === "state", height: 1, stencilReference: reference });
        const quad = { buffer: uniforms, offset: DYNAMIC_ALIGNMENT * index };
        program.bind({ quad, combined: { texture: combined, sampler }, separate, nearest: sampler });
        if (vertices) program.setVertexBuffer(SLOT, buffer(shaders.Packed.array(vertices), gl.ARRAY_BUFFER));
        gl.drawArraysInstanced(program.mode, 0, 3, vertices?.length ?? 1);
    });
    const pixels = new Uint8Array(8);
    attachments.forEach((each, index) => {
        gl.readBuffer(each);
        gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixels, 4 * index);
    });
    const error = gl.getError();
    if (error) throw new Error(`WebGL's error ${error}`);
    return [...pixels];
}
