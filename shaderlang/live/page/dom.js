// Builds elements. A string among the children becomes text, so nothing that a shader says is ever markup.

export const find = (selector) => document.querySelector(selector);

export function element(tag, properties = {}, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    fill(made, children);
    return made;
}

/** Leaves out the children that are `false` or missing. */
export function fill(parent, children) {
    parent.replaceChildren();
    for (const child of children.flat()) if (child) parent.append(child);
}

/** Runs of text, each after its style. */
export function styled(runs) {
    return element(
        "pre",
        {},
        runs.map(([className, text]) => (className ? element("span", { className }, text) : text)),
    );
}

/** The shortest text that gives the same `f32`. */
export function spelled(number) {
    if (!Number.isFinite(number)) return Number.isNaN(number) ? "NaN" : number > 0 ? "inf" : "-inf";
    for (let digits = 1; ; digits++) {
        const short = Number(number.toPrecision(digits));
        if (Math.fround(short) === Math.fround(number)) return String(short);
    }
}

export const clamp = (number, least, most) => Math.min(Math.max(number, least), most);
