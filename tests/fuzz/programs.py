"""Random programs, and the shader that runs a batch of them.

A program reads its own part of the input and writes its own part of the output. It also folds the order of its effects
and the values of its variables into `trace`, so that little of what it does goes unseen.
"""

import itertools
import random
from contextlib import contextmanager

import attrs

from .expressions import Expressions, Function, Variable
from .fragments import (
    BOOL,
    F32,
    I32,
    KIND,
    MEMBERS,
    SCALARS,
    U32,
    Fragment,
    Type,
    array,
    indented,
    joined,
    matrix,
    statement,
    text,
    vector,
)

PRELUDE = """\
option Flag: bool = false;
option Count: u32 = 2;
option Model: Rule = Twice;
enum Kind { A, B = 4, C }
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
#: Longer than the back ends treat as a value or copy without a loop.
LONG_ARRAY = 34


class Program(Expressions):
    def __init__(self, seed, prefix):
        super().__init__(random.Random(seed), prefix)
        self.declarations = []
        self._numbers = itertools.count()
        self._digests = {}
        self._result, self._jumps = None, []
        self._choose_types()
        self.inputs = self._struct("In", [I32, *self._some_types(2, 3)])
        self.outputs = self._struct("Out", self._some_types(2, 3))
        self.variables = [
            Variable(f"args.{prefix}", self.inputs, is_writable=False, is_in_buffer=True),
            Variable(f"res.{prefix}", self.outputs, is_in_buffer=True),
        ]
        setup = self._globals()
        for _ in range(self.rng.randint(1, 3)):
            self._function()
        self._main(setup)

    def _name(self, stem):
        return f"{stem}{next(self._numbers)}"

    def _declare(self, template, *arguments):
        self.declarations.append(statement(template, *arguments))

    # Declarations

    def _some_types(self, least, most):
        return [self.any_type() for _ in range(self.rng.randint(least, most))]

    def _choose_types(self):
        self.palette = [I32, I32, U32, self.pick(F32, BOOL, KIND)]
        self.palette += [vector(self.pick(*SCALARS, F32), self.rng.randint(2, 4)) for _ in range(2)]
        if self.chance(0.35):
            self.palette.append(matrix(self.rng.randint(2, 4), self.rng.randint(2, 4)))
        for _ in range(self.rng.randint(1, 3)):
            is_struct = self.chance(0.5)
            made = (
                self._struct("S", self._some_types(1, 3)) if is_struct else array(self.any_type(), self.pick(1, 2, 3))
            )
            self.palette += [made] * (_scalars(made) <= 20)
        if self.chance(0.02):
            self.palette.append(array(self.pick(I32, BOOL), LONG_ARRAY))

    def _struct(self, stem, types):
        struct = Type(self._name(self.prefix + stem), "struct", tuple(types))
        fields = [
            f"f{index}: {type}" + (f" = {self.constant(type)}" if stem == "S" and self.chance(0.3) else "")
            for index, type in enumerate(types)
        ]
        self._declare(f"struct {struct} {{ {', '.join(fields)} }}")
        return struct

    def _globals(self):
        """Declares some, and gives the statements that start the `shared` ones."""
        setup = []
        for keyword in self.rng.sample(["let", "let", "const", "shared"], 2):
            name, type = self._name(self.prefix + "g"), self.any_type()
            if keyword == "shared":
                self._declare(f"shared {name}: {type};")
                setup.append(statement(f"{name} = $;", self.constant(type)))
            else:
                self._declare(f"{keyword} {name}: {type} = $;", self.constant(type))
            self.variables.append(Variable(name, type, keyword != "const", keyword == "shared"))
        return setup

    def _function(self):
        parameters = [(self.pick("in", "in", "inout", "inout", "out"), type) for type in self._some_types(0, 3)]
        mode, owner = parameters[0] if parameters else (None, I32)
        is_method = owner.kind == "struct" and mode != "out"
        self._result = self.any_type() if self.chance(0.8) else None
        function = Function(self._name(self.prefix + "F"), parameters, self._result, is_method)
        spelled, self.calls_left = [], 1
        with self._scope():
            for index, (mode, type) in enumerate(parameters):
                name = "self" if is_method and not index else self._name("p")
                spelled.append(f"{mode} {name}".removeprefix("in ") + ("" if name == "self" else f": {type}"))
                self.variables.append(Variable(name, type, name != "self" or mode != "in"))
            body = self.block(2, self.rng.randint(1, 3), self._leave if self._result else None)
        head = f"fn {function.name}({', '.join(spelled)})" + (f" -> {self._result}" if self._result else "")
        self._declare(f"impl {owner}\n{{\n{head}\n$}}" if is_method else f"{head}\n$", body)
        self.functions.append(function)

    def _main(self, setup):
        self._result, self.calls_left = None, 3
        kept = [each for each in self.variables[2:] if each.is_writable]
        self._declare(f"fn {self.prefix}Main()\n$", self.block(3, self.rng.randint(4, 6), first=self._locals))
        steps = [*setup, statement(f"{self.prefix}Main();"), *map(self._observe, kept)]
        self._declare(f"fn {self.prefix}Run()\n{{\n$}}", joined(steps, ""))

    def _digest(self, type):
        """The name of a function that notes every part of a value."""
        if type not in self._digests:
            if type.kind in ("scalar", "enum"):
                body = f"Note(u32({'i32(x)' if type == F32 else 'x'}));"
            elif type.kind == "array":
                body = f"for each in x {self._digest(type.parts[0])}(each);"
            else:
                steps = [f".f{index}" if type.kind == "struct" else f"[{index}]" for index in range(type.size)]
                body = " ".join(f"{self._digest(part)}(x{step});" for part, step in zip(type.parts, steps))
            self._digests[type] = self._name(self.prefix + "See")
            self._declare(f"fn {self._digests[type]}(x: {type}) {{ {body} }}")
        return self._digests[type]

    def _observe(self, variable):
        return statement(f"{self._digest(variable.type)}({variable.name});")

    # Statements

    @contextmanager
    def _scope(self, *jumps):
        outer = self.variables, self._jumps
        self.variables, self._jumps = list(self.variables), [*self._jumps, *jumps]
        yield
        self.variables, self._jumps = outer

    def block(self, depth, count=None, last=None, first=list):
        with self._scope():
            outer = self.variables[:]
            statements = first() + [self._statement(depth) for _ in range(count or self.rng.randint(1, 2))]
            statements += [self._observe(each) for each in self.variables if each not in outer and self.chance(0.8)]
            statements += [last()] if last else []
        return text(None, "{\n$}\n", joined(statements, ""))

    def _arm(self, depth):
        return self.block(depth, last=self._jump if self.chance(0.3) else None)

    def _leave(self):
        return statement("return $;", self.value(self._result, 2)) if self._result else statement("return;")

    def _jump(self):
        if self._jumps and self.chance(0.85):
            return statement(self.pick(*self._jumps) + ";")
        # Each return from the main function hides the rest of it.
        return self._leave() if self._result or self.chance(0.4) else statement("Note(0);")

    def _statement(self, depth):
        simple = [self._let] * 3 + [self._assign] * 2 + [self._update] * 3 + [self._call] * 2 + [self._scatter]
        simple += [lambda: statement("if ($)\n{\n$}", self.value(BOOL, 2), self._jump())] * 2 * bool(self._jumps)
        if depth and self.chance(0.15 * depth):
            nested = [self._branch, self._branch, self._switch, self._count, self._count, self._while, self._each]
            return self.rng.choice(nested)(depth - 1)
        return self.rng.choice(simple)() or self._let()

    def _locals(self):
        vectors = [each for each in self.palette if each.kind == "vector"]
        return [self._let(type) for type in (I32, self.pick(*vectors), self.any_type())]

    def _let(self, type=None):
        type = type or self.any_type()
        # Now and then a name hides an earlier one.
        hidden = [each.name for each in self.variables if each.name[0] == "v"]
        name = self.pick(*hidden) if hidden and self.chance(0.1) else self._name("v")
        made = statement(f"let {name} = $;", self.value(type, 2))
        self.variables = [each for each in self.variables if each.name != name]
        self.variables.append(Variable(name, type))
        return made if self.chance(0.9) else statement(f"let {name}: {type};")

    def _target_type(self):
        type = self.pick(*self.pick(*[each for each in self.variables if each.is_writable]).type.closure())
        return vector(type.scalar, self.rng.randint(1, type.size)) if type.scalar else type

    def _assign(self):
        type = self._target_type()
        if type == self.outputs or not (place := self.place(type, 2, "write")):
            return None
        return statement("$ = $;", place, self.value(type, 2))

    def _scatter(self):
        type = self.pick(*[each for each in self.palette if each.kind == "vector"])
        if not (place := self.place(type, 2, "write")):
            return None
        letters = "".join(self.rng.sample("xyzw"[: type.size], self.rng.randint(2, type.size)))
        return statement(f"$.{letters} = $;", place, self.value(vector(type.scalar, len(letters)), 1))

    def _update(self):
        type = self._target_type()
        if not (place := self.place(type, 2, "write")):
            return None
        if type == BOOL or type.kind == "matrix":
            operator = self.pick("&&", "||") if type == BOOL else self.pick("+", "-")
            return statement(f"$ {operator}= $;", place, self.value(type, 2))
        if type.scalar in (None, BOOL):
            return None
        operator = self.pick(*("+-*%" if type.scalar == F32 else "+ + - * / % & | ^ << >>".split()))
        return statement(f"$ {operator}= $;", place, self.operand(operator, type, 2))

    def _call(self):
        if self.functions and (call := self.call_of(self.rng.choice(self.functions), 1)):
            # A statement starts with a name, which the receiver of a method may not.
            is_statement = str(call)[0] != "(" and not str(call).startswith("const_select")
            return statement("$;", Fragment(None, call.pieces)) if is_statement else None
        type = self.any_type()
        places = [self.place(type, 2, "pass") for _ in range(2)]
        return None if None in places else statement("Swap(inout $, inout $);", *places)

    def _branch(self, depth):
        if self.chance(0.1):
            return statement(
                "const if ($)\n$else\n$", self.pick("Flag", "Count > 2"), self._arm(depth), self._arm(depth)
            )
        arms = [text(None, "if ($)\n$", self.value(BOOL, 2), self._arm(depth)) for _ in range(self.pick(1, 1, 2, 3))]
        return statement("$", joined(arms + ([self._arm(depth)] if self.chance(0.5) else []), "else "))

    def _switch(self, depth):
        type = self.pick(I32, U32, KIND)
        labels = self.rng.sample({I32: [-2, -1, 0, 1], U32: [0, 1, 2, 3], KIND: MEMBERS}[type], 3)
        # Never constant: Slang, the judge of HLSL, breaks on a constant selector if a case has an early `break`.
        live = f"{type}(args.{self.prefix}.f0{' & 4' * (type == KIND)})"
        ways = {I32: f"($ ^ {live}) % 4 - 2", U32: f"($ ^ {live}) % 4", KIND: f"{live} == Kind.B ? {live} : $"}
        selector = self.formula(None, 2, ways[type], type)
        groups = self.pick([labels[:1]], [labels[:2]], [labels[:1], labels[1:]], [labels[:1], labels[1:2]])
        heads = [f"case {', '.join(map(str, group))}:" for group in groups]
        if type != KIND or sum(map(len, groups)) < len(MEMBERS):
            heads.insert(self.rng.randint(0, len(heads)), "default:")
        with self._scope("break"):
            cases = [statement(f"{head}\n$", self._arm(depth)) for head in heads]
        return statement("switch ($)\n{\n$}", selector, joined(cases, ""))

    def _loop_body(self, depth, *variables):
        with self._scope("break", "continue", "continue"):
            self.variables += variables
            return self.block(depth, self.rng.randint(1, 3), self._jump if self.chance(0.1) else None)

    def _count(self, depth):
        name, type = self._name("k"), self.pick(I32, U32)
        ranges = [(f"{type}(0) -> 3",), ("0 -> $ % 4", type), ("$ % 3 -> 5 : $ % 2 + 1", type, type)]
        ranges += [("$ % 4 -> -1 : -1", I32)] * (type == I32)
        head = self.formula(None, 1, *self.rng.choice(ranges))
        hint = self.pick("", "", "", "[unroll] ", "[unroll(never)] ")
        return statement(f"{hint}for {name} in $\n$", head, self._loop_body(depth, Variable(name, type, False)))

    def _while(self, depth):
        name = self._name("n")
        test = f"Bump(inout {name}) < 4"
        condition = self.formula(None, 2, *self.pick((test,), (f"$ && {test}", BOOL), (f"{test} && $", BOOL)))
        body = self._loop_body(depth, Variable(name, I32, False))
        if self.chance(0.3):
            return statement(f"let {name} = 0;\nwhile (true)\n{{\nif (!($)) break;\n$}}", condition, body)
        return statement(f"let {name} = 0;\nwhile ($)\n$", condition, body)

    def _each(self, depth):
        name = self._name("e")
        type = self.pick(*[each for each in self.palette if each.kind == "array" and each.size < 4], array(I32, 2))
        return statement(
            f"for {name} in $\n$", self.value(type, 1), self._loop_body(depth, Variable(name, type.parts[0]))
        )


def _scalars(type):
    return sum(map(_scalars, type.parts)) or 1


@attrs.define
class Batch:
    """One compute shader, which the seed decides."""

    seed: int
    source: Fragment
    options: dict[str, str]
    input_kind: str

    @property
    def text(self):
        return indented(str(self.source))


def batch(seed, indices):
    """A program depends on the seed and its index, and not on the others in the batch."""
    rng = random.Random(f"batch {seed}")
    options = {
        "Flag": rng.choice(["true", "false"]),
        "Count": rng.choice("13"),
        "Model": rng.choice(["Twice", "Square"]),
    }
    input_kind = rng.choice(["storage", "uniform"])
    any_layout = ["", "[layout(std140)] ", "[layout(std430)] ", "[layout(scalar)] "]
    layouts = [rng.choice(any_layout if kind == "storage" else any_layout[:2]) for kind in (input_kind, "storage")]
    programs = [Program(f"{seed} {index}", f"P{index}") for index in indices]

    inputs = [f"{each.prefix}: {each.inputs}" for each in programs]
    outputs = [f"{each.prefix}: {each.outputs}, trace{each.prefix}: u32" for each in programs]
    runs = [statement(f"{each.prefix}Run(); res.trace{each.prefix} = trace; trace = 1;") for each in programs]
    view = "uniform[Inputs]" if input_kind == "uniform" else "storage[Inputs, readonly]"
    pieces = [
        *map(statement, PRELUDE.splitlines()),
        *[declaration for each in programs for declaration in each.declarations],
        f"{layouts[0]}struct Inputs {{ {', '.join(inputs)} }}\n",
        f"{layouts[1]}struct Outputs {{ counter: atomic[u32], {', '.join(outputs)} }}\n",
        f"external {{ [binding(0)] args: {view}, [binding(1)] res: storage[Outputs] }}\n",
        text(None, "[entry(comp), workgroup(1)]\nfn main()\n{\n$}\n", joined(runs, "")),
    ]
    return Batch(seed, Fragment(None, pieces), options, input_kind)
