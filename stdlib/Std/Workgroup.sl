/// Reductions and scans over a workgroup of any size. All its invocations make the call together, as for a barrier,
/// each with its `local_invocation_index` as `lane` and their number as `size`. `T` is `f32`, `i32`, `u32` or a vector
/// of one. No subgroup operation is used, so floats are added in the same order on every device. Together the functions
/// take 1 KiB of `shared` memory for scalars, and 4 KiB for vectors.
module Std.Workgroup;

/// The sum of the values of all invocations.
[export]
fn Sum[T: Number](value: T, lane: u32, size: u32) -> T
{
    return PrefixSum(value, lane, size).total;
}

/// The least of the values, for each component.
[export]
fn Min[T: Number](value: T, lane: u32, size: u32) -> T
{
    return Scan[Operator.Min](value, value, lane, size).total;
}

/// The greatest of the values, for each component.
[export]
fn Max[T: Number](value: T, lane: u32, size: u32) -> T
{
    return Scan[Operator.Max](value, value, lane, size).total;
}

/// What a scan gives one invocation.
[export]
struct Prefix[T]
{
    /// Over the lanes before this one.
    exclusive: T,
    /// Over those and this one.
    inclusive: T,
    /// Over all lanes.
    total: T,
}

/// Running sums in the order of the lanes. To compact a list, pass `u32(keep)` and write what is kept at `exclusive`.
[export]
fn PrefixSum[T: Number](value: T, lane: u32, size: u32) -> Prefix[T]
{
    return Scan[Operator.Add](T(0), value, lane, size);
}

enum Operator { Add, Min, Max }

fn Combine[const Op: Operator, T: Number](a: T, b: T) -> T
{
    const if (Op == Operator.Add)
        return a + b;
    else
        return const_select(Op == Operator.Min, min(a, b), max(a, b));
}

const Cells = 256u;
// An odd length puts the starts of the rows in different banks of memory.
const RowLength = 17u;

/// Takes the lanes `Cells` at a time, with three barriers for each such batch. One invocation scans each row of cells
/// in place, and then every invocation runs down the ends of the rows. All results are combined with `start`.
fn Scan[const Op: Operator, T: Number](start: T, value: T, lane: u32, size: u32) -> Prefix[T]
{
    let exclusive = start;
    let total = start;
    for first in 0u -> size : Cells
    {
        let count = min(size - first, Cells);
        // For the lanes of earlier batches this wraps, and so is past `count` too.
        let cell = lane - first;
        if (cell < count)
            Store(cell, value);
        workgroup_barrier();

        for i in lane * RowLength + 1 -> min((lane + 1) * RowLength, count)
            Store(i, Combine[Op](Load[T](i - 1), Load[T](i)));
        workgroup_barrier();

        for row in 0u -> count : RowLength
        {
            let end = min(row + RowLength, count);
            if (cell >= row && cell < end)
                exclusive = cell == row ? total : Combine[Op](total, Load[T](cell - 1));
            total = Combine[Op](total, Load[T](end - 1));
        }
        workgroup_barrier();
    }
    return Prefix(exclusive, Combine[Op](exclusive, value), total);
}

// A `shared` variable cannot be generic, so the cells hold bits.
shared scalarCells: array[u32, Cells];
shared vectorCells: array[uvec4, Cells];

fn Components[T]() -> u32
{
    const Matches = bvec4(
        T == f32 || T == i32 || T == u32,
        T == vec2 || T == ivec2 || T == uvec2,
        T == vec3 || T == ivec3 || T == uvec3,
        T == vec4 || T == ivec4 || T == uvec4
    );
    const_assert(any(Matches), "a workgroup combines `f32`, `i32`, `u32` or vectors of them");
    return Matches.x ? 1 : Matches.y ? 2 : Matches.z ? 3 : 4;
}

fn Store[T](cell: u32, value: T)
{
    const if (Components[T]() == 1)
        scalarCells[cell] = bitcast[u32](value);
    else if (Components[T]() == 2)
        vectorCells[cell].xy = bitcast[uvec2](value);
    else if (Components[T]() == 3)
        vectorCells[cell].xyz = bitcast[uvec3](value);
    else
        vectorCells[cell] = bitcast[uvec4](value);
}

fn Load[T](cell: u32) -> T
{
    const if (Components[T]() == 1)
        return bitcast[T](scalarCells[cell]);
    else if (Components[T]() == 2)
        return bitcast[T](vectorCells[cell].xy);
    else if (Components[T]() == 3)
        return bitcast[T](vectorCells[cell].xyz);
    else
        return bitcast[T](vectorCells[cell]);
}

[test]
fn AnInvocationAloneGetsItsOwnValue()
{
    assert_eq(Sum(2.5, 0, 1), 2.5);
    assert_eq(Min(3, 0, 1), 3);
    assert_eq(Max(-1.5, 0, 1), -1.5);
    assert_eq(PrefixSum(7u, 0, 1), Prefix(0u, 7u, 7u));
}
