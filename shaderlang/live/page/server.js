// What the page asks of `shc preview --live`. session.py answers.

async function fetched(address, options) {
    const response = await fetch(address, options);
    if (!response.ok) throw new Error(await response.text());
    return response;
}

export async function ask(question, choice) {
    return (await fetched(question, { method: "POST", body: JSON.stringify(choice) })).json();
}

/** Gives the file's `key` and `name`. `kind` is "mesh" or "image". */
export async function upload(kind, file) {
    const query = new URLSearchParams({ kind, name: file.name });
    return (await fetched(`files?${query}`, { method: "POST", body: file })).json();
}

export const bytesAt = async (address) => new Uint8Array(await (await fetched(address)).arrayBuffer());
export const dataAt = async (address) => (await fetched(address)).json();
export const bindingsAt = (address) => import(`./${address}`);

/** The variant of some bindings, with the code of its stages. */
export async function variantOf({ bindings, code }, target) {
    return (await bindingsAt(bindings)).default.variant.load(target, (file) => code[file.stage]);
}

/** `onChange` is also called when the server is first reached, or reached again. */
export function follow(onChange, onLoss) {
    Object.assign(new EventSource("events"), { onmessage: onChange, onerror: onLoss });
}
