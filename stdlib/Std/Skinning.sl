/// Vertices that follow four joints. Pass the four that a vertex names, not the whole skeleton:
/// `array(bones[joints.x], bones[joints.y], bones[joints.z], bones[joints.w])`.
module Std.Skinning;

import Quaternion from Std.Math;

/// Weights that sum to 1 again after being quantised. If all are 0, the first joint takes the vertex.
[export]
fn NormalizeWeights(weights: vec4) -> vec4
{
    let sum = dot(weights, vec4(1));
    return sum > 0 ? weights / sum : vec4(1, 0, 0, 0);
}

/// Linear blend skinning: the one matrix for a vertex. `Normal.Matrix` of it turns the normal.
[export]
fn BlendMatrices(joints: array[mat4, 4], weights: vec4) -> mat4
{
    return joints[0] * weights.x + joints[1] * weights.y + joints[2] * weights.z + joints[3] * weights.w;
}

/// A rotation and then a translation, in a form that blends without pinching twisted limbs. Each part is x, y, z, w.
[export]
struct DualQuaternion
{
    real: vec4 = vec4(0, 0, 0, 1),
    dual: vec4,
}

impl DualQuaternion
{
    /// The motion that turns and then moves.
    fn New(rotation: Quaternion, translation: vec3) -> DualQuaternion
    {
        let dual = Quaternion(translation / 2, 0).Multiply(rotation);
        return DualQuaternion(vec4(rotation.imaginary, rotation.real), vec4(dual.imaginary, dual.real));
    }

    /// A normal or a tangent, turned.
    fn TransformDirection(self, direction: vec3) -> vec3
    {
        return Quaternion(self.real.xyz, self.real.w).Rotate(direction);
    }

    /// A position, turned and moved.
    fn TransformPoint(self, point: vec3) -> vec3
    {
        let half = Quaternion(self.dual.xyz, self.dual.w).Multiply(Quaternion(-self.real.xyz, self.real.w));
        return self.TransformDirection(point) + 2 * half.imaginary;
    }
}

/// Dual quaternion skinning: the one motion for a vertex.
[export]
fn BlendDualQuaternions(joints: array[DualQuaternion, 4], weights: vec4) -> DualQuaternion
{
    let real = vec4(0);
    let dual = vec4(0);
    for i in 0 -> 4
    {
        // q and -q are one rotation; the one on the first joint's side goes the short way.
        let weight = dot(joints[i].real, joints[0].real) < 0 ? -weights[i] : weights[i];
        real += joints[i].real * weight;
        dual += joints[i].dual * weight;
    }
    return DualQuaternion(real / length(real), dual / length(real));
}

[test]
fn WeightsSumToOne()
{
    assert_near(NormalizeWeights(vec4(2, 1, 1, 0)), vec4(0.5, 0.25, 0.25, 0), 1e-6);
    assert_eq(NormalizeWeights(vec4(0)), vec4(1, 0, 0, 0));
}

[test]
fn MatricesBlendLinearly()
{
    let moved = mat4(1);
    moved[3] = vec4(10, 0, 0, 1);
    let joints = array(mat4(1), moved, mat4(mat3(2)), mat4(mat3(-1)));
    assert_near(BlendMatrices(joints, vec4(0.1, 0.2, 0.3, 0.4)) * vec4(1, 2, 3, 1), vec4(2.5, 1, 1.5, 1), 1e-5);
}

[test]
fn DualQuaternionTurnsAndThenMoves()
{
    let motion = DualQuaternion.New(Quaternion.FromAxisAngle(vec3(0, 0.6, 0.8), 2), vec3(4, 5, 6));
    assert_near(motion.TransformDirection(vec3(1, 2, 3)), vec3(-0.234287, 2.954021, 2.284484), 1e-3);
    assert_near(motion.TransformPoint(vec3(1, 2, 3)), vec3(3.765713, 7.954021, 8.284484), 1e-3);
}

[test]
fn TwistKeepsItsRadiusWhateverTheSign()
{
    let rest: DualQuaternion;
    let twisted = DualQuaternion.New(Quaternion.FromAxisAngle(vec3(1, 0, 0), 2), vec3(2, 0, 0));
    for other in array(twisted, DualQuaternion(-twisted.real, -twisted.dual))
    {
        let blend = BlendDualQuaternions(array(rest, other, rest, rest), vec4(0.5, 0.5, 0, 0));
        assert_near(blend.TransformPoint(vec3(0, 1, 0)), vec3(1, 0.540302, 0.841471), 1e-3);
    }
}
