"""The shader that runs a batch of random programs, one after another."""

import random

import attrs

from .fragments import BOOL, F32, I32, U32, Fragment, indented, joined, statement, text
from .images import PICTURES, SAMPLER
from .programs import CONSTANTS, Program
from .teams import WORKGROUP_SIZE, Quad, Workgroup
from .traits import ALL, Trait, choose, choose_numbers

PRELUDE = """\
option Flag: bool = false;
option Count: u32 = 2;
option Model: Rule = Twice;
enum Kind { A, B = 4, C }
let lane: u32 = 0;
let trace: u32 = 1;
fn Note(n: u32) { trace = trace * 31 + n; }
fn Noted[T](x: T, n: u32) -> T { Note(n); return x; }
fn Default[T]() -> T { let x: T; return x; }
fn Bump[T: Number](inout x: T) -> T { x += 1; return x; }
fn Exchange[T](inout x: T, new: T) -> T { let old = x; x = new; return old; }
fn Swap[T](inout a: T, inout b: T) { a = Exchange(inout b, a); }
fn Sum[T: Number, const N: u32](all: array[T, N]) -> T { let sum: T; for x in all sum += x; return sum; }
struct Pair[T] { first: T, second: T }
impl Pair[T] { fn Swapped(self) -> Self { return Pair(self.second, self.first); } }
interface Rule { fn Apply(n: i32) -> i32 { return n * 2; } }
struct Twice { }
struct Square { }
impl Rule for Twice { }
impl Rule for Square { fn Apply(n: i32) -> i32 { return n * n; } }"""
#: The triangle covers the first 2x2 pixels of the 4x4 target.
VERTEX_STAGE = """\
let column: i32 = 0;
let row: i32 = 0;
[entry(vert)]
fn Vertex([builtin(vertex_index)] i: i32) -> vec4 { return vec4(f32((i & 1) * -3), f32((i >> 1) * -3), 0, 1); }
"""
FRAGMENT_STAGE = """\
[entry(frag)]
fn Fragment([builtin(frag_coord)] at: vec4) -> vec4
{
column = i32(at.x); row = i32(at.y); lane = u32(column + 2 * row);
$return vec4(uvec4(trace) >> uvec4(0, 8, 16, 24) & 255) + 1;
}
"""
WORKGROUP_STAGE = f"""\
[entry(comp), workgroup({WORKGROUP_SIZE})]
fn main([builtin(local_invocation_index)] index: u32)
{{
lane = index;
$}}
"""
SINGLE_STAGE = "[entry(comp), workgroup(1)]\nfn main()\n{\n$}\n"
_CONSTANT_VALUES = {
    I32: [0, 1, -1, 3, -7, 2**31 - 1],
    U32: [0, 1, 2, 33, 2**32 - 1],
    F32: [0.0, 1.0, -3.0],
    BOOL: [False, True],
}


@attrs.frozen
class Batch:
    """One shader, which the seed and a judge's reach decide."""

    seed: int
    traits: Trait
    #: A `Fragment`, or its text.
    source: Fragment | str
    options: dict[str, str] = attrs.field(hash=False)
    input_kind: str
    #: What the host sets specialisation constants to, by name.
    overrides: dict = attrs.field(hash=False)

    @property
    def text(self):
        return indented(str(self.source))

    def flattened(self):
        """The batch as it is now, in a form that is cheap to send to another process."""
        return attrs.evolve(self, source=str(self.source))


def batch(seed, indices=(0,), reach=ALL):
    """A program depends on the seed, the reach and its index, and not on the others in the batch."""
    rng = random.Random(f"batch {seed}")
    traits = choose(rng, reach) | choose_numbers(random.Random(f"numbers {seed}"), reach)
    options = {
        "Flag": rng.choice(["true", "false"]),
        "Count": rng.choice("13"),
        "Model": rng.choice(["Twice", "Square"]),
    }
    # WebGL 2 has no other kind of buffer.
    input_kind = "uniform" if Trait.DRAW in traits else rng.choice(["storage", "uniform"])
    any_layout = ["", "[layout(std140)] ", "[layout(std430)] ", "[layout(scalar)] "]
    layouts = [rng.choice(any_layout if kind == "storage" else any_layout[:2]) for kind in (input_kind, "storage")]
    defaults, overrides = ({name: rng.choice(_CONSTANT_VALUES[type]) for name, type in CONSTANTS.items()} for _ in "12")
    kind = Quad if Trait.DRAW in traits else Workgroup if Trait.WORKGROUP in traits else Program
    programs = [kind(f"{seed} {index}", f"P{index}", traits) for index in indices]

    inputs = [f"{each.prefix}: {each.inputs}" for each in programs]
    view = "uniform[Inputs]" if input_kind == "uniform" else "storage[Inputs, readonly]"
    pieces = [
        *map(statement, PRELUDE.splitlines()),
        *(_constants(defaults) if Trait.CONSTANTS in traits else ()),
        *[declaration for each in programs for declaration in each.declarations],
        f"{layouts[0]}struct Inputs {{ {', '.join(inputs)} }}\n",
        f"external {{ [binding(0)] args: {view} }}\n",
        *(_outputs(programs, traits, layouts[1]) if Trait.STORAGE in traits else ()),
        *(_images(traits) if Trait.IMAGES in traits else ()),
        _stages(programs, traits),
    ]
    is_overridden = Trait.CONSTANTS | Trait.OVERRIDES in traits
    return Batch(seed, traits, Fragment(None, pieces), options, input_kind, overrides if is_overridden else {})


def _constants(defaults):
    for number, (name, type) in enumerate(CONSTANTS.items()):
        yield statement(f"[constant_id({number})] option {name}: {type} = {str(defaults[name]).lower()};")


def _outputs(programs, traits, layout):
    fields = ["counter: atomic[u32]", *[field for each in programs for field in each.fields()]]
    if Trait.DRAW not in traits:
        lanes = WORKGROUP_SIZE if Trait.WORKGROUP in traits else 1
        fields += [f"trace{each.prefix}: array[u32, {lanes}]" for each in programs]
    yield f"{layout}struct Outputs {{ {', '.join(fields)} }}\n"
    yield "external { [binding(1)] res: storage[Outputs] }\n"


def _images(traits):
    types = {name: each.type for name, each in PICTURES.items() if each.kind != "storage" or Trait.STORAGE in traits}
    # OpenGL has few image units, so the storage images come first.
    for binding, (name, type) in enumerate([*reversed(types.items()), (SAMPLER, "sampler_state")], 2):
        yield statement(f"external {{ [binding({binding})] {name}: {type} }}")


def _stages(programs, traits):
    if Trait.DRAW in traits:
        return text(
            None, VERTEX_STAGE + FRAGMENT_STAGE, joined([statement(f"{each.prefix}Run();") for each in programs], "")
        )
    runs = [statement(f"{each.prefix}Run(); res.trace{each.prefix}[lane] = trace; trace = 1;") for each in programs]
    return text(None, WORKGROUP_STAGE if Trait.WORKGROUP in traits else SINGLE_STAGE, joined(runs, ""))
