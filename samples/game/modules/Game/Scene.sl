// What every material knows of the frame: the camera, the lamps and the weather.

/// Only depth is wanted, as for a shadow map.
[export]
option DepthPass: bool = false;

option Fog: bool = false;
option MaxLights: u32 = 8;

struct Lamp
{
    position: vec3,
    radius: f32 = 10,
    color: vec3 = vec3(1),
}

struct Frame
{
    viewProjection: mat4,
    eye: vec3,
    /// In seconds.
    time: f32,
    ambient: vec3 = vec3(0.05),
    lampCount: u32,
    fogColor: vec3 = vec3(0.6, 0.7, 0.8),
    fogDensity: f32 = 0.02,
    lamps: array[Lamp, MaxLights],
}

external
{
    [set(0), binding(0)] frame: uniform[Frame],
}

[export]
fn Time() -> f32
{
    return frame.time;
}

[export]
fn Project(world: vec3) -> vec4
{
    return frame.viewProjection * vec4(world, 1);
}

/// The colour in which the camera sees a matt surface.
[export]
fn Shade(albedo: vec3, world: vec3, normal: vec3) -> vec3
{
    let light = frame.ambient;
    for index in 0 -> min(frame.lampCount, MaxLights)
    {
        let lamp = frame.lamps[index];
        let toLamp = lamp.position - world;
        let reach = saturate(1 - length(toLamp) / lamp.radius);
        light += lamp.color * reach * reach * saturate(dot(normal, normalize(toLamp)));
    }
    let color = albedo * light;
    if (Fog)
        color = lerp(frame.fogColor, color, exp(-frame.fogDensity * distance(frame.eye, world)));
    return color;
}
