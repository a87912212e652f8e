// A flat grid, raised into rolling waves.

import Game.Scene;
import DepthPass from Game.Scene;

[values(1, 3)]
option Waves: u32 = 3;

struct Water
{
    color: vec3 = vec3(0.05, 0.3, 0.4),
    height: f32 = 0.2,
}

external
{
    [set(1), binding(0)] water: uniform[Water],
}

struct Varyings
{
    [builtin(position)] clip: vec4,
    world: vec3,
    normal: vec3,
}

[entry(vert)]
fn VertexMain(place: vec2) -> Varyings
{
    let height = 0.0;
    let slope = vec2(0);
    for index in 0 -> Waves
    {
        // Each wave is shorter and lower than the last, and runs another way.
        let order = f32(index + 1);
        let direction = order * vec2(cos(2.4 * order), sin(2.4 * order));
        let phase = dot(direction, place) + Scene.Time() * sqrt(order);
        height += water.height / order * sin(phase);
        slope += water.height / order * cos(phase) * direction;
    }
    let world = vec3(place.x, height, place.y);
    return Varyings(Scene.Project(world), world, vec3(-slope.x, 1, -slope.y));
}

[entry(frag)]
fn FragmentMain(input: Varyings) -> vec4
{
    if (DepthPass)
        return vec4(0);
    return vec4(Scene.Shade(water.color, input.world, normalize(input.normal)), 1);
}
