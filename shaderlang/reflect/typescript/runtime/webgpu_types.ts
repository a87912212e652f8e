// The parts of WebGPU's types that are used, restated so that no definitions need be installed.
import { type ShcChoice, type ShcConstant, type ShcStage } from "./stages.js";

export type ShcGpuFeature =
    | "clip-distances"
    | "depth-clip-control"
    | "dual-source-blending"
    | "primitive-index"
    | "shader-f16"
    | "subgroups"
    | "texture-formats-tier2";
export type ShcGpuDimension = "1d" | "2d" | "2d-array" | "3d" | "cube" | "cube-array";
export type ShcGpuStorageFormat =
    | `rgba8${"unorm" | "snorm"}`
    | `rgba${8 | 16 | 32}${"uint" | "sint"}`
    | `rgba${16 | 32}float`
    | `r32${"uint" | "sint" | "float"}`;
export type ShcGpuVertexFormat =
    | `${"uint" | "sint" | "unorm" | "snorm"}${8 | 16}${"" | "x2" | "x4"}`
    | `float16${"" | "x2" | "x4"}`
    | `${"uint" | "sint" | "float"}32${"" | "x2" | "x3" | "x4"}`
    | "unorm10-10-10-2"
    | "unorm8x4-bgra";
export type ShcGpuCompare =
    "never" | "less" | "equal" | "less-equal" | "greater" | "not-equal" | "greater-equal" | "always";
export type ShcGpuStencilOperation =
    "keep" | "zero" | "replace" | "invert" | `${"increment" | "decrement"}-${"clamp" | "wrap"}`;
export type ShcGpuBlendFactor =
    | "zero"
    | "one"
    | "src-alpha-saturated"
    | `${"" | "one-minus-"}${`${"src" | "dst" | "src1"}${"" | "-alpha"}` | "constant"}`;

/** Some definitions of WebGPU lack the words of optional features, and would refuse a type that lists them. */
export type ShcGpuOpenWords = any;

export interface ShcGpuLayoutEntry {
    binding: number;
    visibility: number;
    buffer?: { type: "uniform" | "storage" | "read-only-storage"; hasDynamicOffset?: boolean };
    sampler?: { type: "filtering" | "non-filtering" | "comparison" };
    texture?: {
        sampleType: "float" | "unfilterable-float" | "depth" | "sint" | "uint";
        viewDimension: ShcGpuDimension;
        multisampled: boolean;
    };
    storageTexture?: {
        access: "read-only" | "write-only" | "read-write";
        format: ShcGpuStorageFormat;
        viewDimension: ShcGpuDimension;
    };
}

export interface ShcGpuBinding {
    readonly name: string;
    /** Which half of a combined image and sampler it is. */
    readonly part?: "texture" | "sampler";
    readonly group: number;
    /** Of a buffer: the least that may be bound. */
    readonly size?: number;
    readonly entry: ShcGpuLayoutEntry;
}

export interface ShcGpuVertexBuffer {
    arrayStride: number;
    stepMode: "vertex" | "instance";
    attributes: { shaderLocation: number; offset: number; format: ShcGpuVertexFormat }[];
}

export interface ShcGpuPrimitive {
    topology?: "point-list" | "line-list" | "line-strip" | "triangle-list" | "triangle-strip";
    stripIndexFormat?: "uint16" | "uint32";
    cullMode?: "none" | "front" | "back";
    frontFace?: "ccw" | "cw";
    unclippedDepth?: boolean;
}

export interface ShcGpuStencilFace {
    compare: ShcGpuCompare;
    passOp: ShcGpuStencilOperation;
    failOp: ShcGpuStencilOperation;
    depthFailOp: ShcGpuStencilOperation;
}

export interface ShcGpuDepthStencil {
    depthCompare?: ShcGpuCompare;
    depthWriteEnabled?: boolean;
    depthBias?: number;
    depthBiasSlopeScale?: number;
    stencilFront?: ShcGpuStencilFace;
    stencilBack?: ShcGpuStencilFace;
}

export interface ShcGpuBlendComponent {
    operation: "add" | "subtract" | "reverse-subtract" | "min" | "max";
    srcFactor: ShcGpuBlendFactor;
    dstFactor: ShcGpuBlendFactor;
}

export interface ShcGpuTarget {
    writeMask: number;
    blend?: { color: ShcGpuBlendComponent; alpha: ShcGpuBlendComponent };
}

export interface ShcGpuStage extends ShcStage {
    /** One that is `unsupported` has none of these. */
    readonly entryPoint?: string;
    readonly buffers?: ShcGpuVertexBuffer[];
    readonly primitive?: ShcGpuPrimitive;
    readonly depthStencil?: ShcGpuDepthStencil;
    readonly alphaToCoverage?: boolean;
    /** By location. */
    readonly targets?: (ShcGpuTarget | null)[];
}

export interface ShcGpuDescription {
    readonly features: readonly ShcGpuFeature[];
    readonly languageFeatures: readonly string[];
    readonly bindings: readonly ShcGpuBinding[];
    readonly constants: readonly ShcConstant[];
    readonly stages: readonly ShcGpuStage[];
}

// The methods of a device that are called. A `never` stands for objects that only the host's definitions can name.
export interface ShcGpuModuleMaker<Module> {
    createShaderModule(descriptor: { code: string }): Module;
}

export interface ShcGpuLayoutMaker<Group, Pipeline> {
    createBindGroupLayout(descriptor: { entries: ShcGpuLayoutEntry[] }): Group;
    createPipelineLayout(descriptor: { bindGroupLayouts: never[] }): Pipeline;
}

export interface ShcGpuGroupMaker<Layout, Group> {
    createBindGroup(descriptor: { layout: Layout; entries: { binding: number; resource: never }[] }): Group;
}

export interface ShcGpuProgrammable<Module> {
    module: Module;
    entryPoint: string;
    constants: Record<string, number>;
}

export interface ShcGpuLayoutChoice {
    /** Images that will be of a format that cannot be filtered, such as `r32float`, and the samplers that read them. */
    readonly unfilterable?: readonly string[];
}

/** What belongs to the images that are drawn into, and to the draw. */
export interface ShcGpuRenderChoice<Layout, Format, DepthFormat> extends ShcChoice {
    readonly layout: Layout;
    /** Of the colour attachments, by location. */
    readonly formats?: readonly (Format | null)[];
    readonly depthFormat?: DepthFormat;
    readonly sampleCount?: number;
    /** For an indexed draw of strips. Other topologies ignore it. */
    readonly indexFormat?: "uint16" | "uint32";
}

export interface ShcGpuRenderPipeline<Layout, Module, Format, DepthFormat> {
    label: string;
    layout: Layout;
    vertex: ShcGpuProgrammable<Module> & { buffers: ShcGpuVertexBuffer[] };
    primitive: ShcGpuPrimitive;
    multisample: { count: number; alphaToCoverageEnabled: boolean };
    depthStencil?: ShcGpuDepthStencil & { format: DepthFormat };
    fragment?: ShcGpuProgrammable<Module> & {
        targets: ({ format: Format; writeMask: number; blend?: ShcGpuOpenWords } | null)[];
    };
}
