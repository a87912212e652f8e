[entry(frag)]
fn Fragment() -> vec4
{
    return vec4(0.75);
}
