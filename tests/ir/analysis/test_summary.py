"""What a function's summary says that it touches."""

from tests.support.tree import program_of

SOURCE = """
external { res: storage[array[i32, 4]], other: uniform[i32] }
fn Bump(inout n: i32) -> i32 { n += 1; return n; }

[entry(comp), workgroup(1)]
fn main()
{
    let a = res[0];
    let table = array(1, 2);
    let v = ivec2(a);
    while (a < 3)
    {
        v[a] = table[a] + 7;
        if (Bump(inout a) == 2) break;
    }
    res[1] = v.x;
}
"""


def test_a_summary_tells_what_a_function_touches():
    summary = program_of(SOURCE).entry_points[0].function.summary

    def names(items):
        return sorted(item.name for item in items)

    assert names(summary.callees) == ["Bump"]
    assert names(summary.globals) == ["res"]
    assert names(summary.written) == ["a", "res", "v"]
    assert [names(written) for written in summary.written_in.values()] == [["a", "v"]]
    assert names(summary.indexed) == ["table"]
