// Compiles WGSL, makes pipelines of it, and runs one. The descriptors in a request are WebGPU's own, with a module given
// by its index.
"use strict";

{
    const ERROR_KINDS = ["validation", "out-of-memory", "internal"];
    const ROW_ALIGNMENT = 256;
    const devices = new Map();

    judges.webgpu = async (request, reply) => {
        const state = await deviceWith(request.features, request.limits);
        const { device } = state;
        const job = new Job(device);
        ERROR_KINDS.forEach((kind) => device.pushErrorScope(kind));
        let thrown;
        try {
            const modules = await Promise.all(request.modules.map((code) => compile(device, code, reply)));
            for (const described of reply.errors.length ? [] : request.pipelines) {
                const { pipeline, groups } = await createPipeline(device, modules, described);
                if (described.run) reply.results = await job.run(pipeline, groups, described.run);
            }
        } catch (error) {
            thrown = error;
        }
        const caught = await Promise.all(ERROR_KINDS.map(() => device.popErrorScope()));
        job.release();
        // One mistake makes all that is built on it invalid, so only the first is told.
        const first = caught.find(Boolean) ?? thrown;
        if (first && !reply.errors.length) reply.errors.push(first.message);
        // A mapping is aborted when the device is lost, which may be told only later.
        reply.lost = state.lost ?? (thrown?.name === "AbortError" ? thrown.message : undefined);
    };

    async function deviceWith(requiredFeatures, limits) {
        const key = JSON.stringify([requiredFeatures, limits]);
        if (!devices.has(key)) {
            const adapter = await navigator.gpu.requestAdapter();
            const requiredLimits = Object.fromEntries(limits.map((name) => [name, adapter.limits[name]]));
            const state = { device: await adapter.requestDevice({ requiredFeatures, requiredLimits }) };
            state.device.lost.then((info) => (state.lost = info.message));
            devices.set(key, state);
        }
        return devices.get(key);
    }

    async function compile(device, code, reply) {
        const module = device.createShaderModule({ code });
        const { messages } = await module.getCompilationInfo();
        // A note follows the error or warning that it explains.
        let list = reply.warnings;
        for (const { type, lineNum, linePos, message } of messages) {
            list = { error: reply.errors, warning: reply.warnings }[type] ?? list;
            list.push(quoting(`${lineNum}:${linePos} ${type}: ${message}`, code, lineNum));
        }
        return module;
    }

    async function createPipeline(device, modules, { descriptor, bindGroupLayouts }) {
        const groups = bindGroupLayouts?.map((entries) => device.createBindGroupLayout({ entries }));
        descriptor.layout = groups ? device.createPipelineLayout({ bindGroupLayouts: groups }) : "auto";
        for (const stage of [descriptor.compute, descriptor.vertex, descriptor.fragment].filter(Boolean)) {
            stage.module = modules[stage.module];
        }
        const create = descriptor.compute ? device.createComputePipelineAsync : device.createRenderPipelineAsync;
        return { pipeline: await create.call(device, descriptor), groups };
    }

    // The objects of one dispatch or draw.
    class Job {
        constructor(device) {
            this.device = device;
            this.owned = [];
        }

        // Gives the bytes of each resource that has `read`, and then of each attachment.
        async run(pipeline, groups, { resources, workgroups, draw }) {
            const encoder = this.device.createCommandEncoder();
            const placed = resources.map((each) => ({ ...each, ...this.place(each) }));
            const attached = [...(draw?.colors ?? []), draw?.depth].filter(Boolean);
            for (const each of attached) each.object = this.texture(each.texture, GPUTextureUsage.RENDER_ATTACHMENT);

            const pass = draw ? this.beginDrawing(encoder, draw) : encoder.beginComputePass();
            pass.setPipeline(pipeline);
            groups.forEach((layout, group) => {
                const entries = placed.filter((each) => each.group === group);
                pass.setBindGroup(group, this.device.createBindGroup({ layout, entries }));
            });
            if (draw) pass.draw(draw.vertices, draw.instances);
            else pass.dispatchWorkgroups(...workgroups);
            pass.end();

            const readers = [...placed.filter((each) => each.read), ...attached].map((each) =>
                each.texture ? this.copyTexture(encoder, each.object, each.texture) : this.copy(encoder, each.object),
            );
            this.device.queue.submit([encoder.finish()]);
            const [results] = await Promise.all([
                Promise.all(readers.map((read) => read())),
                this.device.queue.onSubmittedWorkDone(),
            ]);
            return results;
        }

        release() {
            this.owned.forEach((object) => object.destroy());
        }

        beginDrawing(encoder, { colors, depth, vertexBuffers }) {
            const pass = encoder.beginRenderPass({
                colorAttachments: colors.map(
                    (each) => each && { view: each.object.createView(), loadOp: "clear", storeOp: "store" },
                ),
                depthStencilAttachment: depth && {
                    view: depth.object.createView(),
                    depthClearValue: depth.clear,
                    depthLoadOp: "clear",
                    depthStoreOp: "store",
                },
            });
            vertexBuffers.forEach((data, slot) => pass.setVertexBuffer(slot, this.buffer(data, GPUBufferUsage.VERTEX)));
            return pass;
        }

        place({ buffer, texture, sampler }) {
            if (sampler) return { resource: this.device.createSampler(sampler) };
            if (buffer) {
                const object = this.buffer(buffer.data, GPUBufferUsage[buffer.usage]);
                return { object, resource: { buffer: object } };
            }
            const object = this.texture(texture, GPUTextureUsage[texture.usage] | GPUTextureUsage.COPY_DST);
            texture.levels.forEach(({ data, size }, mipLevel) => {
                const rows = { bytesPerRow: size[0] * texture.texelBytes, rowsPerImage: size[1] };
                this.device.queue.writeTexture({ texture: object, mipLevel }, data, rows, size);
            });
            return { object, resource: object.createView({ dimension: texture.viewDimension }) };
        }

        own(object) {
            this.owned.push(object);
            return object;
        }

        buffer(data, usage) {
            usage |= GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
            const buffer = this.own(this.device.createBuffer({ size: data.length, usage }));
            this.device.queue.writeBuffer(buffer, 0, data);
            return buffer;
        }

        texture({ size, dimension, format, levels }, usage) {
            usage |= GPUTextureUsage.COPY_SRC;
            return this.own(this.device.createTexture({ size, dimension, format, usage, mipLevelCount: levels?.length }));
        }

        // A buffer to copy into, and the function that gives its bytes once the commands are submitted.
        staging(size) {
            const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
            const buffer = this.own(this.device.createBuffer({ size, usage }));
            const read = () => buffer.mapAsync(GPUMapMode.READ).then(() => new Uint8Array(buffer.getMappedRange()).slice());
            return [buffer, read];
        }

        copy(encoder, source) {
            const [buffer, read] = this.staging(source.size);
            encoder.copyBufferToBuffer(source, 0, buffer, 0, source.size);
            return read;
        }

        copyTexture(encoder, texture, { size, texelBytes }) {
            const [width, height, layers] = size;
            const used = width * texelBytes;
            const bytesPerRow = Math.ceil(used / ROW_ALIGNMENT) * ROW_ALIGNMENT;
            const [buffer, read] = this.staging(bytesPerRow * height * layers);
            encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow, rowsPerImage: height }, size);
            return async () => (await read()).filter((_, at) => at % bytesPerRow < used);
        }
    }
}
