// Has the browser make the layouts and every pipeline of each variant in a pack, on a device with default limits.
import { shc_pack_find, shc_pack_open } from "./shaders.js";

async function variants() {
    const pack = shc_pack_open(await (await fetch("shaders.pak")).arrayBuffer());
    return pack.shaders.flatMap((name) => pack.keys(name).map((key) => [name, shc_pack_find(pack, name, key)]));
}

/** A vertex stage of a `pipeline` has its own fragment stage. Another is tried with each that has no pipeline. */
function choices(stages) {
    const loose = stages.filter((each) => each.stage === "frag" && !each.pipeline);
    return stages.flatMap(({ name, stage, pipeline }) => {
        if (stage !== "vert") return stage === "comp" ? [{ compute: name }] : [];
        return pipeline
            ? [{ pipeline }]
            : (loose.length ? loose : [{}]).map((each) => ({ vertex: name, fragment: each.name }));
    });
}

/** For each pipeline, its shader and name, and what went wrong. */
async function attempts(api, attempt) {
    const found = [];
    for (const [name, variant] of await variants()) {
        for (const choice of choices(variant.description[api]?.stages ?? [])) {
            const fault = await attempt(variant[api], choice).then(
                () => "",
                (error) => error.message,
            );
            found.push([name, Object.values(choice).join(" "), fault]);
        }
    }
    return found;
}

export async function webgpu() {
    const devices = {};
    return attempts("webgpu", async (api, choice) => {
        const { requiredFeatures } = api;
        const device = (devices[requiredFeatures] ??= await (
            await navigator.gpu.requestAdapter()
        ).requestDevice({ requiredFeatures }));
        const layout = api.createLayouts(device).pipeline;
        if (choice.compute)
            return device.createComputePipelineAsync(api.computePipeline(device, { ...choice, layout }));
        const pass = {
            formats: ["rgba8unorm", "rgba8unorm"],
            depthFormat: "depth24plus-stencil8",
            sampleCount: 4,
            indexFormat: "uint16",
        };
        return device.createRenderPipelineAsync(api.renderPipeline(device, { ...choice, ...pass, layout }));
    });
}

export async function webgl() {
    const gl = document.createElement("canvas").getContext("webgl2");
    return attempts("webgl", async (api, choice) => {
        const made = api.createProgram(gl, choice);
        made.use();
        const vertex = api.description.stages.find(
            (each) => each.buffers && (each.pipeline ?? each.name) === (choice.pipeline ?? choice.vertex),
        );
        vertex.buffers.forEach((_, slot) => made.setVertexBuffer(slot, gl.createBuffer()));
        // All that the program reads must have been found by its name.
        const { program } = made;
        const count = (what) => Array(gl.getProgramParameter(program, what)).keys();
        for (const index of count(gl.ACTIVE_UNIFORM_BLOCKS)) {
            const name = gl.getActiveUniformBlockName(program, index);
            const block = api.description.blocks.find((each) => each.emittedName === name);
            const ask = (what) => gl.getActiveUniformBlockParameter(program, index, what);
            if (ask(gl.UNIFORM_BLOCK_BINDING) !== block?.slot) throw new Error(`${name} has no slot`);
            if (ask(gl.UNIFORM_BLOCK_DATA_SIZE) > api.sizeOf(block.name)) throw new Error(`${name} is larger`);
        }
        for (const index of count(gl.ACTIVE_UNIFORMS)) {
            const { name, size } = gl.getActiveUniform(program, index);
            for (const each of Array.from({ length: size }, (_, at) => name.replace(/\[0\]$/, `[${at}]`))) {
                const location = gl.getUniformLocation(program, each);
                const texture = api.description.textures.find(({ emittedName }) => emittedName === each);
                const isBare = api.description.uniforms.some(
                    (bare) => made.location(bare.name) && bare.emittedName === each,
                );
                if (location && !isBare && gl.getUniform(program, location) !== texture?.slot)
                    throw new Error(`${each} has no slot`);
            }
        }
        if (gl.getError()) throw new Error("WebGL reports an error");
    });
}
