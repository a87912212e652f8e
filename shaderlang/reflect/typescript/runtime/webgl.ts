// Programs, state and resources for WebGL 2, which finds blocks and textures by name.
import type { ShcChoice, ShcFile } from "./stages.js";
import { shcChosen, shcGiven, shcSizeOf, shcSource, shcSpecialized } from "./stages.js";
import type {
    ShcGlBlock,
    ShcGlDescription,
    ShcGlPass,
    ShcGlStage,
    ShcGlStencilFace,
    ShcGlTarget,
    ShcGlTexture,
    ShcGlWord,
} from "./webgl_types.js";

const SHC_GL_SCALARS: Readonly<Record<string, string>> = { bool: "bool", i32: "int", u32: "uint", f32: "float" };
/** WebGL links no program without a fragment stage. */
const SHC_GL_NO_FRAGMENT = "#version 300 es\nvoid main() {}\n";
/** Asking for an extension turns it on, so `use` resets only the state of those that a program has asked for. */
const SHC_GL_EXTENSIONS = new WeakMap<WebGL2RenderingContext, Set<string>>();

/** A variant on WebGL 2. */
export class ShcWebGl {
    readonly description: ShcGlDescription;
    private readonly files: readonly ShcFile[];

    constructor(description: ShcGlDescription, files: readonly ShcFile[]) {
        this.description = description;
        this.files = files;
    }

    /** The least size of the buffer for this resource. */
    sizeOf(name: string): number {
        return shcSizeOf(this.description.blocks, name);
    }

    /** Turns extensions on, compiles, links, and gives each block and texture its slot. The program is left current. */
    createProgram(gl: WebGL2RenderingContext, choice: ShcChoice = {}): ShcWebGlProgram {
        const { extensions, constants, stages } = this.description;
        const [vertex, fragment] = shcChosen(stages, choice);
        const enabled = SHC_GL_EXTENSIONS.get(gl) ?? new Set<string>();
        SHC_GL_EXTENSIONS.set(gl, enabled);
        for (const name of extensions) {
            if (!gl.getExtension(name)) throw new Error(`this WebGL lacks the extension \`${name}\``);
            enabled.add(name);
        }
        const macros = shcSpecialized(constants, choice).map(([{ id, scalar }, value]) => {
            const literal =
                scalar === "f32" ? value.toExponential() : `${Math.trunc(value)}${scalar === "u32" ? "u" : ""}`;
            return `#define SL_CONSTANT_${id} ${SHC_GL_SCALARS[scalar]}(${literal})\n`;
        });
        const source = (stage: ShcGlStage) =>
            shcSource(this.files, stage, "glsl-es").replace("\n", `\n${macros.join("")}`);
        const program = shcLink(gl, vertex.name, source(vertex), fragment ? source(fragment) : SHC_GL_NO_FRAGMENT);
        return new ShcWebGlProgram(gl, program, this.description, vertex, fragment);
    }
}

function shcLink(gl: WebGL2RenderingContext, name: string, vertex: string, fragment: string): WebGLProgram {
    const program = gl.createProgram();
    const shaders = [vertex, fragment].map((source, index) => {
        const shader = gl.createShader(index ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER);
        if (!program || !shader) throw new Error("the WebGL context is lost");
        gl.shaderSource(shader, source);
        gl.compileShader(shader);
        gl.attachShader(program, shader);
        return shader;
    });
    gl.linkProgram(program!);
    const isLinked = gl.getProgramParameter(program!, gl.LINK_STATUS);
    const log = isLinked ? [] : [...shaders.map((each) => gl.getShaderInfoLog(each)), gl.getProgramInfoLog(program!)];
    shaders.forEach((each) => gl.deleteShader(each));
    if (isLinked) return program!;
    gl.deleteProgram(program);
    throw new Error([`WebGL refuses \`${name}\`:`, ...log.filter(Boolean)].join("\n"));
}

/** A linked program, with the state that its shader asks for. */
export class ShcWebGlProgram {
    /** The caller's to delete. */
    readonly program: WebGLProgram;
    /** For `drawArrays` and its kin. */
    readonly mode: number;
    private readonly gl: WebGL2RenderingContext;
    private readonly description: ShcGlDescription;
    private readonly vertex: ShcGlStage;
    private readonly fragment: ShcGlStage | undefined;
    /** Those that the linker kept. */
    private readonly blocks: ShcGlBlock[] = [];
    private readonly textures: ShcGlTexture[] = [];
    private readonly height: WebGLUniformLocation | null;

    constructor(
        gl: WebGL2RenderingContext,
        program: WebGLProgram,
        description: ShcGlDescription,
        vertex: ShcGlStage,
        fragment?: ShcGlStage,
    ) {
        this.gl = gl;
        this.program = program;
        this.description = description;
        this.vertex = vertex;
        this.fragment = fragment;
        this.mode = this.word(vertex.mode ?? "TRIANGLES");
        this.height = gl.getUniformLocation(program, "sl_target_height");
        gl.useProgram(program);
        for (const block of description.blocks) {
            const index = gl.getUniformBlockIndex(program, block.emittedName);
            if (index === gl.INVALID_INDEX) continue;
            gl.uniformBlockBinding(program, index, block.slot);
            this.blocks.push(block);
        }
        for (const texture of description.textures) {
            const location = gl.getUniformLocation(program, texture.emittedName);
            if (!location) continue;
            gl.uniform1i(location, texture.slot);
            this.textures.push(texture);
        }
    }

    /** Makes the program current, and sets all the state that a shader can give, so that none is left from another. */
    use(pass: ShcGlPass = {}): void {
        const { gl, vertex, fragment } = this;
        gl.useProgram(this.program);
        gl.uniform1f(this.height, pass.height ?? gl.drawingBufferHeight);

        this.toggle(gl.CULL_FACE, vertex.cullFace);
        gl.cullFace(this.word(vertex.cullFace ?? "BACK"));
        gl.frontFace((vertex.frontFace === "CW") !== Boolean(pass.intoTexture) ? gl.CW : gl.CCW);
        this.toggle(gl.POLYGON_OFFSET_FILL, vertex.polygonOffset);
        gl.polygonOffset(...(vertex.polygonOffset ?? ([0, 0] as const)));
        this.toggle(gl.SAMPLE_ALPHA_TO_COVERAGE, vertex.alphaToCoverage || fragment?.alphaToCoverage);
        const polygons = this.extension("WEBGL_polygon_mode");
        if (polygons) {
            polygons.polygonModeWEBGL(gl.FRONT_AND_BACK, polygons[vertex.polygonMode ?? "FILL_WEBGL"]);
            this.toggle(polygons.POLYGON_OFFSET_LINE_WEBGL, vertex.polygonOffset);
        }
        const clamping = this.extension("EXT_depth_clamp");
        if (clamping) this.toggle(clamping.DEPTH_CLAMP_EXT, vertex.depthClamp);

        this.toggle(gl.DEPTH_TEST, vertex.depthFunc);
        gl.depthFunc(this.word(vertex.depthFunc ?? "ALWAYS"));
        gl.depthMask(Boolean(vertex.depthMask));
        this.toggle(gl.STENCIL_TEST, vertex.stencil);
        for (const [face, { func, operations }] of Object.entries<ShcGlStencilFace>({ ...vertex.stencil })) {
            gl.stencilFuncSeparate(this.word(face), this.word(func), pass.stencilReference ?? 0, 0xff);
            gl.stencilOpSeparate(this.word(face), ...this.words(operations));
        }
        this.setTargets(fragment?.targets ?? [{ colorMask: [false, false, false, false] }]);
    }

    /**
     * By name, `resources` has a buffer or `{ buffer, offset, size }`, a texture, a sampler, or for a combined image
     * and sampler `{ texture, sampler }`; for an array, an array of those. What the program lacks is ignored.
     */
    bind(resources: object): void {
        const { gl } = this;
        const given = ({ name, index }: { name: string; index?: number }, part?: string): unknown => {
            if (index === undefined) return shcGiven(resources, name, part);
            const element = `${name}[${index}]`;
            return shcGiven({ [element]: (shcGiven(resources, name) as unknown[])[index] }, element, part);
        };
        for (const block of this.blocks) {
            const found = given(block) as { buffer?: WebGLBuffer; offset?: number; size?: number };
            gl.bindBufferRange(
                gl.UNIFORM_BUFFER,
                block.slot,
                found.buffer ?? found,
                found.offset ?? 0,
                found.size ?? block.size,
            );
        }
        for (const each of this.textures) {
            const sampler = each.sampler ? given(each.sampler) : each.combined ? given(each, "sampler") : null;
            gl.activeTexture(gl.TEXTURE0 + each.slot);
            gl.bindTexture(this.word(each.target), given(each, each.combined ? "texture" : undefined) as WebGLTexture);
            gl.bindSampler(each.slot, sampler as WebGLSampler | null);
        }
    }

    /** Points the attributes of one vertex buffer at `buffer`, in the vertex array object that is bound. */
    setVertexBuffer(slot: number, buffer: WebGLBuffer, offset = 0): void {
        const { gl } = this;
        const layout = this.vertex.buffers?.[slot];
        if (!layout) throw new RangeError(`there is no vertex buffer ${slot}`);
        gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
        for (const { location, size, type, normalized, integer, offset: start } of layout.attributes) {
            gl.enableVertexAttribArray(location);
            gl.vertexAttribDivisor(location, layout.divisor);
            if (integer) gl.vertexAttribIPointer(location, size, this.word(type), layout.stride, offset + start);
            else gl.vertexAttribPointer(location, size, this.word(type), normalized, layout.stride, offset + start);
        }
    }

    /** Of an external outside a buffer. `null` if the program does not read it. */
    location(name: string): WebGLUniformLocation | null {
        const uniform = this.description.uniforms.find((each) => each.name === name);
        return uniform ? this.gl.getUniformLocation(this.program, uniform.emittedName) : null;
    }

    private setTargets(targets: readonly ShcGlTarget[]): void {
        const { gl } = this;
        const indexed = targets.length > 1 && this.extension("OES_draw_buffers_indexed");
        targets.forEach(({ colorMask, blend }, index) => {
            if (indexed) {
                indexed.colorMaskiOES(index, ...colorMask);
                indexed[blend ? "enableiOES" : "disableiOES"](gl.BLEND, index);
                if (blend) indexed.blendEquationSeparateiOES(index, ...this.words(blend.equation));
                if (blend) indexed.blendFuncSeparateiOES(index, ...this.words(blend.factors));
            } else {
                gl.colorMask(...colorMask);
                this.toggle(gl.BLEND, blend);
                if (blend) gl.blendEquationSeparate(...this.words(blend.equation));
                if (blend) gl.blendFuncSeparate(...this.words(blend.factors));
            }
        });
    }

    private toggle(capability: number, isOn: unknown): void {
        if (isOn) this.gl.enable(capability);
        else this.gl.disable(capability);
    }

    private extension(name: string) {
        return SHC_GL_EXTENSIONS.get(this.gl)?.has(name) ? this.gl.getExtension(name) : null;
    }

    private word(word: ShcGlWord): number {
        return Reflect.get(this.gl, word);
    }

    private words<Words extends readonly ShcGlWord[]>(words: Words): { [Index in keyof Words]: number } {
        return words.map((word) => this.word(word)) as { [Index in keyof Words]: number };
    }
}
