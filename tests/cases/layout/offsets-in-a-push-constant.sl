// The fragment stage's push constant starts after the vertex stage's.
struct Tint { [offset(64)] color: vec3, strength: f32 }
external { transform: push_constant[mat4], tint: push_constant[Tint] }

[entry(vert)] fn Vertex(position: vec4) -> vec4 { return transform * position; }
[entry(frag)] fn Fragment() -> vec4 { return vec4(tint.color, tint.strength); }
