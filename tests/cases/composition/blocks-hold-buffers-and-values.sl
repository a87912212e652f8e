// The plain fields of a block, those within too, are its first binding. A struct within is a block, with its methods.
// input-kind: uniform
// input: 2.0 _ _ _ 3.0 5.0 _ _
// output: 13.0 26.0 39.0

interface Sink { fn Put(self, at: i32, x: f32); }

struct Output { words: storage[array[f32, 3]], scale: f32, bias: f32 }
impl Sink for Output { fn Put(self, at: i32, x: f32) { self.words[at] = x; } }

struct Nothing { }
impl Nothing { fn One(self) -> f32 { return 1; } }

struct Scaled[S: Sink] { gain: f32, none: Nothing, inner: S }
impl Sink for Scaled[S] { fn Put(self, at: i32, x: f32) { self.inner.Put(at, x * self.gain * self.none.One()); } }

external { sink: block[Scaled[Output]], nothing: block[Nothing] }

fn Level(output: block[Output]) -> f32 { return (output.scale + output.bias) * 0.75 + 0.5; }
fn Twice[S: Sink](sink: block[S], x: f32) { sink.Put(1, x * 2); }
fn Thrice[S: Sink](sink: S, x: f32) { sink.Put(2, x * 3); }

[entry(comp), workgroup(1)]
fn main()
{
    let output = sink.inner;
    let x = Level(output) * nothing.One();
    sink.Put(0, x);
    Twice(sink, x);
    Thrice(sink, x);
}
