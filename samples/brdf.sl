// One material, and a choice of how it reflects light. The choice is a type, so no variant holds a branch.
//
//     shc preview samples/brdf.sl -D Model=Velvet

import Std.Color;
import Pi, Square from Std.Math;
import Std.Pbr;

/// The cosines that a BRDF depends on.
struct Angles
{
    nDotL: f32,
    nDotV: f32,
    nDotH: f32,
    lDotH: f32,
}

interface Brdf
{
    fn From(color: vec3, roughness: f32) -> Self;

    /// The share of a light that goes to the viewer.
    fn Evaluate(self, angles: Angles) -> vec3;

    /// The same, with the slant of the light.
    fn Reflect(self, angles: Angles) -> vec3
    {
        return self.Evaluate(angles) * angles.nDotL;
    }
}

/// Chalk.
struct Lambert { color: vec3 }

impl Brdf for Lambert
{
    fn From(color: vec3, _roughness: f32) -> Self { return Lambert(color); }
    fn Evaluate(self, _angles: Angles) -> vec3 { return self.color / Pi; }
}

/// Plastic: a GGX highlight over Burley's diffuse.
struct Ggx { color: vec3, roughness: f32 }

impl Brdf for Ggx
{
    fn From(color: vec3, roughness: f32) -> Self { return Ggx(color, max(roughness, Pbr.MinRoughness)); }

    fn Evaluate(self, a: Angles) -> vec3
    {
        let alpha = Square(self.roughness);
        let highlight = Pbr.DistributionGgx(a.nDotH, alpha) * Pbr.VisibilitySmith(a.nDotV, a.nDotL, alpha);
        let diffuse = self.color * Pbr.DiffuseBurley(a.nDotV, a.nDotL, a.lDotH, self.roughness);
        return lerp(diffuse, highlight, Pbr.FresnelSchlick(0.04, a.lDotH));
    }
}

/// Cloth, whose upright fibres catch the light at its outline.
struct Velvet { color: vec3, tightness: f32 }

impl Brdf for Velvet
{
    fn From(color: vec3, roughness: f32) -> Self { return Velvet(color, 1 / Square(max(roughness, 0.1))); }

    fn Evaluate(self, a: Angles) -> vec3
    {
        let fibres = (2 + self.tightness) * pow(1 - Square(a.nDotH), self.tightness / 2) / (2 * Pi);
        return self.color * 0.3 / Pi + sqrt(self.color) * fibres / (4 * lerp(a.nDotL, 1, a.nDotV));
    }
}

/// A cartoon: flat bands of light, and a crisp spot.
struct Toon { color: vec3, spot: f32 }

impl Brdf for Toon
{
    fn From(color: vec3, roughness: f32) -> Self { return Toon(color, 1 - 0.1 * Square(roughness)); }
    fn Evaluate(self, a: Angles) -> vec3 { return (self.color + step(self.spot, a.nDotH)) / Pi; }
    fn Reflect(self, a: Angles) -> vec3 { return self.Evaluate(a) * ceil(a.nDotL * 2) / 2; }
}

option Model: Brdf = Ggx;

struct Light
{
    /// Towards the light.
    direction: vec3,
    color: vec3,
}

struct Scene
{
    viewProjection: mat4,
    cameraPosition: vec3,
    lamps: array[Light, 3] = array(
        Light(normalize(vec3(-0.3, 0.7, 0.65)), vec3(3, 2.8, 2.5)),
        Light(normalize(vec3(0.5, 0.1, -0.85)), vec3(1.2, 1.6, 2)),
        Light(normalize(vec3(0.6, -0.6, 0.5)), vec3(0.25, 0.2, 0.25))
    ),
}

struct Material
{
    [meta(widget: "color")] color: vec3 = vec3(0.5, 0.03, 0.05),
    [meta(min: 0.0, max: 1.0)] roughness: f32 = 0.4,
}

external
{
    scene: uniform[Scene],
    material: uniform[Material],
}

fn Shade[B: Brdf, const N: u32](surface: B, lights: array[Light, N], normal: vec3, toView: vec3) -> vec3
{
    let sum = vec3(0);
    for light in lights
    {
        let halfway = normalize(light.direction + toView);
        let angles = Angles(
            nDotL: saturate(dot(normal, light.direction)),
            nDotV: clamp(dot(normal, toView), 1e-4, 1),
            nDotH: saturate(dot(normal, halfway)),
            lDotH: saturate(dot(light.direction, halfway))
        );
        sum += surface.Reflect(angles) * light.color;
    }
    return sum;
}

[cull(back), depth_test(less)]
pipeline Lit(position: vec3, normal: vec3)
{
    vert
    {
        return scene.viewProjection * vec4(position, 1);
    }

    frag
    {
        let surface = Model.From(material.color, material.roughness);
        let lit = Shade(surface, scene.lamps, normalize(normal), normalize(scene.cameraPosition - position));
        return vec4(Color.LinearToSrgb(Color.ToneMapAces(0.7 * lit + 0.04 * material.color)), 1);
    }
}
