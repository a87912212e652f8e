// Draws the scene on WebGL 2. No offset, slot or state of the shader is written here.
import { SPRITE_SPRITES_VERT_CORNER_BUFFER, SPRITE_SPRITES_VERT_SPRITE_BUFFER } from "../build/shaders/shaders.js";
import { ATLAS, CORNER_COUNT, CORNERS, type Draw, SKY, SPRITE_COUNT, SPRITES, uniforms } from "./scene.js";

export async function openWebGl(canvas: HTMLCanvasElement): Promise<Draw> {
    const gl = canvas.getContext("webgl2", { alpha: false, antialias: false });
    if (!gl) throw new Error("this browser has no WebGL 2");

    const upload = (bytes: ArrayBuffer, target: number): WebGLBuffer => {
        const buffer = gl.createBuffer()!;
        gl.bindBuffer(target, buffer);
        gl.bufferData(target, bytes, gl.STATIC_DRAW);
        return buffer;
    };

    const corners = upload(CORNERS, gl.ARRAY_BUFFER);
    const sprites = upload(SPRITES, gl.ARRAY_BUFFER);
    const atlas = { texture: gl.createTexture(), sampler: gl.createSampler()! };
    gl.bindTexture(gl.TEXTURE_2D, atlas.texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, ATLAS);
    for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
        gl.samplerParameteri(atlas.sampler, filter, gl.NEAREST);

    return async ({ webgl }) => {
        // A clear obeys the masks that the last program left.
        gl.colorMask(true, true, true, true);
        gl.depthMask(true);
        gl.clearColor(...SKY);
        gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);

        const program = webgl.createProgram(gl);
        const bytes = uniforms(webgl, canvas);
        program.use();
        program.bind({
            screen: upload(bytes.screen, gl.UNIFORM_BUFFER),
            layer: upload(bytes.layer, gl.UNIFORM_BUFFER),
            atlas,
        });
        program.setVertexBuffer(SPRITE_SPRITES_VERT_CORNER_BUFFER, corners);
        program.setVertexBuffer(SPRITE_SPRITES_VERT_SPRITE_BUFFER, sprites);
        gl.drawArraysInstanced(program.mode, 0, CORNER_COUNT, SPRITE_COUNT);
        gl.deleteProgram(program.program);
    };
}
