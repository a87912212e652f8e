/// Forward, G-buffer, shadow and depth passes for any material and kind of mesh. A material is a file with
/// `import * from Std.Surface;`, an `impl Material` and `option Surface = Its;`. Set 0 is the frame's, set 1 is left to
/// the material, and set 2 is the object's. The host computes the derived buffers with the generated bindings.
module Std.Surface;

[export]
import * from Std.Material;

import Project from Std.Depth;
import Instance, Placement, Skin, Vertex from Std.Mesh;
import EncodeOctahedral from Std.Normal;
import Std.Pbr;
import IsInside, Pcf from Std.Shadow;
import BlendMatrices from Std.Skinning;

/// The streams that follow `Mesh.Vertex`: none, `Mesh.Skin` or `Mesh.Instance`.
[export]
enum MeshKind { Static, Skinned, Instanced }

/// The material that the passes draw.
[export]
option Surface: Material = Plain;

/// The kind of mesh that they draw it on.
[export]
option Mesh: MeshKind = MeshKind.Static;

/// Whether `Forward` reads `shadowMap`.
[export]
option ReceivesShadows: bool = true;

/// The length of `joints`.
[export, host]
const MaxJoints: u32 = 256;

/// Where a pass is seen from. For `Shadow`, that is the light.
[export]
struct Camera
{
    view: mat4 = mat4(1),
    projection: mat4 = mat4(1),
    /// In seconds, for materials that move.
    time: f32,
}

/// A camera, ready for drawing.
[export]
struct View
{
    toClip: mat4,
    eye: vec3,
    time: f32,
}

impl View
{
    /// What all the vertices and fragments of a pass would otherwise compute.
    fn New(camera: Camera) -> View
    {
        return View(camera.projection * camera.view, inverse(camera.view)[3].xyz, camera.time);
    }
}

/// The light of `Forward`.
[export]
struct Sun
{
    /// The `toClip` that the shadow map was drawn with.
    toShadow: mat4 = mat4(1),
    /// A unit vector.
    toLight: vec3 = vec3(0, 1, 0),
    /// The irradiance of a surface that faces it.
    color: vec3 = vec3(3),
    /// The radiance of an even sky.
    ambient: vec3 = vec3(0.05),
}

/// What is the same for a whole pass.
[export, set(0)]
external
{
    /// The camera, as the shaders read it.
    [binding(0)] view: uniform[View] = View.New(camera),
    /// Only `Forward` reads it.
    [binding(1)] sun: uniform[Sun],
    /// What `Shadow` drew. Its comparison is `less_or_equal`.
    [binding(2)] shadowMap: depth_sampler2D,
    /// Only the host reads it, so it need not be bound.
    [binding(3)] camera: uniform[Camera],
}

/// What is the same for a whole draw.
[export]
external
{
    /// The model matrix, as the shaders read it.
    placement: push_constant[Placement] = Placement.New(model),
    /// From the bind pose to the model's space.
    [set(2), binding(0), cond(Mesh == MeshKind.Skinned)] joints: uniform[array[mat4, MaxJoints]],
    /// From the model's space to the world. Only the host reads it.
    [set(2), binding(1)] model: uniform[mat4],
}

/// What a pass makes of a fragment.
[export]
interface Pass
{
    /// What it writes: a `vec4`, or a struct of targets.
    alias Targets = vec4;

    /// `point` has the normal that the material gave.
    fn Shade(point: Point, look: Look) -> Self.Targets;
}

/// The targets of a pass that draws only depth.
[export]
struct NoTargets { }

/// Every pass puts a vertex in the very same place, so that a later one can test for equal depth.
struct Clip { [builtin(position), invariant] position: vec4 }

/// Any pass, for any material. A pass of your own is `pipeline Mine = Draw[Surface, MyPass];`. Without targets or holes
/// it has no fragment stage.
[export, cull(const_select(M.IsTwoSided, none, back)), depth_test(less_or_equal)]
pipeline Draw[M: Material, P: Pass](
    vertex: Vertex,
    [cond(Mesh == MeshKind.Skinned)] skin: Skin,
    [cond(Mesh == MeshKind.Instanced), per_instance] instance: Instance
)
{
    vert -> Clip
    {
        const if (Mesh == MeshKind.Skinned)
        {
            let named = array(
                joints[skin.joints.x], joints[skin.joints.y], joints[skin.joints.z], joints[skin.joints.w]
            );
            vertex = Placement.New(BlendMatrices(named, skin.weights)) * vertex;
        }
        const if (Mesh == MeshKind.Instanced)
            vertex = Placement.New(instance.transform) * vertex;
        let point = M.Displace((placement * vertex).ToPoint());
        return Clip(view.toClip * vec4(point.position, 1));
    }

    [cond(P.Targets != NoTargets || M.AlphaCutoff > 0)]
    frag([builtin(front_facing), cond(M.IsTwoSided)] isFront: bool) -> P.Targets
    {
        point.normal = normalize(const_select(M.IsTwoSided, isFront ? point.normal : -point.normal, point.normal));
        let look = M.Describe(point);
        if (M.AlphaCutoff > 0 && look.alpha < M.AlphaCutoff)
            discard;
        point.normal = M.Normal(point);
        return P.Shade(point, look);
    }
}

/// The `Pass` of `Forward`.
[export]
struct Sunlit { }

impl Pass for Sunlit
{
    fn Shade(point: Point, look: Look) -> vec4
    {
        let surface = Pbr.Surface.FromMetallic(look.albedo, look.metallic, look.roughness);
        let direct = surface.Direct(point.normal, normalize(view.eye - point.position), sun.toLight) * sun.color;
        const if (ReceivesShadows)
        {
            let coordinate = Project(point.position, sun.toShadow);
            if (IsInside(coordinate))
                direct *= Pcf(shadowMap, coordinate, 1);
        }
        return vec4(direct + look.albedo * sun.ambient + look.emission, look.alpha);
    }
}

/// The targets of `GBuffer`, and its `Pass`.
[export]
struct Deferred
{
    /// With `metallic` in `a`.
    albedo: vec4,
    /// `Normal.EncodeOctahedral` of the normal, brought into 0 to 1, and then `roughness`.
    normal: vec4,
    emission: vec4,
}

impl Pass for Deferred
{
    alias Targets = Deferred;

    fn Shade(point: Point, look: Look) -> Deferred
    {
        let normal = vec4(EncodeOctahedral(point.normal) * 0.5 + 0.5, look.roughness, 0);
        return Deferred(vec4(look.albedo, look.metallic), normal, vec4(look.emission, 0));
    }
}

/// The `Pass` of `Shadow` and `Depth`.
[export]
struct DepthOnly { }

impl Pass for DepthOnly
{
    alias Targets = NoTargets;

    fn Shade(_point: Point, _look: Look) -> NoTargets { return NoTargets(); }
}

/// Linear colour under the sun and the sky.
[export]
pipeline Forward = Draw[Surface, Sunlit];

/// The look and the normal, to be lit later.
[export]
pipeline GBuffer = Draw[Surface, Deferred];

/// Depth, pushed away from the light so that a surface does not shadow itself.
[export, depth_bias(1.25, 2)]
pipeline Shadow = Draw[Surface, DepthOnly];

/// Depth alone, ahead of `Forward` or `GBuffer`.
[export]
pipeline Depth = Draw[Surface, DepthOnly];

[test]
fn AViewKnowsWhereItsEyeIs()
{
    let turned = mat4(vec4(0, 1, 0, 0), vec4(-1, 0, 0, 0), vec4(0, 0, 1, 0), vec4(2, -1, -3, 1));
    let seen = View.New(Camera(turned, mat4(mat3(2)), 9));
    assert_near(seen.eye, vec3(1, 2, 3), 1e-6);
    assert_eq(seen.toClip * vec4(2, 2, 3, 1), vec4(0, 2, 0, 1));
    assert_eq(seen.time, 9);
}

[test]
fn TheGBufferHoldsTheLook()
{
    let stored = Deferred.Shade(Point(normal: vec3(0, 1, 0)), Look(vec3(1, 2, 3), 1, 4, 5, vec3(6)));
    assert_eq(stored, Deferred(vec4(1, 2, 3, 4), vec4(0.5, 1, 5, 0), vec4(6, 6, 6, 0)));
}
