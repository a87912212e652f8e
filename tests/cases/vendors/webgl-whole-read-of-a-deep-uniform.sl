// A uniform whose structs are four deep can be copied and passed whole, though in WebGL 2 it is a block.
// input-kind: uniform
// input: 1.0 _ _ _ 2.0 _ _ _ 3.0 _ _ _ 4.0 _ _ _ 6u _ _ _
// output: 4.0 2.0 1.0
struct Cascade { split: f32 }
struct Shadow { cascades: array[Cascade, 2] }
struct Light { shadow: Shadow }
struct Scene { lights: array[Light, 2], count: u32 }
external { args: uniform[Scene], res: storage[dyn_array[f32]] }

fn Last(scene: Scene) -> f32 { return scene.lights[1].shadow.cascades[1].split; }

[entry(comp), workgroup(1)]
fn Main()
{
    let copy = args;
    res[0] = Last(args);
    res[1] = copy.lights[0].shadow.cascades[1].split;
    res[2] = f32(copy.count - 5);
}
