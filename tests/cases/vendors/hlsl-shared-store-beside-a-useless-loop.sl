// Each turn of a loop reads what the one before it stored in shared memory, though a loop inside it does nothing.
// input: 2
// output: 98u 4900u 343u _
external { args: storage[i32, readonly], res: storage[array[uvec3, 1]] }
shared board: array[uvec3, 4];
let ignored = 0;
fn Idle() { for i in 0 -> args { ignored += i; } }

[entry(comp), workgroup(4)]
fn Main([builtin(local_invocation_index)] lane: u32)
{
    let seen = uvec3(0);
    board[lane] = uvec3(2, 100, 7);
    for _turn in 0 -> 2
    {
        board[lane] *= 7;
        workgroup_barrier();
        seen = board[(lane + 2) % 4];
        Idle();
        workgroup_barrier();
    }
    if (lane == 0)
        res[0] = seen;
}
