// The scene of samples/game/src/sprites.c. The bindings lay its data out.
import { Corner, Layer, Screen, type ShcVariant, Sprite } from "../build/shaders/shaders.js";

export type Draw = (variant: ShcVariant) => Promise<void>;

export const SKY = [0, 0, 0.2, 1] as const;

export const CORNERS = Corner.array([{ at: [0, 0] }, { at: [255, 0] }, { at: [0, 255] }, { at: [255, 255] }]);
export const CORNER_COUNT = CORNERS.byteLength / Corner.size;

export const SPRITES = Sprite.array([
    { origin: [4, 4], extent: [32, 32], depth: 0.5, tint: [255, 0, 0, 255] },
    { origin: [20, 20], extent: [32, 32], depth: 0.25, tint: [0, 255, 0, 128] },
    // Drawn last, but behind the others.
    { origin: [0, 8], extent: [16, 8], depth: 0.75, tint: [0, 0, 255, 255] },
    // Mirrored, so that it shows its back.
    { origin: [62, 2], extent: [-8, 8], depth: 0.5, tint: [255, 255, 255, 255] },
]);
export const SPRITE_COUNT = SPRITES.byteLength / Sprite.size;

/** The left half is white, the right half grey. */
export const ATLAS = new ImageData(new Uint8ClampedArray([255, 255, 255, 255, 128, 128, 128, 255]), 2, 1);

/** The bytes of each uniform buffer. Both APIs make one of the push constant too. */
export function uniforms(api: { sizeOf(name: string): number }, canvas: HTMLCanvasElement) {
    const screen = new ArrayBuffer(api.sizeOf("screen"));
    Screen.write(screen, 0, { extent: [canvas.width, canvas.height] });
    const layer = new ArrayBuffer(api.sizeOf("layer"));
    Layer.write(layer, 0);
    return { screen, layer };
}
