// In std140 a nested struct is padded to 16 bytes, and the scalar after it stands beyond that padding.
// input-kind: uniform
// input: 1.0 _ _ _   2.0 _ _ _
// output: 2.0 _ _ _   1.0

struct Inner { a: f32 }
[layout(std140)] struct Outer { inner: Inner, after: f32 }

external { args: uniform[Outer], res: storage[Outer] }

[entry(comp), workgroup(1)]
fn Main()
{
    res.inner.a = args.after;
    res.after = args.inner.a;
}
