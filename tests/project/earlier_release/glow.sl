option Warm: bool = false;

[entry(frag)]
fn Fragment() -> vec4
{
    return vec4(1, 0.5, Warm ? 0.0 : 1.0, 1);
}
