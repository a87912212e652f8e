// The card that tells of one pixel.

import { element, fill, find, spelled } from "./dom.js";

const floatOf = (word) => new Float32Array(Uint32Array.of(word).buffer)[0];

/** By the kind of a scalar. */
const SPELLINGS = {
    float: (word) => spelled(floatOf(word)),
    int: (word) => String(word | 0),
    uint: String,
    bool: (word) => String(word !== 0),
};

/** The place and the text of each print whose words are all there. */
function* lines({ words, prints }) {
    for (let at = 0; at < words.length;) {
        const { format, place, values } = prints[words[at++]];
        const texts = values.map(({ kind, components, names }) => {
            const parts = words.slice(at, (at += components)).map((word) => names[word] ?? SPELLINGS[kind](word));
            return components > 1 ? `vec${components}(${parts.join(", ")})` : parts[0];
        });
        if (at <= words.length)
            yield [
                place,
                format
                    .split("{}")
                    .map((piece, index) => piece + (texts[index] ?? ""))
                    .join(""),
            ];
    }
}

function channel(value, index) {
    const className = Number.isNaN(value)
        ? "nan"
        : !Number.isFinite(value)
          ? "infinity"
          : value < 0 || value > 1
            ? "outside"
            : "";
    return [element("dt", {}, "RGBA"[index]), element("dd", { className }, spelled(value))];
}

/** `found` is what `Renderer.inspect` gave. */
export function showPixel(pixel, found) {
    const card = find("#inspector");
    card.hidden = !pixel;
    if (!pixel) return;
    const swatch = element("i", { className: "swatch" });
    const color = found?.color.map(floatOf) ?? [];
    const rgb = [0, 1, 2].map((index) => color[color.length > 1 ? index : 0] || 0);
    swatch.style.background = `rgb(${rgb.map((each) => 255 * Math.min(Math.max(each, 0), 1)).join(" ")})`;
    fill(card.querySelector("h2"), [found && swatch, `Pixel ${pixel.join(", ")}`]);
    if (!found) return fill(card.querySelector("div"), [element("p", {}, "Nothing is drawn here.")]);
    const printed = [...lines(found)].map(([place, text]) =>
        element("li", {}, element("samp", {}, text), element("small", {}, place)),
    );
    fill(card.querySelector("div"), [
        element("dl", {}, color.flatMap(channel)),
        printed.length > 0 && element("ol", { ariaLabel: "Printed" }, printed),
        found.isCut && element("p", {}, "More was printed."),
    ]);
}
