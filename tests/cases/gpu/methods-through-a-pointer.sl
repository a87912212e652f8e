// A method that takes `self: ptr[Self]` works on what cannot be copied.
// input: @8 0u 0u 0u
// output: 2u 7u 9u

struct List { count: atomic[u32], items: dyn_array[u32] }

alias Handle = ptr[List];

impl List
{
    fn Push(self: ptr[Self], item: u32) { self.items[self.count.Add(1)] = item; }
    fn Count(self: Handle) -> u32 { return self.count.Load(); }
}

external { [binding(0)] list: storage[ptr[List], readonly], [binding(1)] output: storage[array[u32, 3]] }

[entry(comp), workgroup(1)]
fn main()
{
    list.Push(7);
    list[0].Push(9);
    output = array(list.Count(), list.items[0], list.items[1]);
}
