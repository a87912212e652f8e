// The inputs for one value, chosen by its type, its default and its `meta`.

import { clamp, element } from "./dom.js";

const SLIDER_STEPS = 1000;
/** As many as a box has room for. The value itself keeps all of its own. */
const SHOWN_DIGITS = 4;

const encoded = (linear) => (linear <= 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055);
const decoded = (srgb) => (srgb <= 0.04045 ? srgb / 12.92 : ((srgb + 0.055) / 1.055) ** 2.4);

export function toggle(name, onChange) {
    const onchange = ({ target }) => onChange(target.checked);
    return element("input", { type: "checkbox", role: "switch", ariaLabel: name, onchange });
}

/** `choices` are values, each with its text. */
export function menu(name, choices, onChange) {
    const options = choices.map(([value, text]) => element("option", { value }, text));
    return element("select", { ariaLabel: name, onchange: ({ target }) => onChange(target.value) }, options);
}

/** The least and the greatest of a scalar type. */
function limitsOf({ kind, scalar }) {
    const count = 2 ** Number(scalar.slice(1));
    return kind === "float" ? [-3.4e38, 3.4e38] : kind === "int" ? [-count / 2, count / 2 - 1] : [0, count - 1];
}

/** Without `min` and `max`, a round number that leaves room above the default. */
function rangeOf(leaf) {
    const given = (key) => (typeof leaf.meta?.[key] === "number" ? leaf.meta[key] : undefined);
    const [initial] = leaf.initial;
    const size = Math.abs(initial);
    const power = 10 ** Math.floor(Math.log10(2 * size));
    const round = [1, 2, 5, 10].map((each) => each * power).find((each) => each >= 2 * size) || 1;
    const reach = leaf.kind !== "float" ? Math.max(round, 10) : size >= 0.05 && size < 1 ? 1 : round;
    const min = given("min") ?? (initial < 0 ? -reach : 0);
    const max = given("max") ?? Math.max(reach, min + reach);
    return {
        min,
        max,
        step: given("step") ?? (leaf.kind === "float" ? Number(((max - min) / SLIDER_STEPS).toPrecision(1)) : 1),
    };
}

function isColor(leaf) {
    const byName = /(colou?r|tint|albedo|emission|emissive)$/i.test(leaf.path);
    return (
        leaf.kind === "float" &&
        leaf.columns === 1 &&
        leaf.rows > 2 &&
        (leaf.meta?.widget ? leaf.meta.widget === "color" : byName)
    );
}

/**
 * Gives the `inputs`, and `show`, which puts numbers into them. `change` gets the new components by their indices.
 * Each input shows its own part, and leaves alone what is being typed.
 */
export function widgetOf(leaf, change) {
    const parts = [];
    const add = (input, show) => parts.push({ input, show });
    const count = leaf.columns * leaf.rows;
    const nameOf = (index) => {
        if (leaf.columns > 1) return `${leaf.path}[${Math.floor(index / leaf.rows)}][${index % leaf.rows}]`;
        return count > 1 ? `${leaf.path}.${(isColor(leaf) ? "rgba" : "xyzw")[index]}` : leaf.path;
    };
    const typed = (input, index) => () => {
        const number = clamp(input.valueAsNumber, ...limitsOf(leaf));
        if (!Number.isNaN(number)) change({ [index]: leaf.kind === "float" ? number : Math.trunc(number) });
    };

    if (isColor(leaf)) {
        const picker = element("input", { type: "color", ariaLabel: leaf.path });
        const channel = (start) =>
            Number(decoded(parseInt(picker.value.slice(start, start + 2), 16) / 255).toPrecision(3));
        const digits = (linear) =>
            Math.round(255 * encoded(clamp(linear || 0, 0, 1)))
                .toString(16)
                .padStart(2, "0");
        picker.oninput = () => change([1, 3, 5].map(channel));
        add(picker, (numbers) => (picker.value = `#${numbers.slice(0, 3).map(digits).join("")}`));
    } else if (count === 1 && leaf.kind !== "bool" && !leaf.enum && leaf.meta?.widget !== "number") {
        const slider = element("input", { type: "range", ariaLabel: `${leaf.path} slider`, ...rangeOf(leaf) });
        slider.oninput = typed(slider, 0);
        add(slider, ([number]) => {
            slider.value = number;
            slider.style.setProperty("--filled", `${(100 * (slider.value - slider.min)) / (slider.max - slider.min)}%`);
        });
    }
    for (let index = 0; index < count; index++) {
        if (leaf.enum) {
            const select = menu(
                nameOf(index),
                leaf.enum.members.map(({ name, value }) => [value, name]),
                (value) => change({ [index]: Number(value) }),
            );
            add(select, (numbers) => (select.value = numbers[index]));
        } else if (leaf.kind === "bool") {
            const input = toggle(nameOf(index), (isOn) => change({ [index]: Number(isOn) }));
            add(input, (numbers) => (input.checked = Boolean(numbers[index])));
        } else {
            const box = element("input", {
                type: "number",
                ariaLabel: nameOf(index),
                step: leaf.kind === "float" ? "any" : 1,
            });
            box.oninput = typed(box, index);
            // The browser's own steps are 1, which is the whole range of most values.
            box.onkeydown = (event) => {
                const sign = { ArrowUp: 1, ArrowDown: -1 }[event.key];
                if (!sign || leaf.kind !== "float") return;
                event.preventDefault();
                box.value = Number(((box.valueAsNumber || 0) + sign * (event.shiftKey ? 0.1 : 0.01)).toFixed(6));
                box.oninput();
            };
            const text = (number) =>
                leaf.kind === "float" && !Number.isInteger(number) ? Number(number.toPrecision(SHOWN_DIGITS)) : number;
            add(box, (numbers) => box.valueAsNumber !== numbers[index] && (box.value = text(numbers[index])));
        }
    }
    return { inputs: parts.map((each) => each.input), show: (numbers) => parts.forEach((each) => each.show(numbers)) };
}
