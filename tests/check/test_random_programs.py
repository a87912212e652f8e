"""Whatever is thrown together from the parts of the language gets a diagnostic, or else valid SPIR-V."""

import random

import pytest

import shaderlang
from shaderlang.ir.operations import FUNCTIONS
from tests.judges import spirv

PRELUDE = """\
enum E { A, B }
struct S { a: f32, v: vec3 = vec3(1), e: E }
struct P[T] { x: T, y: T }
interface I { fn Get(self) -> f32; }
impl I for S { fn Get(self) -> f32 { return self.a; } }
struct Data { f: f32, i: i32, u: u32, b: bool, d: f64, h: f16, v: vec3, n: ivec2, w: uvec4, q: bvec2, m: mat3,
    r: mat2x3, s: S, e: E, a: array[f32, 2], count: atomic[u32], rest: dyn_array[vec2] }
external { z: storage[Data], image: sampler2D, table: array[sampler2D, 2], target: texture2D[f32, readwrite, rgba8] }
[constant_id(0)] option O: u32 = 2;
const K = array(1, 2);
fn Same[T](x: T) -> T { return x; }
fn Set[T](out x: T) { }
fn Size[T, const N: u32](x: array[T, N]) -> u32 { return N; }
fn Bound[T: I](x: T) -> f32 { return x.Get(); }
fn Nothing() { }
fn Keep[T](x: T) { debug_print("{}", 1); }
"""
PLACES = [f"z.{field}" for field in "f f i i u u b b d h v v n w q m r s e a count rest".split()]
ATOMS = [*PLACES, *"0 1 2 -1 33 70000 4294967295 1u 0.5 2.0 1e30 true false E.B K O image table target z".split()]
TYPES = "f32 i32 u32 bool f64 f16 vec2 vec3 vec4 ivec2 uvec4 bvec2 mat2 mat3 mat2x3 E S P array I".split()
OPERATORS = "+ - * / % << >> & | ^ < >= == != && ||".split()
MEMBERS = "x y xy zyx xxx a e v Size() Get() Load() Max".split()


def expression(generator, depth):
    pick = generator.choice
    if depth == 0 or generator.random() < 0.2:
        return pick(ATOMS) if generator.random() < 0.97 else pick([*TYPES, "Nothing()", "Same"])

    def part():
        return expression(generator, depth - 1)

    def parts(count=None):
        first = part()
        return ", ".join(pick([first, part()]) for _ in range(count or pick([1, 1, 2, 2, 3, 4])))

    name = pick(sorted(FUNCTIONS))
    return pick(
        [
            lambda: f"({part()} {pick(OPERATORS)} {part()})",
            lambda: f"({pick('-+!~')}({part()}))",
            lambda: f"({pick(['z.b', 'true', part()])} ? {parts(2).replace(', ', ' : ', 1)})",
            lambda: f"({part()}).{pick(MEMBERS)}",
            lambda: f"({part()})[{pick(['0', 'z.i', part()])}]",
            lambda: f"{pick(TYPES)}({parts()})",
            lambda: f"{name}({parts(FUNCTIONS[name].prototype.text.count(':'))})",
            lambda: f"{pick(['Same', 'Size', 'Bound', f'bitcast[{pick(TYPES)}]', f'Same[{pick(TYPES)}]'])}({part()})",
            lambda: f"{pick(['image', 'table[z.i]', 'target'])}.{pick(['Sample', 'Fetch', 'Read', 'Size'])}({parts()})",
        ]
    )()


def statement(generator):
    value, pick = expression(generator, generator.choice([1, 2, 2, 3])), generator.choice
    return pick(
        [
            f"Keep({value});",
            f"Keep({value});",
            f"{{ let x: {pick(TYPES)} = {value}; Keep(x); }}",
            f"{pick(PLACES)} {pick(['', '', '+', '*', '<<', '&&'])}= {value};",
            f"Set(out {value});",
            f"{{ const C = {value}; Keep(C); }}",
            f"for x in {value} {pick(['', '-> z.u', '-> 4 : -1'])} {{ Keep(x); }}",
            f"switch ({value}) {{ case {pick(ATOMS)}: {{ Keep(1); }} default: {{ }} }}",
        ]
    )


def compiled(statements):
    return shaderlang.compile_source(
        PRELUDE + "[entry(frag)] fn Main() {\n" + "\n".join(statements) + "\n}", debug=True
    )


def check_some(seed):
    """Gives how many statements were right."""
    generator = random.Random(seed)
    statements = [statement(generator) for _ in range(300)]
    first = PRELUDE.count("\n") + 2
    while True:
        try:
            spirv.validate(compiled(statements).code)
            return len(statements)
        except shaderlang.CompileError as error:
            errors = [each for each in error.diagnostics if each.severity == "error"]
            places = [span for each in errors for span in (each.span, *(span for span, _ in each.related))]
            wrong = {span.source.position(span.start)[0] - first for span in places} & set(range(len(statements)))
            assert wrong, str(error)
            statements = [text for index, text in enumerate(statements) if index not in wrong]


@pytest.mark.parametrize("seed", range(12))
def test_is_refused_or_valid(seed):
    assert check_some(seed) >= 10
