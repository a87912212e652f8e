// The indices before a field without bytes are evaluated on writes too, in nested fields, and only where reached.
// input: 0 0 0 0 0 0 0 0
// input-kind: uniform
// output: 1 2 3 3 5 6 _ _
struct Nothing { }
struct Hollow { inner: Nothing }
struct Item { id: i32, extras: Nothing, hollow: Hollow }
struct Inputs { items: array[Item, 2] }
struct Outputs { counts: array[i32, 6], items: array[Item, 2] }
external { args: uniform[Inputs], res: storage[Outputs] }
let calls = 0;
fn Next() -> i32 { calls += 1; return args.items[0].id; }
fn Take(_extras: Nothing) -> bool { return calls > 0; }
fn Fill(out _extras: Nothing) { }

[entry(comp), workgroup(1)]
fn Main()
{
    res.items[Next()].extras = Nothing();
    res.counts[0] = calls;
    let _unread = args.items[Next()].hollow.inner;
    res.counts[1] = calls;
    Fill(out res.items[Next()].hollow.inner);
    res.counts[2] = calls;
    if (calls < 0 && Take(args.items[Next()].extras))
        calls = 100;
    res.counts[3] = calls;
    res.items[Next()].hollow = args.items[Next()].hollow;
    res.counts[4] = calls;
    Take(res.items[Next()].extras);
    res.counts[5] = calls;
}
