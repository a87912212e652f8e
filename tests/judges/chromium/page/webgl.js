// Compiles and links GLSL ES 300, and draws with it. The numbers in a request are OpenGL's own.
"use strict";

{
    const COVER = `#version 300 es
        void main() { gl_Position = vec4((gl_VertexID & 1) * 4 - 1, (gl_VertexID >> 1) * 4 - 1, 0, 1); }`;
    const COPY_DEPTH = `#version 300 es
        uniform highp sampler2D depths;
        out highp vec4 color;
        void main() { color = texelFetch(depths, ivec2(gl_FragCoord.xy), 0); }`;
    // A context keeps the extensions that it was ever asked for, so each set of them has its own.
    const contexts = new Map();

    judges.webgl = (request, reply) => {
        const gl = contextWith(request.extensions);
        const job = new Job(gl);
        try {
            const program = job.link(request.vertex, request.fragment, reply);
            if (request.draw && !reply.errors.length) reply.results = job.draw(program, request.draw);
        } catch (error) {
            if (!(error instanceof GlError)) throw error;
            reply.errors.push(error.message);
        } finally {
            job.release();
        }
        if (gl.isContextLost()) reply.lost = "the context is lost";
    };

    class GlError extends Error {}

    function contextWith(extensions) {
        const key = extensions.join();
        if (!contexts.has(key) || contexts.get(key).isContextLost()) {
            const gl = document.createElement("canvas").getContext("webgl2", { alpha: false, antialias: false });
            if (!gl) throw new Error("there is no WebGL 2");
            const lacking = extensions.filter((name) => !gl.getExtension(name));
            if (lacking.length) throw new Error(`WebGL lacks ${lacking}`);
            gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
            gl.disable(gl.DITHER);
            contexts.set(key, gl);
        }
        return contexts.get(key);
    }

    function typed(gl, type, bytes) {
        const kinds = {
            [gl.BYTE]: Int8Array,
            [gl.UNSIGNED_BYTE]: Uint8Array,
            [gl.SHORT]: Int16Array,
            [gl.UNSIGNED_SHORT]: Uint16Array,
            [gl.HALF_FLOAT]: Uint16Array,
            [gl.INT]: Int32Array,
            [gl.UNSIGNED_INT]: Uint32Array,
            [gl.FLOAT]: Float32Array,
        };
        return new kinds[type](bytes.buffer);
    }

    // For each type of plain uniform, the type of its components, and the function that sets it.
    function uniformSetters(gl) {
        const setters = new Map();
        const scalars = [["FLOAT", "f"], ["INT", "i"], ["UNSIGNED_INT", "ui"], ["BOOL", "i"]];
        for (const [scalar, suffix] of scalars) {
            for (const size of [1, 2, 3, 4]) {
                const set = (location, data) => gl[`uniform${size}${suffix}v`](location, data);
                setters.set(gl[size > 1 ? `${scalar}_VEC${size}` : scalar], [gl[scalar === "BOOL" ? "INT" : scalar], set]);
            }
        }
        for (const shape of ["2", "3", "4", "2x3", "2x4", "3x2", "3x4", "4x2", "4x3"]) {
            const set = (location, data) => gl[`uniformMatrix${shape}fv`](location, false, data);
            setters.set(gl[`FLOAT_MAT${shape}`], [gl.FLOAT, set]);
        }
        return setters;
    }

    // The objects of one link or draw.
    class Job {
        constructor(gl) {
            this.gl = gl;
            this.owned = [];
        }

        create(kind, ...parameters) {
            const object = this.gl[`create${kind}`](...parameters);
            this.owned.push([kind, object]);
            return object;
        }

        release() {
            this.gl.useProgram(null);
            this.owned.forEach(([kind, object]) => this.gl[`delete${kind}`](object));
        }

        check(step) {
            const { gl } = this;
            const errors = [];
            for (let error; (error = gl.getError()); ) errors.push(`0x${error.toString(16)}`);
            if (errors.length) throw new GlError(`error ${errors} while ${step}`);
        }

        link(vertex, fragment, reply) {
            const { gl } = this;
            const program = this.create("Program");
            const note = (isValid, title, log, source = "") => {
                const lines = (log ?? "").replaceAll("\0", "").split("\n").filter(Boolean);
                const quoted = lines.map((line) => quoting(`${title}: ${line}`, source, +line.match(/^\w+: \d+:(\d+)/)?.[1]));
                if (isValid) reply.warnings.push(...quoted);
                else reply.errors.push(quoted.join("\n") || `${title}: failed without a message`);
            };
            for (const [title, source] of Object.entries({ vertex, fragment })) {
                const shader = this.create("Shader", gl[`${title.toUpperCase()}_SHADER`]);
                gl.shaderSource(shader, source);
                gl.compileShader(shader);
                gl.attachShader(program, shader);
                note(gl.getShaderParameter(shader, gl.COMPILE_STATUS), title, gl.getShaderInfoLog(shader), source);
            }
            if (!reply.errors.length) {
                gl.linkProgram(program);
                note(gl.getProgramParameter(program, gl.LINK_STATUS), "link", gl.getProgramInfoLog(program));
            }
            return program;
        }

        // Gives the bytes of each target, with four channels of 32 bits or of 8, and then those of the depths.
        draw(program, draw) {
            const { gl } = this;
            const { size, targets, depth } = draw;
            const depths = targets ? this.attach(size, targets, depth) : this.useCanvas(size);
            this.setState(draw);
            gl.useProgram(program);
            this.bindAttributes(program, draw.attributes);
            this.bindBlocks(program, draw.blocks);
            this.bindTextures(program, draw.textures);
            this.setUniforms(program, draw.uniforms);
            this.check("binding the resources");
            gl.drawArraysInstanced(draw.mode, 0, draw.vertices, draw.instances);
            this.check("drawing");
            const results = targets ? targets.map((each, at) => each && this.read(size, at, each)) : [this.seen(size)];
            if (depths) results.push(this.readDepths(size, depths));
            this.check("reading the pixels");
            return results;
        }

        // Draws into new textures, which start at zero, and gives that of the depths.
        attach(size, targets, hasDepth) {
            const { gl } = this;
            const attached = (point, format) => {
                const texture = this.create("Texture");
                gl.bindTexture(gl.TEXTURE_2D, texture);
                gl.texStorage2D(gl.TEXTURE_2D, 1, format, ...size);
                gl.framebufferTexture2D(gl.FRAMEBUFFER, point, gl.TEXTURE_2D, texture, 0);
                gl.bindTexture(gl.TEXTURE_2D, null);
                return texture;
            };
            gl.bindFramebuffer(gl.FRAMEBUFFER, this.create("Framebuffer"));
            targets.forEach((each, at) => each && attached(gl.COLOR_ATTACHMENT0 + at, each.internalFormat));
            gl.drawBuffers(targets.map((each, at) => (each ? gl.COLOR_ATTACHMENT0 + at : gl.NONE)));
            return hasDepth && attached(gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT32F);
        }

        useCanvas(size) {
            const { gl } = this;
            [gl.canvas.width, gl.canvas.height] = size;
            gl.bindFramebuffer(gl.FRAMEBUFFER, null);
            gl.clear(gl.COLOR_BUFFER_BIT);
        }

        setState({ size, depth, cull, frontFace, calls }) {
            const { gl } = this;
            gl.viewport(0, 0, ...size);
            gl[depth ? "enable" : "disable"](gl.DEPTH_TEST);
            if (depth) {
                gl.depthMask(true);
                gl.clearBufferfv(gl.DEPTH, 0, [depth.clear]);
                gl.depthMask(depth.store);
                gl.depthFunc(depth.test);
            }
            gl[cull ? "enable" : "disable"](gl.CULL_FACE);
            if (cull) gl.cullFace(cull);
            gl.frontFace(frontFace);
            for (const [extension, method, ...parameters] of calls) {
                (extension ? gl.getExtension(extension) : gl)[method](...parameters);
            }
        }

        buffer(target, data) {
            const buffer = this.create("Buffer");
            this.gl.bindBuffer(target, buffer);
            this.gl.bufferData(target, data, this.gl.STATIC_DRAW);
            return buffer;
        }

        bindAttributes(program, attributes) {
            const { gl } = this;
            gl.bindVertexArray(this.create("VertexArray"));
            for (const { name, data, type, columns, rows } of attributes) {
                const first = gl.getAttribLocation(program, name);
                this.buffer(gl.ARRAY_BUFFER, data);
                for (let column = 0; first >= 0 && column < columns; column++) {
                    const where = [4 * rows * columns, 4 * rows * column];
                    gl.enableVertexAttribArray(first + column);
                    if (type === gl.FLOAT) gl.vertexAttribPointer(first + column, rows, type, false, ...where);
                    else gl.vertexAttribIPointer(first + column, rows, type, ...where);
                }
            }
        }

        // Slot 0 stays empty, so that a block or a sampler that is given nothing does not read another's.
        bindBlocks(program, blocks) {
            const { gl } = this;
            blocks.forEach(({ name, data }, at) => {
                const index = gl.getUniformBlockIndex(program, name);
                if (index === gl.INVALID_INDEX) return;
                gl.uniformBlockBinding(program, index, at + 1);
                gl.bindBufferBase(gl.UNIFORM_BUFFER, at + 1, this.buffer(gl.UNIFORM_BUFFER, data));
            });
        }

        bindTextures(program, textures) {
            const { gl } = this;
            textures.forEach(({ name, target, internalFormat, format, type, levels, parameters }, at) => {
                gl.activeTexture(gl.TEXTURE0 + at + 1);
                gl.bindTexture(target, this.create("Texture"));
                const isDeep = target === gl.TEXTURE_3D || target === gl.TEXTURE_2D_ARRAY;
                if (isDeep) gl.texStorage3D(target, levels.length, internalFormat, ...levels[0].size);
                else gl.texStorage2D(target, levels.length, internalFormat, ...levels[0].size.slice(0, 2));
                levels.forEach(({ size: [width, height], layers }, level) =>
                    layers.forEach((bytes, layer) => {
                        const texels = [format, type, typed(gl, type, bytes)];
                        const face = target === gl.TEXTURE_CUBE_MAP ? gl.TEXTURE_CUBE_MAP_POSITIVE_X + layer : target;
                        if (isDeep) gl.texSubImage3D(target, level, 0, 0, layer, width, height, 1, ...texels);
                        else gl.texSubImage2D(face, level, 0, 0, width, height, ...texels);
                    }),
                );
                parameters.forEach((parameter) => gl.texParameteri(target, ...parameter));
                gl.uniform1i(gl.getUniformLocation(program, name), at + 1);
            });
            gl.activeTexture(gl.TEXTURE0);
        }

        setUniforms(program, uniforms) {
            const { gl } = this;
            for (const [name, value] of Object.entries(uniforms)) {
                const location = gl.getUniformLocation(program, name);
                if (!location) continue;
                const [index] = gl.getUniformIndices(program, [name]);
                const [component, set] = uniformSetters(gl).get(gl.getActiveUniform(program, index).type);
                set(location, Array.isArray(value) ? value : typed(gl, component, value));
            }
        }

        read([width, height], at, { format, type }) {
            const { gl } = this;
            const pixels = typed(gl, type, new Uint8Array(width * height * (type === gl.UNSIGNED_BYTE ? 4 : 16)));
            gl.readBuffer(gl.COLOR_ATTACHMENT0 + at);
            gl.readPixels(0, 0, width, height, format, type, pixels);
            return pixels;
        }

        // WebGL reads no depths back, so they are drawn into a float target.
        readDepths(size, depths) {
            const { gl } = this;
            const target = { internalFormat: gl.RGBA32F, format: gl.RGBA, type: gl.FLOAT };
            this.attach(size, [target], false);
            gl.disable(gl.CULL_FACE);
            gl.useProgram(this.link(COVER, COPY_DEPTH, { errors: [], warnings: [] }));
            gl.bindVertexArray(null);
            gl.bindTexture(gl.TEXTURE_2D, depths);
            gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
            gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
            gl.drawArrays(gl.TRIANGLES, 0, 3);
            return this.read(size, 0, target);
        }

        // The canvas as the browser composes it into a page: top row first.
        seen(size) {
            const page = new OffscreenCanvas(...size).getContext("2d", { willReadFrequently: true });
            page.drawImage(this.gl.canvas, 0, 0);
            return page.getImageData(0, 0, ...size).data;
        }
    }
}
