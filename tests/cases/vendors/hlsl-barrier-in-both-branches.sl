// Both sides of a uniform `if` may store to shared memory, wait, and read what another invocation stored.
// input-kind: uniform
// input: 1 _ _ _
// output: 0u 0u 0u 0u 3335689732u 3335689732u 3335689732u 3335689732u
struct Rows { rows: array[vec4, 2] }
struct Outputs { zeros: array[u32, 4], traces: array[u32, 4] }
external { args: uniform[ivec4], res: storage[Outputs] }
shared board: array[vec4, 4];
let lane: u32 = 0;
let trace: u32 = 1;
fn Note(n: u32) { trace = trace * 31 + n; }
fn Noted(x: bool, n: u32) -> bool { Note(n); return x; }
fn NoteFloat(x: f32) { Note(u32(i32(x))); }
fn NoteVector(v: vec4) { NoteFloat(v[0]); NoteFloat(v[1]); NoteFloat(v[2]); NoteFloat(v[3]); }
fn NoteArray(all: array[vec4, 2]) { for each in all { NoteVector(each); } }
fn NoteRows(x: Rows) { NoteArray(x.rows); }
fn Visit(x: Rows) -> u32 { NoteRows(x); return Noted(false, 29) ? 1 : lane; }

fn Trade()
{
    if (args.x == 1)
    {
        board[lane] = vec4(1);
        workgroup_barrier();
        NoteVector(board[(lane + 3) % 4]);
        Visit(Rows());
    }
    else
    {
        board[lane] = vec4(1);
        workgroup_barrier();
        NoteVector(board[(lane + 2) % 4]);
    }
    Note(res.zeros[(lane + 3) % 4]);
}

[entry(comp), workgroup(4)]
fn Main([builtin(local_invocation_index)] index: u32)
{
    lane = index;
    Trade();
    res.traces[lane] = trace;
}
