// A top-level struct starts at zero, also for `|=` on some components of a field.
// input: 0
// output: 1 1 0
external { args: storage[i32, readonly], res: storage[array[i32, 3]] }
struct Marks { bits: ivec3, counts: array[u32, 3] }
let marks: Marks;

[entry(comp), workgroup(1)]
fn Main()
{
    marks.bits.yx |= 1;
    res = array(marks.bits.x, marks.bits.y, marks.bits.z);
}
