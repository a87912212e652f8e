import { shcChosen, shcGiven, shcOnly, shcSizeOf, shcSource, shcSpecialized } from "./stages.js";
export class ShcWebGpu {
    constructor(description, files) {
        this.description = description;
        this.files = files;
    }
    get requiredFeatures() {
        return [...this.description.features];
    }
    bindGroupLayouts(choice = {}) {
        const entryOf = ({ name, entry }) => {
            if (!choice.unfilterable?.includes(name))
                return entry;
            if (entry.sampler?.type === "filtering")
                return { ...entry, sampler: { type: "non-filtering" } };
            if (entry.texture?.sampleType !== "float")
                return entry;
            return { ...entry, texture: { ...entry.texture, sampleType: "unfilterable-float" } };
        };
        const length = Math.max(0, ...this.description.bindings.map((each) => each.group + 1));
        return Array.from({ length }, (_, group) => ({ entries: this.bindingsOf(group).map(entryOf) }));
    }
    sizeOf(name) {
        return shcSizeOf(this.description.bindings, name);
    }
    createLayouts(device, choice = {}) {
        const groups = this.bindGroupLayouts(choice).map((descriptor) => device.createBindGroupLayout(descriptor));
        return { groups, pipeline: device.createPipelineLayout({ bindGroupLayouts: groups }) };
    }
    createBindGroup(device, layouts, group, resources) {
        const layout = layouts.groups[group];
        if (layout === undefined)
            throw new RangeError(`there is no group ${group}`);
        const entries = this.bindingsOf(group).map(({ name, part, size, entry }) => {
            let resource = shcGiven(resources, name, part);
            if (entry.buffer) {
                const window = entry.buffer.hasDynamicOffset ? { size } : {};
                resource = { ...window, ...("buffer" in resource ? resource : { buffer: resource }) };
            }
            return { binding: entry.binding, resource: resource };
        });
        return device.createBindGroup({ layout, entries });
    }
    renderPipeline(device, choice) {
        const [vertex, fragment] = shcChosen(this.description.stages, choice);
        const { layout, formats = [], depthFormat, sampleCount: count = 1, indexFormat } = choice;
        const modules = new Map();
        const isStrip = vertex.primitive?.topology?.endsWith("-strip");
        const coversByAlpha = Boolean(vertex.alphaToCoverage || fragment?.alphaToCoverage);
        const descriptor = {
            label: vertex.pipeline ?? vertex.name,
            layout,
            vertex: { ...this.programmable(device, vertex, choice, modules), buffers: vertex.buffers ?? [] },
            primitive: { ...vertex.primitive, ...(isStrip && indexFormat ? { stripIndexFormat: indexFormat } : {}) },
            multisample: { count, alphaToCoverageEnabled: coversByAlpha && count > 1 },
        };
        if (depthFormat)
            descriptor.depthStencil = { ...vertex.depthStencil, format: depthFormat };
        if (fragment) {
            const targets = formats.map((format, at) => format && { writeMask: 0, ...fragment.targets?.[at], format });
            descriptor.fragment = { ...this.programmable(device, fragment, choice, modules), targets };
        }
        return descriptor;
    }
    computePipeline(device, choice) {
        const stage = shcOnly(this.description.stages, "comp", choice.compute);
        return {
            label: stage.name,
            layout: choice.layout,
            compute: this.programmable(device, stage, choice, new Map()),
        };
    }
    bindingsOf(group) {
        return this.description.bindings.filter((each) => each.group === group);
    }
    programmable(device, stage, choice, modules) {
        const code = shcSource(this.files, stage, "wgsl");
        const module = modules.get(code) ?? device.createShaderModule({ code });
        modules.set(code, module);
        const declared = shcSpecialized(this.description.constants, choice).filter(([{ id }]) => code.includes(`@id(${id})`));
        const constants = Object.fromEntries(declared.map(([{ id }, value]) => [id, value]));
        return { module, entryPoint: stage.entryPoint, constants };
    }
}
