// The `shc preview` command that draws what the page shows.

import { find, spelled } from "./dom.js";

/** For a POSIX shell. */
const quoted = (word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
/** So that a path is not taken for a flag. */
const asPath = (path) => (path.startsWith("-") ? `./${path}` : path);

function textOf(leaf, number) {
    if (leaf.enum) return leaf.enum.members.find((each) => each.value === number)?.name ?? number;
    return leaf.kind === "bool" ? Boolean(number) : leaf.kind === "float" ? spelled(number) : number;
}

/** `entries` are those of the wishes that the shader still has. */
export function commandOf(start, wishes, entries, { plan, orbits }, viewport, seconds) {
    const words = ["shc", "preview", asPath(start.path), ...start.include.flatMap((each) => ["-I", asPath(each)])];
    for (const { name } of plan.options)
        if (wishes.options.has(name)) words.push("-D", `${name}=${wishes.options.get(name)}`);
    for (const name of entries) words.push("--entry", name);
    words.push("--size", viewport.size.join("x"));
    const { turn, rise, distance } = viewport.camera;
    const isMoved = orbits && viewport.isMoved;
    if (isMoved)
        words.push("--camera", [(turn + 360) % 360, rise, distance].map((each) => Number(each.toFixed(3))).join(","));
    if (wishes.mesh && plan.takesMesh) words.push("--mesh", asPath(wishes.mesh.name));
    for (const { name, takesFile } of plan.images)
        if (takesFile && wishes.textures.has(name)) words.push("--texture", `${name}=${wishes.textures.get(name).name}`);
    for (const leaf of plan.leaves) {
        // From another side, the still preview might judge the way of the light otherwise.
        const light = leaf.reversed && isMoved ? leaf.initial : undefined;
        const numbers = leaf.supplier === "clock" ? [seconds] : (wishes.overrides.get(leaf) ?? light);
        if (numbers) words.push("--set", `${leaf.path}=${numbers.map((each) => textOf(leaf, each)).join(",")}`);
    }
    return words.map(quoted).join(" ");
}

/** It is shown too, since a frame may be denied the clipboard. */
export async function copy(command) {
    const box = find("#command textarea");
    box.value = command;
    const isCopied = await navigator.clipboard.writeText(command).then(
        () => true,
        () => false,
    );
    find("#copied").textContent = isCopied
        ? "Copied. This draws the same picture into a PNG."
        : "Press Ctrl+C to copy this.";
    find("#command").showPopover();
    box.select();
}
