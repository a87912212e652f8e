// A column of a shared matrix is stored at a run-time index: alone, in an array and in a struct.
// input: 1
// output: 1.0 0.0 2.0 3.0 0.0 0.0 1.0 0.0 4.0 5.0 0.0 0.0 1.0 0.0 6.0 7.0 0.0 0.0
struct Rig { poses: array[mat3x2, 2] }
external { args: storage[i32, readonly], res: storage[array[mat3x2, 3]] }
shared lone: mat3x2;
shared several: array[mat3x2, 2];
shared rig: Rig;

[entry(comp), workgroup(1)]
fn Main()
{
    lone = mat3x2(1);
    several[1] = mat3x2(1);
    rig.poses[1] = mat3x2(1);
    lone[args] = vec2(2, 3);
    several[1][args] = vec2(4, 5);
    rig.poses[1][args] = vec2(6, 7);
    res[0] = lone;
    res[1] = several[1];
    res[2] = rig.poses[1];
}
