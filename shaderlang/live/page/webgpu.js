// A device on WebGPU. webgl.js has the same methods, and all that either makes has a `destroy`.

const WANTED_FEATURES =
    /^(clip-distances|depth32float-stencil8|dual-source-blending|primitive-index|shader-f16|subgroups|texture-formats-tier\d|core-features-and-limits)$/;
const ROW_ALIGNMENT = 256;

const depthFormat = (hasStencil) => (hasStencil ? "depth32float-stencil8" : "depth32float");

/** `undefined` where there is no WebGPU. */
export async function openWebGpu(canvas, conventions, onLoss) {
    const adapter = await navigator.gpu?.requestAdapter();
    if (!adapter) return undefined;
    const requiredFeatures = [...adapter.features].filter((each) => WANTED_FEATURES.test(each));
    const device = await adapter.requestDevice({ requiredFeatures });
    device.lost.then(onLoss);
    return new WebGpu(canvas, conventions, device);
}

class WebGpu {
    api = "webgpu";
    target = "wgsl";
    /** Whether a `flat` input takes the last vertex of a triangle, where Vulkan takes the first. */
    provokesLast = false;
    #samplers = new Map();
    #refusal;

    constructor(canvas, conventions, device) {
        this.conventions = conventions;
        this.device = device;
        this.context = canvas.getContext("webgpu");
        this.canvasFormat = navigator.gpu.getPreferredCanvasFormat();
        this.context.configure({ device, format: this.canvasFormat });
        device.onuncapturederror = ({ error }) => (this.#refusal ??= error.message);
    }

    /** `use` is "UNIFORM", "STORAGE", "VERTEX" or "INDEX". */
    buffer(bytes, use) {
        const size = Math.ceil(bytes.length / 4) * 4;
        const buffer = this.device.createBuffer({
            size,
            usage: GPUBufferUsage[use] | GPUBufferUsage.COPY_DST,
            mappedAtCreation: true,
        });
        new Uint8Array(buffer.getMappedRange()).set(bytes);
        buffer.unmap();
        return {
            handle: buffer,
            write: (bytes) => this.device.queue.writeBuffer(buffer, 0, bytes),
            destroy: () => buffer.destroy(),
        };
    }

    /** `image` is as staging.py describes it, and `contents` has the bytes of each of its levels. */
    texture(image, contents) {
        const { TEXTURE_BINDING, STORAGE_BINDING, COPY_DST, RENDER_ATTACHMENT } = GPUTextureUsage;
        const texture = this.device.createTexture({
            size: image.size,
            format: image.format,
            dimension: ["1d", "3d"].includes(image.view) ? image.view : "2d",
            mipLevelCount: contents.length || 1,
            sampleCount: image.isMultisampled ? this.conventions.samples : 1,
            usage: image.isStorage
                ? STORAGE_BINDING
                : TEXTURE_BINDING | (image.isMultisampled ? RENDER_ATTACHMENT : COPY_DST),
        });
        image.levels.forEach(({ size }, mipLevel) => {
            this.device.queue.writeTexture(
                { texture, mipLevel },
                contents[mipLevel],
                { bytesPerRow: 4 * size[0], rowsPerImage: size[1] },
                size,
            );
        });
        return { handle: texture.createView({ dimension: image.view }), destroy: () => texture.destroy() };
    }

    /** What a draw goes into, with a depth buffer. It can then be bound as a texture. */
    surface(size, { format, samples, hasStencil }) {
        const { TEXTURE_BINDING, COPY_SRC, RENDER_ATTACHMENT } = GPUTextureUsage;
        const made = (format, sampleCount, more = 0) =>
            this.device.createTexture({ size, format, sampleCount, usage: RENDER_ATTACHMENT | more });
        const texture = made(format, 1, TEXTURE_BINDING | COPY_SRC);
        const [depth, unresolved] = [
            made(depthFormat(hasStencil), samples),
            samples > 1 ? made(format, samples) : undefined,
        ];
        const destroy = () => [texture, depth, unresolved].forEach((each) => each?.destroy());
        return { handle: texture.createView(), texture, depth, unresolved, hasStencil, destroy };
    }

    /** Without `form`, which is that of a surface, it draws on the canvas. */
    async pipeline({ webgpu }, form) {
        this.device.pushErrorScope("validation");
        let made, refusal;
        try {
            made = this.#pipeline(webgpu, form);
        } finally {
            refusal = await this.device.popErrorScope();
        }
        if (refusal) throw new Error(`the device refuses this shader: ${refusal.message}`);
        return made;
    }

    #pipeline(webgpu, form) {
        const layouts = webgpu.createLayouts(this.device);
        const [vertex, fragment] = webgpu.description.stages.map((each) => each.name);
        const descriptor = webgpu.renderPipeline(this.device, {
            vertex,
            fragment,
            layout: layouts.pipeline,
            formats: form ? [...Array(form.location).fill(null), form.format] : [this.canvasFormat],
            depthFormat: form && depthFormat(form.hasStencil),
            sampleCount: form?.samples,
            indexFormat: "uint32",
        });
        const handle = this.device.createRenderPipeline(descriptor);
        return { handle, webgpu, layouts, location: form?.location ?? 0, destroy() {} };
    }

    /** `resources` is a map from names. Without `surface` it draws on the canvas; with `pixel`, only there. */
    draw(pipeline, { resources, repeats, geometry, surface, color, depth, pixel }) {
        const view = surface?.handle ?? this.context.getCurrentTexture().createView();
        const target = surface?.unresolved ? { view: surface.unresolved.createView(), resolveTarget: view } : { view };
        const stencil = surface?.hasStencil && { stencilLoadOp: "clear", stencilStoreOp: "discard" };
        const encoder = this.device.createCommandEncoder();
        const pass = encoder.beginRenderPass({
            colorAttachments: [
                ...Array(pipeline.location).fill(null),
                { ...target, clearValue: color, loadOp: "clear", storeOp: "store" },
            ],
            depthStencilAttachment: surface && {
                view: surface.depth.createView(),
                depthClearValue: depth,
                depthLoadOp: "clear",
                depthStoreOp: "discard",
                ...stencil,
            },
        });
        pass.setPipeline(pipeline.handle);
        pass.setBlendConstant(this.conventions.blendConstant);
        if (pixel) pass.setScissorRect(...pixel, 1, 1);
        const bound = this.#bound(pipeline.webgpu.description.bindings, resources, repeats);
        pipeline.layouts.groups.forEach((_, group) => {
            pass.setBindGroup(group, pipeline.webgpu.createBindGroup(this.device, pipeline.layouts, group, bound));
        });
        geometry.buffers.forEach((buffer, slot) => pass.setVertexBuffer(slot, buffer.handle));
        pass.setIndexBuffer(geometry.indices.handle, "uint32");
        pass.drawIndexed(geometry.count, geometry.instances);
        pass.end();
        this.device.queue.submit([encoder.finish()]);
    }

    #bound(bindings, resources, repeats) {
        const bound = Object.create(null);
        for (const { name, part, entry } of bindings) {
            const handle = entry.sampler ? this.#sampler(entry.sampler.type, repeats) : resources.get(name).handle;
            bound[name] = part ? { ...bound[name], [part]: handle } : handle;
        }
        return bound;
    }

    #sampler(type, repeats) {
        const key = `${type} ${repeats}`;
        if (!this.#samplers.has(key)) {
            const [address, filter] = [
                repeats ? "repeat" : "clamp-to-edge",
                type === "non-filtering" ? "nearest" : "linear",
            ];
            const addresses = { addressModeU: address, addressModeV: address, addressModeW: address };
            const filters = { magFilter: filter, minFilter: filter, mipmapFilter: filter };
            this.#samplers.set(
                key,
                this.device.createSampler({
                    ...addresses,
                    ...filters,
                    compare: type === "comparison" ? "always" : undefined,
                }),
            );
        }
        return this.#samplers.get(key);
    }

    /** Part of a row of a surface, as the draws so far have left it: words for one of integers, else bytes. */
    async read({ texture }, origin, width) {
        const size = Math.ceil((16 * width) / ROW_ALIGNMENT) * ROW_ALIGNMENT;
        const buffer = this.device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
        const encoder = this.device.createCommandEncoder();
        encoder.copyTextureToBuffer({ texture, origin }, { buffer }, [width, 1]);
        this.device.queue.submit([encoder.finish()]);
        await buffer.mapAsync(GPUMapMode.READ);
        const numbers = [
            ...new (texture.format.endsWith("uint") ? Uint32Array : Uint8Array)(buffer.getMappedRange(), 0, 4 * width),
        ];
        buffer.destroy();
        return numbers;
    }

    /** Waits for the draws so far, and throws if the device refused one. */
    async finish() {
        await this.device.queue.onSubmittedWorkDone();
        const refusal = this.#refusal;
        this.#refusal = undefined;
        if (refusal) throw new Error(`the device refuses this shader: ${refusal}`);
    }
}
