// An atomic in a `readonly` buffer cannot even be loaded, so WGSL may declare it as a plain integer.
struct Counts { total: atomic[u32] }
external { args: storage[Counts, readonly], res: storage[u32] }

[entry(comp), workgroup(1)]
fn Main()
{
    res = args.total.Load();  // error
}
