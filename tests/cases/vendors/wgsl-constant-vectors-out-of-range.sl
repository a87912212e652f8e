// A constant vector compiles though WGSL forbids one of its components, and so does a scalar that is spread over one.
// input: 0.75 0.0
// output: 0.75
external { args: storage[dyn_array[f32], readonly], res: storage[dyn_array[f32]] }

[entry(comp), workgroup(1)]
fn Main()
{
    let v = vec3(args[0]);
    if (args[1] != 0)
    {
        v = smoothstep(vec3(0, 1, 2), vec3(1, 1, 3), v) + smoothstep(1, 1, v);
        v = clamp(v, vec3(0, 2, 0), vec3(1)) + clamp(v, 1, 0);
        v = ldexp(v, ivec3(1, 200, 1)) + ldexp(v, ivec3(129));
        v = vec3(clamp(ivec3(v), ivec3(0, 3, 0), ivec3(2))) + vec3(clamp(uvec3(v), 3, 2));
    }
    res[0] = (v.x + v.y + v.z) / 3;
}
