// A still life with no triangles: every pixel marches a ray through a distance function.
//
//     shc preview samples/raymarch.sl --size 960x540 --set time=4

import Std.Color;
import Std.Fullscreen;
import Std.Math;
import Std.Pbr;
import Std.Random;
import Std.Sdf;

/// Rays for each pixel.
[values(1, 4, 16)] option Samples: u32 = 4;

struct Frame
{
    resolution: vec2,
    time: f32,
}

external { frame: uniform[Frame] }

const ToSun = normalize(vec3(-0.7, 0.75, 0.35));
const Sunlight = vec3(3.4, 2.8, 2.2);
const Far = 30.0;

struct StillLife
{
    time: f32,
}

impl StillLife
{
    /// A cube with a ball carved out of it.
    fn Cage(self, p: vec3) -> f32
    {
        let q = Math.RotationY(0.3) * (p - vec3(0, 0.95, 0));
        return Sdf.Difference(Sdf.Box(q, vec3(0.7), 0.06), Sdf.Sphere(q, 0.88), 0.06);
    }

    /// The ball in the cage, and a ring that leans on the plinth.
    fn Gold(self, p: vec3) -> f32
    {
        let ball = Sdf.Sphere(p - vec3(0, 0.92 + 0.05 * sin(self.time), 0), 0.46);
        return min(ball, Sdf.Torus(Math.RotationZ(0.42) * (p - vec3(1.5, 0.23, 0.55)), 0.36, 0.08));
    }

    /// Drops that melt into each other.
    fn Glaze(self, p: vec3) -> f32
    {
        let q = p - vec3(-0.95, 0, 1.3);
        let drops = Sdf.Union(Sdf.Sphere(q - vec3(0, 0.3, 0), 0.3), Sdf.Sphere(q - vec3(0.42, 0.15, 0.25), 0.15), 0.2);
        return Sdf.Union(drops, Sdf.Sphere(q - vec3(-0.04, 0.72 + 0.06 * cos(self.time), 0), 0.13), 0.2);
    }

    fn Ground(self, p: vec3) -> f32
    {
        return min(p.y, Sdf.Cylinder(p, 1.2, 0.25, 0.03));
    }

    /// The surface of whatever is nearest.
    fn SurfaceAt(self, p: vec3) -> Pbr.Surface
    {
        let nearest = self.Distance(p) + 1e-5;
        if (self.Gold(p) <= nearest)
            return Pbr.Surface.FromMetallic(vec3(1, 0.72, 0.3), 1, 0.2);
        if (self.Glaze(p) <= nearest)
            return Pbr.Surface.FromMetallic(vec3(0.75, 0.08, 0.04), 0, 0.2);
        if (self.Cage(p) <= nearest)
            return Pbr.Surface.FromMetallic(vec3(0.03, 0.25, 0.32), 0, 0.3);
        return Pbr.Surface.FromMetallic(vec3(0.55, 0.5, 0.42), 0, 0.8);
    }
}

impl Sdf.Scene for StillLife
{
    fn Distance(self, p: vec3) -> f32
    {
        return min(min(self.Ground(p), self.Cage(p)), min(self.Gold(p), self.Glaze(p)));
    }
}

fn Sky(direction: vec3) -> vec3
{
    return lerp(vec3(0.75, 0.62, 0.55), vec3(0.2, 0.33, 0.6), sqrt(saturate(direction.y)));
}

fn Trace(scene: StillLife, origin: vec3, direction: vec3) -> vec3
{
    let color = vec3(0);
    let carried = vec3(1);
    for _ in 0 -> 3
    {
        let hit = scene.March(origin, direction, Far, 0.0005, 160);
        if (!hit.found)
            break;
        let haze = smoothstep(6, Far, hit.travelled);
        color += carried * haze * Sky(direction);
        carried *= 1 - haze;

        let p = origin + direction * hit.travelled;
        let normal = scene.Normal(p, 0.002);
        let surface = scene.SurfaceAt(p);
        let sun = scene.Shadow(p + normal * 0.005, ToSun, 0.02, 5, 0.1, 64) * Sunlight;
        let open = scene.Occlusion(p, normal, 0.4);
        color += carried
            * (surface.Direct(normal, -direction, ToSun) * sun + surface.diffuse * Sky(normal) * open * 0.7);

        // A rough surface is left out of the mirroring, since one ray cannot blur it.
        if (surface.roughness > 0.5)
            return color;
        carried *= Pbr.FresnelSchlick(surface.f0, dot(normal, -direction));
        origin = p + normal * 0.005;
        direction = reflect(direction, normal);
    }
    return color + carried * Sky(direction);
}

[entry(frag)]
fn Fragment([builtin(frag_coord)] pixel: vec4) -> vec4
{
    let eye = Math.RotationY(0.1 + 0.15 * frame.time) * vec3(0, 2.7, 5.6);
    let toWorld = transpose(mat3(Math.LookAt(eye, vec3(0.15, 0.6, 0.2), vec3(0, 1, 0))));
    let sum = vec3(0);
    for i in 0u -> Samples
    {
        let within = Random.Hammersley(i, Samples) + 0.5 / f32(Samples);
        let at = Fullscreen.Centered(floor(pixel.xy) + within, frame.resolution);
        sum += Color.ToneMapNeutral(Trace(StillLife(frame.time), eye, normalize(toWorld * vec3(at, -2.8))));
    }
    return vec4(Color.LinearToSrgb(sum / f32(Samples)), 1);
}
