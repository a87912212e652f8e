// Whole matrices, columns and components, square or not, alone and in arrays, from std140 into std430.
// input-kind: uniform
// input: 1 _ _ _   1.0 2.0 _ _  3.0 4.0 _ _   10.0 11.0 12.0 _  20.0 21.0 22.0 _   30.0 31.0 32.0 _  40.0 41.0 42.0 _
// output: 1.0 2.0 3.0 4.0   1.0 7.0 3.0 8.0   0.0 9.0 4.0 2.0
// output: 30.0 31.0 32.0 _  40.0 41.0 42.0 _   1.0 3.0 2.0 4.0   41.0 21.0 11.0 8.0

struct Inputs { one: i32, [row_major] square: mat2, [row_major] wide: array[mat3x2, 2] }

struct Outputs
{
    [row_major] squares: array[mat2, 3],
    [row_major] wide: mat3x2,
    columns: mat2,
    parts: vec4,
}

external
{
    [binding(0)] args: uniform[Inputs],
    [binding(1)] res: storage[Outputs],
}

[entry(comp), workgroup(1)]
fn main()
{
    let whole = args;
    let one = args.one;
    res.squares = array(whole.square, args.square, mat2(0));
    res.squares[one][one] = vec2(7, 8);
    res.squares[2][one][one - 1] = 9;
    res.squares[2][0].y = args.square[1].y;
    res.squares[2][1].y += args.square[one][0];
    res.wide = whole.wide[one];
    res.columns = args.square;
    res.parts = vec4(args.wide[one][one][one], args.wide[0][one].yx, res.squares[1][one].y);
}
