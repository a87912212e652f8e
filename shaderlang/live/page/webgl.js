// A device on WebGL 2. webgpu.js has the same methods, and says what they take.

/** By WebGPU's words. */
const FORMATS = {
    r8unorm: "R8",
    rg8unorm: "RG8",
    rgba8unorm: "RGBA8",
    "rgba8unorm-srgb": "SRGB8_ALPHA8",
    rgba8sint: "RGBA8I",
    rgba8uint: "RGBA8UI",
    rgba32uint: "RGBA32UI",
    depth32float: "DEPTH_COMPONENT32F",
};
const VIEWS = { "2d": "TEXTURE_2D", "2d-array": "TEXTURE_2D_ARRAY", "3d": "TEXTURE_3D", cube: "TEXTURE_CUBE_MAP" };
const BUFFER_TARGETS = {
    UNIFORM: "UNIFORM_BUFFER",
    STORAGE: "UNIFORM_BUFFER",
    VERTEX: "ARRAY_BUFFER",
    INDEX: "ELEMENT_ARRAY_BUFFER",
};

/** `undefined` where there is no WebGL 2. */
export function openWebGl(canvas, conventions, onLoss) {
    const gl = canvas.getContext("webgl2", {
        alpha: false,
        antialias: false,
        depth: false,
        preserveDrawingBuffer: true,
    });
    canvas.addEventListener("webglcontextlost", onLoss);
    return gl ? new WebGl(gl, conventions) : undefined;
}

class WebGl {
    api = "webgl";
    target = "glsl-es";
    provokesLast = true;
    #samplers = new Map();

    constructor(gl, conventions) {
        this.gl = gl;
        this.conventions = conventions;
        gl.disable(gl.DITHER);
        gl.blendColor(...conventions.blendConstant);
    }

    buffer(bytes, use) {
        const { gl } = this;
        const [handle, target] = [gl.createBuffer(), gl[BUFFER_TARGETS[use]]];
        const write = (bytes) => {
            gl.bindBuffer(target, handle);
            gl.bufferData(target, bytes, gl.DYNAMIC_DRAW);
        };
        write(bytes);
        return { handle, write, destroy: () => gl.deleteBuffer(handle) };
    }

    texture(image, contents) {
        const { gl } = this;
        const [handle, target, format] = [gl.createTexture(), gl[VIEWS[image.view]], gl[FORMATS[image.format]]];
        if (!target || image.isStorage || image.isMultisampled)
            throw new Error(`WebGL 2 has no image like \`${image.name}\``);
        const isLayered = target === gl.TEXTURE_2D_ARRAY || target === gl.TEXTURE_3D;
        gl.bindTexture(target, handle);
        if (isLayered) gl.texStorage3D(target, contents.length || 1, format, ...image.size);
        else gl.texStorage2D(target, contents.length || 1, format, image.size[0], image.size[1]);
        // For an image that is only fetched from, and so has no sampler: one that would filter integers reads as black.
        for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
            gl.texParameteri(target, filter, gl.NEAREST);
        image.levels.forEach(({ size: [width, height, layers] }, level) => {
            const texels = [gl.RGBA, gl.UNSIGNED_BYTE, contents[level]];
            if (isLayered) return gl.texSubImage3D(target, level, 0, 0, 0, width, height, layers, ...texels);
            for (let layer = 0; layer < layers; layer++) {
                const face = target === gl.TEXTURE_CUBE_MAP ? gl.TEXTURE_CUBE_MAP_POSITIVE_X + layer : target;
                gl.texSubImage2D(face, level, 0, 0, width, height, ...texels, 4 * width * height * layer);
            }
        });
        return { handle, filters: image.format.includes("unorm"), destroy: () => gl.deleteTexture(handle) };
    }

    surface(size, { format, samples, location, hasStencil }) {
        const { gl } = this;
        const texture = this.texture({ view: "2d", format, size, levels: [] }, []);
        const [resolved, drawn] = [gl.createFramebuffer(), gl.createFramebuffer()];
        gl.bindFramebuffer(gl.FRAMEBUFFER, resolved);
        gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture.handle, 0);
        gl.bindFramebuffer(gl.FRAMEBUFFER, drawn);
        const attach = (attachment, format) => {
            const buffer = gl.createRenderbuffer();
            gl.bindRenderbuffer(gl.RENDERBUFFER, buffer);
            gl.renderbufferStorageMultisample(gl.RENDERBUFFER, samples > 1 ? samples : 0, format, ...size);
            gl.framebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, buffer);
            return buffer;
        };
        const color = gl.COLOR_ATTACHMENT0 + location;
        const depth = hasStencil
            ? [gl.DEPTH_STENCIL_ATTACHMENT, gl.DEPTH32F_STENCIL8]
            : [gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT32F];
        const buffers = [attach(color, gl[FORMATS[format]]), attach(...depth)];
        gl.drawBuffers([...Array(location).fill(gl.NONE), color]);
        gl.readBuffer(color);
        const destroy = () => {
            texture.destroy();
            buffers.forEach((each) => gl.deleteRenderbuffer(each));
            [resolved, drawn].forEach((each) => gl.deleteFramebuffer(each));
        };
        return { handle: texture.handle, size, location, resolved, drawn, hasWords: format.endsWith("uint"), destroy };
    }

    async pipeline({ webgl }) {
        const { gl } = this;
        const [vertex, fragment] = webgl.description.stages.map((each) => each.name);
        const [program, attributes] = [webgl.createProgram(gl, { vertex, fragment }), gl.createVertexArray()];
        const destroy = () => {
            gl.deleteProgram(program.program);
            gl.deleteVertexArray(attributes);
        };
        return { program, attributes, textures: webgl.description.textures, destroy };
    }

    draw({ program, attributes, textures }, { resources, repeats, geometry, surface, color, depth, pixel }) {
        const { gl } = this;
        const size = surface?.size ?? [gl.drawingBufferWidth, gl.drawingBufferHeight];
        gl.bindFramebuffer(gl.FRAMEBUFFER, surface?.drawn ?? null);
        gl.viewport(0, 0, ...size);
        gl.enable(gl.SCISSOR_TEST);
        gl.scissor(...(pixel ? [...pixel, 1, 1] : [0, 0, ...size]));
        if (surface) {
            gl.colorMask(true, true, true, true);
            gl.depthMask(true);
            gl[surface.hasWords ? "clearBufferuiv" : "clearBufferfv"](gl.COLOR, surface.location, color);
            gl.clearBufferfi(gl.DEPTH_STENCIL, 0, depth, 0);
        }
        program.use({ intoTexture: Boolean(surface), height: size[1] });
        program.bind(this.#bound(textures, resources, repeats));
        gl.bindVertexArray(attributes);
        geometry.buffers.forEach((buffer, slot) => program.setVertexBuffer(slot, buffer.handle));
        gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, geometry.indices.handle);
        gl.drawElementsInstanced(program.mode, geometry.count, gl.UNSIGNED_INT, 0, geometry.instances);
        gl.bindVertexArray(null);
        if (surface) {
            gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, surface.resolved);
            gl.blitFramebuffer(0, 0, ...size, 0, 0, ...size, gl.COLOR_BUFFER_BIT, gl.NEAREST);
        }
    }

    #bound(textures, resources, repeats) {
        const bound = Object.fromEntries([...resources].map(([name, each]) => [name, each.handle]));
        for (const { name, combined, sampler: apart, compares } of textures) {
            const { handle, filters } = resources.get(name);
            const sampler = this.#sampler(Boolean(compares), Boolean(filters), repeats);
            if (apart) bound[apart.name] = sampler;
            if (combined) bound[name] = { texture: handle, sampler };
        }
        return bound;
    }

    #sampler(compares, filters, repeats) {
        const { gl } = this;
        const key = `${compares} ${filters} ${repeats}`;
        if (!this.#samplers.has(key)) {
            const sampler = gl.createSampler();
            const set = (name, value) => gl.samplerParameteri(sampler, gl[`TEXTURE_${name}`], value);
            for (const axis of "STR") set(`WRAP_${axis}`, repeats ? gl.REPEAT : gl.CLAMP_TO_EDGE);
            set("MIN_FILTER", filters ? gl.LINEAR_MIPMAP_LINEAR : gl.NEAREST);
            set("MAG_FILTER", filters ? gl.LINEAR : gl.NEAREST);
            set("COMPARE_MODE", compares ? gl.COMPARE_REF_TO_TEXTURE : gl.NONE);
            set("COMPARE_FUNC", gl.ALWAYS);
            this.#samplers.set(key, sampler);
        }
        return this.#samplers.get(key);
    }

    async read({ resolved, hasWords }, origin, width) {
        const { gl } = this;
        const numbers = new (hasWords ? Uint32Array : Uint8Array)(4 * width);
        gl.bindFramebuffer(gl.READ_FRAMEBUFFER, resolved);
        gl.readPixels(
            ...origin,
            width,
            1,
            ...(hasWords ? [gl.RGBA_INTEGER, gl.UNSIGNED_INT] : [gl.RGBA, gl.UNSIGNED_BYTE]),
            numbers,
        );
        return [...numbers];
    }

    async finish() {
        const error = this.gl.getError();
        if (error)
            throw new Error(
                `WebGL 2 refuses this draw with the error 0x${error.toString(16)}; the browser's console says why`,
            );
    }
}
