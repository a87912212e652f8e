export function shcOnly(stages, stage, name) {
    const [found, other] = stages.filter((each) => each.stage === stage && (name ?? each.name) === each.name);
    if (!found)
        throw new Error(`there is no \`${stage}\` entry point${name === undefined ? "" : ` \`${name}\``}`);
    if (other)
        throw new Error(`there are several \`${stage}\` entry points, such as \`${found.name}\` and \`${other.name}\`: name one`);
    if (found.unsupported)
        throw new Error(`\`${found.name}\` needs what this API lacks: ${found.unsupported.join(", ")}`);
    return found;
}
export function shcChosen(stages, choice) {
    const within = stages.filter((each) => (choice.pipeline ?? each.pipeline) === each.pipeline);
    if (choice.pipeline !== undefined && !within.length)
        throw new Error(`there is no pipeline \`${choice.pipeline}\``);
    const vertex = shcOnly(within, "vert", choice.vertex);
    if (typeof choice.fragment === "string")
        return [vertex, shcOnly(stages, "frag", choice.fragment)];
    const own = stages.filter((each) => each.stage === "frag" && each.pipeline === vertex.pipeline);
    return [vertex, own.length && choice.fragment !== null ? shcOnly(own, "frag", undefined) : undefined];
}
export function shcSpecialized(constants, choice) {
    return Object.entries(choice.constants ?? {}).map(([name, value]) => {
        const constant = constants.find((each) => each.name === name);
        if (!constant)
            throw new Error(`there is no specialisation constant \`${name}\``);
        return [constant, Number(value)];
    });
}
export function shcSource(files, stage, target) {
    const file = files.find((each) => each.entryPoint === stage.name && each.stage === stage.stage && each.target === target);
    const code = file?.code;
    if (code === undefined)
        throw new Error(`the code of \`${stage.name}\` is not here: embed it, use a pack, or call \`load\``);
    return typeof code === "string" ? code : new TextDecoder().decode(code);
}
export function shcGiven(resources, name, part) {
    const own = (holder, key) => Object.getOwnPropertyDescriptor(Object(holder), key)?.value;
    const found = part ? own(own(resources, name), part) : own(resources, name);
    if (!found)
        throw new Error(`nothing is given for \`${part ? `${name}.${part}` : name}\``);
    return found;
}
export function shcSizeOf(buffers, name) {
    const size = buffers.find((each) => each.name === name)?.size;
    if (size === undefined)
        throw new Error(`there is no buffer \`${name}\``);
    return size;
}
