// Lighting by lamps, in fog.

import Look, Pass, Point, view from Std.Surface;

option Fog: bool = false;
option MaxLights: u32 = 8;

struct Lamp
{
    position: vec3,
    radius: f32 = 10,
    color: vec3 = vec3(1),
}

struct Room
{
    ambient: vec3 = vec3(0.05),
    lampCount: u32,
    fogColor: vec3 = vec3(0.6, 0.7, 0.8),
    fogDensity: f32 = 0.02,
    lamps: array[Lamp, MaxLights],
}

external { [set(0), binding(4)] room: uniform[Room] }

/// Takes every surface to be matt.
[export]
struct Lamplit { }

impl Pass for Lamplit
{
    fn Shade(point: Point, look: Look) -> vec4
    {
        let light = room.ambient;
        for index in 0 -> min(room.lampCount, MaxLights)
        {
            let lamp = room.lamps[index];
            let toLamp = lamp.position - point.position;
            let reach = saturate(1 - length(toLamp) / lamp.radius);
            light += lamp.color * reach * reach * saturate(dot(point.normal, normalize(toLamp)));
        }
        let color = look.albedo * light + look.emission;
        if (Fog)
            color = lerp(room.fogColor, color, exp(-room.fogDensity * distance(view.eye, point.position)));
        return vec4(color, look.alpha);
    }
}
