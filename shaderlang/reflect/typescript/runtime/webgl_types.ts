// What a variant needs of WebGL 2, as data.
import type { ShcConstant, ShcStage } from "./stages.js";

/** The name of a constant of the context, such as `"LEQUAL"`. */
export type ShcGlWord = string;

export interface ShcGlBlock {
    readonly name: string;
    /** For `getUniformBlockIndex`. An array of buffers has one for each element, with its `index`. */
    readonly emittedName: string;
    readonly index?: number;
    readonly slot: number;
    readonly size: number;
}

export interface ShcGlTexture {
    readonly name: string;
    /** For `getUniformLocation`. An array of images has one for each element, with its `index`. */
    readonly emittedName: string;
    readonly index?: number;
    readonly slot: number;
    readonly target: ShcGlWord;
    /** Whether it is given as `{ texture, sampler }`. */
    readonly combined?: boolean;
    /** The separate sampler that this unit reads it with. */
    readonly sampler?: { readonly name: string; readonly index?: number };
    /** If it is a depth image: whether this unit's sampler must compare. */
    readonly compares?: boolean;
}

export interface ShcGlAttribute {
    readonly location: number;
    readonly size: number;
    readonly type: ShcGlWord;
    readonly normalized: boolean;
    /** Whether it takes `vertexAttribIPointer`. */
    readonly integer: boolean;
    readonly offset: number;
}

export interface ShcGlTarget {
    readonly colorMask: readonly [boolean, boolean, boolean, boolean];
    /** The arguments of `blendEquationSeparate` and `blendFuncSeparate`. */
    readonly blend?: {
        readonly equation: readonly [ShcGlWord, ShcGlWord];
        readonly factors: readonly [ShcGlWord, ShcGlWord, ShcGlWord, ShcGlWord];
    };
}

export interface ShcGlStencilFace {
    readonly func: ShcGlWord;
    /** The arguments of `stencilOpSeparate`. */
    readonly operations: readonly [ShcGlWord, ShcGlWord, ShcGlWord];
}

export interface ShcGlStage extends ShcStage {
    readonly buffers?: readonly {
        readonly stride: number;
        readonly divisor: number;
        readonly attributes: readonly ShcGlAttribute[];
    }[];
    readonly mode?: ShcGlWord;
    readonly cullFace?: ShcGlWord;
    readonly frontFace?: "CW" | "CCW";
    readonly depthFunc?: ShcGlWord;
    readonly depthMask?: boolean;
    readonly depthClamp?: boolean;
    /** The slope's factor, then the constant. */
    readonly polygonOffset?: readonly [number, number];
    readonly polygonMode?: "LINE_WEBGL";
    readonly stencil?: { readonly FRONT: ShcGlStencilFace; readonly BACK: ShcGlStencilFace };
    readonly alphaToCoverage?: boolean;
    /** One for all attachments; or where they differ, one for each location. */
    readonly targets?: readonly ShcGlTarget[];
}

export interface ShcGlDescription {
    readonly extensions: readonly string[];
    readonly blocks: readonly ShcGlBlock[];
    readonly textures: readonly ShcGlTexture[];
    /** Externals outside buffers. */
    readonly uniforms: readonly { readonly name: string; readonly emittedName: string }[];
    readonly constants: readonly ShcConstant[];
    readonly stages: readonly ShcGlStage[];
}

/** What belongs to the framebuffer, and to the draw. */
export interface ShcGlPass {
    /** For code made without `origin = "bottom-left"`: row 0 is then the top, and faces wind the other way. */
    readonly intoTexture?: boolean;
    /** Of the framebuffer, in pixels, if it is not that of the canvas. */
    readonly height?: number;
    readonly stencilReference?: number;
}
