// A loop on a top-level variable that nothing writes compiles in WebGL 2, though it calls a function.
let keepsGoing = true;

fn Doubled(x: f32) -> f32 { return x * 2; }

[entry(frag)]
fn Main(x: f32) -> vec4
{
    if (x > 2)
    {
        while (keepsGoing)
            x = Doubled(x);
    }
    return vec4(x);
}
