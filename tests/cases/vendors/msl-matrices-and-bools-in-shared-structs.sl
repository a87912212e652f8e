// Matrices and `bool`s keep their values in shared memory, whole or in part, at any depth.
// input: 1.0 2.0 3.0 4.0 1 _
// output: 9.0 2.0 3.0 7.0 1.0 0.0 1.0 5.0 4.0 6.0
struct Inputs { m: mat2, i: i32 }
struct Bone { poses: array[mat2, 2], moves: bool, axes: vec3[bool] }
struct Rig { visits: u32, bones: array[Bone, 2] }
external { args: storage[Inputs, readonly], res: storage[array[f32, 10]] }
shared rig: Rig;
shared lone: mat2;
shared isDone: bool;

[entry(comp), workgroup(1)]
fn Main()
{
    let i = args.i;
    rig.visits = 5;
    rig.bones[i] = Bone(array(args.m, args.m), i == 1, vec3[bool](false));
    rig.bones[i].poses[i][0].x = 9;
    rig.bones[i].poses[i][i][i] += 3;
    rig.bones[i].axes.zx = vec2[bool](true, false);
    lone = rig.bones[i].poses[0];
    isDone = !rig.bones[i].moves;
    workgroup_barrier();
    let bone = rig.bones[i];
    for k in 0 -> 4
        res[k] = bone.poses[1][k / 2][k % 2];
    res[4] = f32(bone.moves);
    res[5] = f32(isDone);
    res[6] = f32(rig.bones[i].axes.yz.y);
    res[7] = f32(rig.visits);
    res[8] = (lone * vec2(1)).x;
    res[9] = (lone * vec2(1)).y;
}
