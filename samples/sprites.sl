// Soap bubbles, as instanced sprites. The vertex layout, the varyings and the blend state all follow from this file.

import Std.Color;
import Std.Noise;

struct Camera { view: mat4, projection: mat4 }
struct Corner { position: vec2 }
struct Bubble { [meta(preview_count: 40)] center: vec3, radius: f32, [format(unorm8x4)] tint: vec4 }
struct Targets { [blend(src + dst * (1 - src.a))] color: vec4 }

external { camera: uniform[Camera] }

[cull(none), depth_test(less), depth_store(false)]
pipeline Bubbles(corner: Corner, [per_instance] bubble: Bubble)
{
    vert
    {
        let center = camera.view * vec4(bubble.center, 1);
        return camera.projection * (center + vec4(corner.position * bubble.radius * 1.5, 0, 0));
    }

    frag -> Targets
    {
        let r = length(corner.position);
        let inside = saturate((1 - r) / fwidth(r));
        let normal = vec3(corner.position, sqrt(saturate(1 - r * r)));
        let rim = 0.1 + 0.9 * pow(1 - normal.z, 1.5);
        let thickness = normal.z + 0.3 * Noise.Simplex3D(normal * 0.8 + bubble.center * 9);
        let film = lerp(Color.HsvToRgb(vec3(thickness, 0.6, 1)), bubble.tint.rgb, 0.5);
        let glint = smoothstep(0.95, 0.995, dot(normal, normalize(vec3(-0.5, 0.55, 0.65))));
        return Targets(inside * vec4(film * rim + 0.7 * glint, 0.6 * rim));
    }
}
