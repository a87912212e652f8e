"""Random GLSL that mixes types, literals, macros, effects and conditionals, and has one meaning."""

_HEAD = """#version 450
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer Given { int gi; uint gu; };
layout(binding = 1) buffer Found { int ints[COUNT]; float floats[COUNT]; };
#define SEVEN 7
#define MINUS -3
#define ALL 0xFFFFFFFF
#define HALF 0.5
#define SUM (SEVEN + 2)
#define TWICE(x) ((x) + (x))
#define LESSER(x, y) ((x) < (y) ? (x) : (y))
#ifdef A
#define STEP 2
#define Number int
#else
#define STEP 3u
#define Number uint
#endif
const int Five = 5;
const uint Nine = 9;
const float Two = 2;
int state = 1;
int Next() { return state = state * 3 & 63; }
int Mix(int x, int y) { return x * 3 + y; }
uint Mix(uint x, uint y) { return x * 5 + y; }
float Mix(float x, float y) { return x * 2 + y; }
int Take(inout int x) { return x += 2; }
void main()
{
    int i = gi & 15, j = -5, items[4] = int[](1, 2, 3, 4);
    uint u = gu & 15;
    Number n = 4;
    float f = i * 0.25;
"""
_LEAVES = {
    "int": "i j 0 1 2 010 0x7FFFFFFF 0x80000000 65536 SEVEN MINUS ALL SUM Five state (-1) items[i&3]".split(),
    "uint": "u 1u 3u 0xFFFFFFFFu Nine".split(),
    "float": "f 0.5 2. 1e1 HALF Two".split(),
}
_EFFECTS = "i++ --j (j+=2) (i=j&7) Next() Take(j) items[j&3]++ (i++,j)".split()
#: In `{a}` a letter asks for a part: `a` an int, `u` an int or a uint, `U` a uint, `s` a small number of any type.
_FORMS = {
    "int": """({a} + {a}); {a} * {a}; ({a} - {a}); -({a}); ~({a}); (({a}) / (({a}) & 7 | 1)); (({a}) << (({u}) & 31));
        (({a}) >> (({u}) & 31)); (({a}) & {a}); int({u}); int({s}); ({b} ? {a} : {a}); min({a}, {a}); Mix({a}, {a});
        TWICE({a}); LESSER({a}, {a}); int({b}); ivec2({s}, {u}).y; ((({a}) & 255) % 7)""",
    "uint": """({U} + {u}); ({u} * {U}); ({u} - {U}); (({u}) / ({U} | 1)); (({u}) % ({U} | 1)); uint({u}); -({U});
        (({U}) >> (({u}) & 31)); ({b} ? {u} : {U}); max({u}, {U}); Mix({U}, {u}); (({u}) | {U}); (n + STEP + 0u);
        TWICE({U})""",
    "float": """({F} + {s}); ({s} * {F}); ({s} / Two); ({s} - {F}); float({s}); ({b} ? {s} : {F}); max({s}, {F});
        Mix({F}, {s}); vec2({s}, {s}).x; clamp({s}, -2.0, SEVEN); -({F}); LESSER({s}, {F})""",
    "bool": """({u} < {u}); ({s} >= {s}); ({u} == {u}); ({b} && {b}); ({b} || {b}); ({b} ^^ {b}); !{b}; (i > 7);
        bool({u})""",
}
_ASSIGNMENTS = ["j += {a};", "u ^= {u};", "u -= {u};", "n += {a};", "items[({a}) & 3] *= {a};"]
_COMPOUNDS = [
    "if ({b}) {S} else {S}",
    "if ({b}) {S}",
    "for (int k = ({a}) & 1; k <= ({u} & 3); k++) {{ if ({b}) continue; {S} j += k; }}",
    "for (int k = 3; k >= (i & 1); k--) {{ {S} j ^= k; }}",
    "int k = 0; do {{ if ({b}) continue; {S} }} while (++k < 2);",
    "switch (({a}) & 3) {{ case 0: {S} case 1: {S} break; default: {S} }}",
    "int i = j + 1; {S} j = i;",
]
_CONDITIONS = ["#ifdef A", "#ifndef B", "#if defined(A) && !defined(B)", "#if SEVEN > 2"]


class _Writer:
    def __init__(self, rng, depth):
        self._rng = rng
        self._depth = depth

    def _inner(self):
        return _Writer(self._rng, self._depth - self._rng.choice([1, 1, 2]))

    def _filled(self, form):
        head, *parts = form.replace("{{", "\0").replace("}}", "\1").split("{")
        return (
            (head + "".join(self._inner().part(each[0]) + each[2:] for each in parts))
            .replace("\0", "{")
            .replace("\1", "}")
        )

    def part(self, letter):
        rng = self._rng
        if letter == "S":
            return self.statement()
        if letter == "s":
            return rng.choice(
                [self.value("float"), f"(({self.part('u')}) & 15)", "3", "SEVEN", "MINUS", "SUM", "7 / 2", "Nine"]
            )
        return self.value(
            rng.choice(["int", "uint"])
            if letter == "u"
            else {"a": "int", "U": "uint", "F": "float", "b": "bool"}[letter]
        )

    def value(self, type):
        rng = self._rng
        if self._depth <= 0:
            return (
                "(j < 2)"
                if type == "bool"
                else rng.choice(_LEAVES[type] + _EFFECTS * (type == "int" and rng.random() < 0.3))
            )
        return self._filled(rng.choice(_FORMS[type].split(";")).strip())

    def statement(self):
        text = self._filled(self._rng.choice(_ASSIGNMENTS + _COMPOUNDS * (self._depth > 0)))
        if self._rng.random() < 0.2:
            return f"\n{self._rng.choice(_CONDITIONS)}\nif ({self._inner().value('bool')})\n#endif\n{{ {text} }}"
        return f"{{ {text} }}"


def random_program(rng, count=24):
    lines = []
    for index in range(count):
        writer = _Writer(rng, 3)
        lines += [
            _Writer(rng, 2).statement(),
            f"ints[{index}] = int({writer.part('u')});",
            f"floats[{index}] = {writer.part('s')};",
        ]
    return _HEAD.replace("COUNT", str(count)) + "\n".join(lines) + "\n}\n"
