// Layouts, bind groups and pipelines for WebGPU.
import type { ShcChoice, ShcFile } from "./stages.js";
import { shcChosen, shcGiven, shcOnly, shcSizeOf, shcSource, shcSpecialized } from "./stages.js";
import type {
    ShcGpuBinding,
    ShcGpuDescription,
    ShcGpuGroupMaker,
    ShcGpuLayoutChoice,
    ShcGpuLayoutEntry,
    ShcGpuLayoutMaker,
    ShcGpuModuleMaker,
    ShcGpuOpenWords,
    ShcGpuProgrammable,
    ShcGpuRenderChoice,
    ShcGpuRenderPipeline,
    ShcGpuStage,
} from "./webgpu_types.js";

/** A variant on WebGPU. */
export class ShcWebGpu {
    readonly description: ShcGpuDescription;
    private readonly files: readonly ShcFile[];

    constructor(description: ShcGpuDescription, files: readonly ShcFile[]) {
        this.description = description;
        this.files = files;
    }

    /** For `requestDevice`. */
    get requiredFeatures(): ShcGpuOpenWords[] {
        return [...this.description.features];
    }

    /** A descriptor for each group up to the highest. One that the shader lacks is empty. */
    bindGroupLayouts(choice: ShcGpuLayoutChoice = {}): { entries: ShcGpuLayoutEntry[] }[] {
        const entryOf = ({ name, entry }: ShcGpuBinding): ShcGpuLayoutEntry => {
            if (!choice.unfilterable?.includes(name)) return entry;
            if (entry.sampler?.type === "filtering") return { ...entry, sampler: { type: "non-filtering" } };
            if (entry.texture?.sampleType !== "float") return entry;
            return { ...entry, texture: { ...entry.texture, sampleType: "unfilterable-float" } };
        };
        const length = Math.max(0, ...this.description.bindings.map((each) => each.group + 1));
        return Array.from({ length }, (_, group) => ({ entries: this.bindingsOf(group).map(entryOf) }));
    }

    /** The least size of the buffer for this resource. */
    sizeOf(name: string): number {
        return shcSizeOf(this.description.bindings, name);
    }

    createLayouts<Group, Pipeline>(
        device: ShcGpuLayoutMaker<Group, Pipeline>,
        choice: ShcGpuLayoutChoice = {},
    ): { groups: Group[]; pipeline: Pipeline } {
        const groups = this.bindGroupLayouts(choice).map((descriptor) => device.createBindGroupLayout(descriptor));
        return { groups, pipeline: device.createPipelineLayout({ bindGroupLayouts: groups as never[] }) };
    }

    /**
     * By name, `resources` has a buffer or `{ buffer, offset, size }`, a texture's view, a sampler, or for a combined
     * image and sampler `{ texture, sampler }`. What the group lacks is ignored.
     */
    createBindGroup<Layout, Group>(
        device: ShcGpuGroupMaker<Layout, Group>,
        layouts: { readonly groups: readonly Layout[] },
        group: number,
        resources: object,
    ): Group {
        const layout = layouts.groups[group];
        if (layout === undefined) throw new RangeError(`there is no group ${group}`);
        const entries = this.bindingsOf(group).map(({ name, part, size, entry }) => {
            let resource = shcGiven(resources, name, part) as object;
            if (entry.buffer) {
                // The whole buffer would leave no room for a dynamic offset.
                const window = entry.buffer.hasDynamicOffset ? { size } : {};
                resource = { ...window, ...("buffer" in resource ? resource : { buffer: resource }) };
            }
            return { binding: entry.binding, resource: resource as never };
        });
        return device.createBindGroup({ layout, entries });
    }

    /** The descriptor for `createRenderPipeline`. */
    renderPipeline<Module, Layout, Format extends string = never, DepthFormat extends string = never>(
        device: ShcGpuModuleMaker<Module>,
        choice: ShcGpuRenderChoice<Layout, Format, DepthFormat>,
    ): ShcGpuRenderPipeline<Layout, Module, Format, DepthFormat> {
        const [vertex, fragment] = shcChosen(this.description.stages, choice);
        const { layout, formats = [], depthFormat, sampleCount: count = 1, indexFormat } = choice;
        const modules = new Map<string, Module>();
        const isStrip = vertex.primitive?.topology?.endsWith("-strip");
        const coversByAlpha = Boolean(vertex.alphaToCoverage || fragment?.alphaToCoverage);
        const descriptor: ShcGpuRenderPipeline<Layout, Module, Format, DepthFormat> = {
            label: vertex.pipeline ?? vertex.name,
            layout,
            vertex: { ...this.programmable(device, vertex, choice, modules), buffers: vertex.buffers ?? [] },
            primitive: { ...vertex.primitive, ...(isStrip && indexFormat ? { stripIndexFormat: indexFormat } : {}) },
            // WebGPU refuses coverage by alpha where a pixel has one sample.
            multisample: { count, alphaToCoverageEnabled: coversByAlpha && count > 1 },
        };
        if (depthFormat) descriptor.depthStencil = { ...vertex.depthStencil, format: depthFormat };
        if (fragment) {
            const targets = formats.map((format, at) => format && { writeMask: 0, ...fragment.targets?.[at], format });
            descriptor.fragment = { ...this.programmable(device, fragment, choice, modules), targets };
        }
        return descriptor;
    }

    /** The descriptor for `createComputePipeline`. A shader with one compute stage needs no name for it. */
    computePipeline<Module, Layout>(
        device: ShcGpuModuleMaker<Module>,
        choice: { readonly layout: Layout; readonly compute?: string } & Pick<ShcChoice, "constants">,
    ): { label: string; layout: Layout; compute: ShcGpuProgrammable<Module> } {
        const stage = shcOnly(this.description.stages, "comp", choice.compute);
        return {
            label: stage.name,
            layout: choice.layout,
            compute: this.programmable(device, stage, choice, new Map()),
        };
    }

    private bindingsOf(group: number): ShcGpuBinding[] {
        return this.description.bindings.filter((each) => each.group === group);
    }

    private programmable<Module>(
        device: ShcGpuModuleMaker<Module>,
        stage: ShcGpuStage,
        choice: ShcChoice,
        modules: Map<string, Module>,
    ): ShcGpuProgrammable<Module> {
        const code = shcSource(this.files, stage, "wgsl");
        const module = modules.get(code) ?? device.createShaderModule({ code });
        modules.set(code, module);
        // The text lacks a constant that no code reads, and WebGPU refuses a value for that.
        const declared = shcSpecialized(this.description.constants, choice).filter(([{ id }]) =>
            code.includes(`@id(${id})`),
        );
        const constants = Object.fromEntries(declared.map(([{ id }, value]) => [id, value]));
        return { module, entryPoint: stage.entryPoint!, constants };
    }
}
