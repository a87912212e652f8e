// Shows one variant of the sprite shader on both APIs. After `shc build`, the button draws with the new pack.
import {
    shc_pack_open,
    type ShcPack,
    SPRITE_INTERFACE,
    SPRITE_NAME,
    sprite_variant,
} from "../build/shaders/shaders.js";
import { openWebGl } from "./webgl.js";
import { openWebGpu } from "./webgpu.js";

const element = <Element>(id: string) => document.getElementById(id) as Element;
const additive = element<HTMLInputElement>("additive");
const textured = element<HTMLInputElement>("textured");
const status = element<HTMLOutputElement>("status");

async function fetchPack(): Promise<ShcPack> {
    const response = await fetch("build/shaders/shaders.pak", { cache: "no-store" });
    return shc_pack_open(await response.arrayBuffer());
}

function variantIn(pack: ShcPack) {
    if (pack.interfaceOf(SPRITE_NAME) !== SPRITE_INTERFACE) throw new Error("the shader's types have changed: run tsc");
    const variant = sprite_variant(pack, { Additive: additive.checked, Textured: textured.checked });
    if (!variant) throw new Error("the pack lacks this variant");
    return variant;
}

let pack = await fetchPack();
const draws = [openWebGpu(element("webgpu"), variantIn(pack).webgpu.requiredFeatures), openWebGl(element("webgl"))];

/** A pack that is refused leaves the last one in use, and an API that the browser lacks does not stop the other. */
async function show(next: ShcPack | Promise<ShcPack>): Promise<void> {
    status.value = "";
    try {
        const variant = variantIn(await next);
        pack = await next;
        await Promise.all(draws.map(async (draw) => (await draw)(variant)));
        status.value = "Drawn.";
    } catch (error) {
        status.value = String(error);
    }
}

additive.onchange = textured.onchange = () => show(pack);
element<HTMLButtonElement>("reload").onclick = () => show(fetchPack());
await show(pack);
