// The value of `a == b;` is dropped with a warning, but the struct's own `==` still runs.
// output: 1u
// says: computed and then dropped

external { [binding(1)] calls: storage[u32] }

struct Counted { n: u32 }

impl Counted
{
    [operator("==")] fn Equals(self, other: Counted) -> bool { calls += 1; return self.n == other.n; }
}

[entry(comp), workgroup(1)]
fn main() { Counted(1) == Counted(2); }
