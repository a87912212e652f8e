// What WebGPU and WebGL share: a variant's files, and the choice of a pipeline's entry points and constants.

/** The code of one entry point for one target. */
export interface ShcFile {
    readonly entryPoint: string;
    readonly stage: string;
    readonly target: string;
    /** What the code calls the entry point. */
    readonly emittedName: string;
    /** Relative to the folder of the build's outputs. A pack has no paths, nor has `shc reflect`. */
    readonly path?: string;
    /** If it is embedded, loaded or in a pack. */
    readonly code?: string | Uint8Array;
    /** Of the code in a pack. It tells which files a new pack changes. */
    readonly digest?: bigint;
}

export interface ShcStage {
    readonly name: string;
    readonly stage: string;
    /** The `pipeline` that it is part of. */
    readonly pipeline?: string;
    /** What the shader asks for that this API cannot do. */
    readonly unsupported?: readonly string[];
}

/** A specialisation constant. */
export interface ShcConstant {
    readonly name: string;
    readonly id: number;
    readonly scalar: string;
}

/** Which entry points to draw with. A shader with one pipeline needs none of the names. */
export interface ShcChoice {
    /** A `pipeline` of the shader. */
    readonly pipeline?: string;
    readonly vertex?: string;
    /** `null` for depth alone. */
    readonly fragment?: string | null;
    /** Values for specialisation constants, by the names of their options. */
    readonly constants?: Readonly<Record<string, number | boolean>>;
}

/** The one entry point of this stage among `stages` that has the name, if one is given. */
export function shcOnly<Stage extends ShcStage>(
    stages: readonly Stage[],
    stage: string,
    name: string | undefined,
): Stage {
    const [found, other] = stages.filter((each) => each.stage === stage && (name ?? each.name) === each.name);
    if (!found) throw new Error(`there is no \`${stage}\` entry point${name === undefined ? "" : ` \`${name}\``}`);
    if (other)
        throw new Error(
            `there are several \`${stage}\` entry points, such as \`${found.name}\` and \`${other.name}\`: name one`,
        );
    if (found.unsupported)
        throw new Error(`\`${found.name}\` needs what this API lacks: ${found.unsupported.join(", ")}`);
    return found;
}

/** The vertex stage, and the fragment stage unless only depth is drawn. */
export function shcChosen<Stage extends ShcStage>(
    stages: readonly Stage[],
    choice: ShcChoice,
): [Stage, Stage | undefined] {
    const within = stages.filter((each) => (choice.pipeline ?? each.pipeline) === each.pipeline);
    if (choice.pipeline !== undefined && !within.length) throw new Error(`there is no pipeline \`${choice.pipeline}\``);
    const vertex = shcOnly(within, "vert", choice.vertex);
    if (typeof choice.fragment === "string") return [vertex, shcOnly(stages, "frag", choice.fragment)];
    const own = stages.filter((each) => each.stage === "frag" && each.pipeline === vertex.pipeline);
    return [vertex, own.length && choice.fragment !== null ? shcOnly(own, "frag", undefined) : undefined];
}

export function shcSpecialized(constants: readonly ShcConstant[], choice: ShcChoice): [ShcConstant, number][] {
    return Object.entries(choice.constants ?? {}).map(([name, value]) => {
        const constant = constants.find((each) => each.name === name);
        if (!constant) throw new Error(`there is no specialisation constant \`${name}\``);
        return [constant, Number(value)];
    });
}

export function shcSource(files: readonly ShcFile[], stage: ShcStage, target: string): string {
    const file = files.find(
        (each) => each.entryPoint === stage.name && each.stage === stage.stage && each.target === target,
    );
    const code = file?.code;
    if (code === undefined)
        throw new Error(`the code of \`${stage.name}\` is not here: embed it, use a pack, or call \`load\``);
    return typeof code === "string" ? code : new TextDecoder().decode(code);
}

/** What the host gave for a resource, or for one `part` of a combined image and sampler. */
export function shcGiven(resources: object, name: string, part?: string): unknown {
    const own = (holder: unknown, key: string): unknown => Object.getOwnPropertyDescriptor(Object(holder), key)?.value;
    const found = part ? own(own(resources, name), part) : own(resources, name);
    if (!found) throw new Error(`nothing is given for \`${part ? `${name}.${part}` : name}\``);
    return found;
}

/** The least size of the buffer that is bound to a resource. */
export function shcSizeOf(buffers: readonly { readonly name: string; readonly size?: number }[], name: string): number {
    const size = buffers.find((each) => each.name === name)?.size;
    if (size === undefined) throw new Error(`there is no buffer \`${name}\``);
    return size;
}
