[constant_id(5)] option Width: u32 = 1;

external { values: storage[dyn_array[f32]] }

[entry(comp), workgroup(Width)]
fn main([builtin(global_invocation_indices)] id: uvec3) { values[id.x] *= 3; }
