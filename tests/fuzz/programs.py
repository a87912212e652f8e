"""The declarations and statements of a random program.

A program reads its own part of the input and writes its own part of the output. It also folds the order of its effects
and the values of its variables into `trace`, so that little of what it does goes unseen.
"""

import itertools
import random
from contextlib import contextmanager

from .expressions import ANY, UNIFORM, Function, Variable
from .fragments import (
    BOOL,
    F16,
    F32,
    FLOATS,
    I32,
    KIND,
    MEMBERS,
    SCALARS,
    U32,
    Fragment,
    Type,
    array,
    joined,
    matrix,
    statement,
    text,
    vector,
)
from .sampling import Sampling
from .traits import Trait

#: Longer than the back ends treat as a value or copy without a loop.
LONG_ARRAY = 34
FUNCTION_VALUES, MAIN_VALUES = 15, 45
HINTS = ["[unroll] ", "[unroll(hint)] ", "[unroll(never)] "]
#: The specialisation constants, in the order of their ids.
CONSTANTS = {"Offset": I32, "Stride": U32, "Gain": F32, "IsOn": BOOL}


class Program(Sampling):
    """A program for one invocation."""

    def __init__(self, seed, prefix, traits):
        super().__init__(random.Random(seed), prefix, traits)
        self.declarations = []
        self._numbers = itertools.count()
        self._digests = {}
        self._result, self.jumps, self.can_return = None, [], True
        self._choose_types()
        self.inputs = self._struct("In", [I32, *self._some_types(2, 3)])
        self.outputs = self._struct("Out", self._some_types(2, 3))
        self.variables = [
            Variable(f"args.{prefix}", self.inputs, is_writable=False, is_in_buffer=True, varies=UNIFORM),
            self.output_variable(),
        ]
        if Trait.CONSTANTS in traits:
            self.variables += [Variable(*each, is_writable=False, varies=UNIFORM) for each in CONSTANTS.items()]
        self.functions_and_main(self._globals())

    def output_variable(self):
        return Variable(f"res.{self.prefix}", self.outputs, is_in_buffer=True)

    def fields(self):
        """Its part of the output buffer."""
        return [f"{self.prefix}: {self.outputs}"]

    def functions_and_main(self, setup):
        for _ in range(self.rng.randint(1, 3)):
            self.function()
        self.main(setup)

    def name(self, stem):
        return f"{stem}{next(self._numbers)}"

    def declare(self, template, *arguments):
        self.declarations.append(statement(template, *arguments))

    # Declarations

    def _some_types(self, least, most):
        return [self.any_type() for _ in range(self.rng.randint(least, most))]

    def _choose_types(self):
        self.palette = [I32, I32, U32, self.pick(F32, BOOL, KIND)]
        self.palette += [vector(self.pick(*SCALARS, F32), self.rng.randint(2, 4)) for _ in range(2)]
        if F16 in self.floats:
            self.palette += [F16, vector(F16, self.rng.randint(2, 4))]
        for pair in zip(self.integers[2::2], self.integers[3::2]):
            self.palette += [self.pick(*pair), self.pick(*pair), vector(self.pick(*pair), self.rng.randint(2, 4))]
        if self.chance(0.35):
            self.palette.append(matrix(self.rng.randint(2, 4), self.rng.randint(2, 4), self.pick(*self.floats)))
        for _ in range(self.rng.randint(1, 3)):
            element = self.any_type()
            is_struct = self.chance(0.5) or (element.kind == "array" and Trait.DEEP_TYPES not in self.traits)
            made = self._struct("S", self._some_types(1, 3)) if is_struct else array(element, self.pick(1, 2, 3))
            # The input buffer puts two more structs round it.
            is_too_deep = struct_depth(made) > 2 and Trait.DEEP_TYPES not in self.traits
            self.palette += [made] * (scalars(made) <= 20 and not is_too_deep)
        if self.chance(0.02):
            self.palette.append(array(self.pick(I32, BOOL), LONG_ARRAY))

    def _struct(self, stem, types):
        struct = Type(self.name(self.prefix + stem), "struct", tuple(types))
        fields = [
            f"f{index}: {type}" + (f" = {self.constant(type)}" if stem == "S" and self.chance(0.3) else "")
            for index, type in enumerate(types)
        ]
        self.declare(f"struct {struct} {{ {', '.join(fields)} }}")
        return struct

    def _globals(self):
        """Declares some, and gives the statements that start the `shared` ones."""
        setup = []
        for keyword in self.rng.sample(["let", "let", "const", *["shared"] * self.is_alone], 2):
            name, type = self.name(self.prefix + "g"), self.any_type()
            if keyword == "shared":
                self.declare(f"shared {name}: {type};")
                setup.append(statement(f"{name} = $;", self.constant(type)))
            else:
                self.declare(f"{keyword} {name}: {type} = $;", self.constant(type))
            varies = UNIFORM if keyword == "const" else ANY
            self.variables.append(Variable(name, type, keyword != "const", keyword == "shared", varies))
        return setup

    def function(self):
        parameters = [(self.pick("in", "in", "inout", "inout", "out"), type) for type in self._some_types(0, 3)]
        mode, owner = parameters[0] if parameters else (None, I32)
        is_method = owner.kind == "struct" and mode != "out"
        self._result = self.any_type() if self.chance(0.8) else None
        function = Function(self.name(self.prefix + "F"), parameters, self._result, is_method, self.varies)
        spelled, self.calls_left, self.values_left = [], 1, FUNCTION_VALUES
        with self.scope():
            for index, (mode, type) in enumerate(parameters):
                name = "self" if is_method and not index else self.name("p")
                spelled.append(f"{mode} {name}".removeprefix("in ") + ("" if name == "self" else f": {type}"))
                self.variables.append(Variable(name, type, name != "self" or mode != "in", varies=self.varies))
            body = self.block(2, self.rng.randint(1, 3), self._leave if self._result else None)
        head = f"fn {function.name}({', '.join(spelled)})" + (f" -> {self._result}" if self._result else "")
        self.declare(f"impl {owner}\n{{\n{head}\n$}}" if is_method else f"{head}\n$", body)
        self.functions.append(function)

    def main(self, setup):
        self._result, self.calls_left, self.values_left = None, 3, MAIN_VALUES
        kept = [each for each in self.variables if each.is_writable and not each.name.startswith("res.")]
        body = self.block(3, self.rng.randint(4, 6), self.last_statement, self.first_statements)
        self.declare(f"fn {self.prefix}Main()\n$", body)
        steps = [*setup, statement(f"{self.prefix}Main();"), *map(self.observe, kept)]
        self.declare(f"fn {self.prefix}Run()\n{{\n$}}", joined(steps, ""))

    def _digest(self, type):
        """The name of a function that notes every part of a value."""
        if type not in self._digests:
            if type.kind in ("scalar", "enum"):
                body = f"Note(u32({'i32(x)' if type in FLOATS else 'x'}));"
                body += " Note(u32(x >> 32));" * (type in self.integers and type.bits == 64)
            elif type.kind == "array":
                body = f"for each in x {self._digest(type.parts[0])}(each);"
            else:
                steps = [f".f{index}" if type.kind == "struct" else f"[{index}]" for index in range(type.size)]
                body = " ".join(f"{self._digest(part)}(x{step});" for part, step in zip(type.parts, steps))
            self._digests[type] = self.name(self.prefix + "See")
            self.declare(f"fn {self._digests[type]}(x: {type}) {{ {body} }}")
        return self._digests[type]

    def observe(self, variable):
        return statement(f"{self._digest(variable.type)}({variable.name});")

    # Statements

    @contextmanager
    def scope(self, *jumps):
        outer = self.variables, self.jumps
        self.variables, self.jumps = list(self.variables), [*self.jumps, *jumps]
        yield
        self.variables, self.jumps = outer

    def block(self, depth, count=None, last=None, first=list):
        with self.scope():
            outer = self.variables[:]
            statements = first() + [
                self.any_statement(depth)
                for index in range(count or self.rng.randint(1, 2))
                if not index or self.values_left > 0
            ]
            statements += [self.observe(each) for each in self.variables if each not in outer and self.chance(0.8)]
            statements += [last()] if last else []
        return text(None, "{\n$}\n", joined(statements, ""))

    def _arm(self, depth):
        return self.block(depth, last=self._jump if self.chance(0.3) else None)

    def _leave(self):
        return statement("return $;", self.value(self._result, 2)) if self._result else statement("return;")

    def _jump(self):
        if self.jumps and self.chance(0.85):
            return statement(self.pick(*self.jumps) + ";")
        # Each return from the main function hides the rest of it.
        return self._leave() if self.can_return and (self._result or self.chance(0.4)) else statement("Note(0);")

    def any_statement(self, depth):
        simple = [self.let] * 3 + [self._assign] * 2 + [self._update] * 3 + [self._call] * 2 + [self._scatter]
        simple += [lambda: statement("if ($)\n{\n$}", self.value(BOOL, 2), self._jump())] * 2 * bool(self.jumps)
        if self.values_left > 0 and self.chance(0.17 * depth):
            nested = [self._branch, self._branch, self._switch, self._count, self._count, self._while, self._each]
            return self.rng.choice(nested)(depth - 1)
        return self.rng.choice(simple + self.more_statements())() or self.let()

    def more_statements(self):
        """The methods that make the simple statements which only some programs have."""
        if Trait.IMAGES not in self.traits or self.varies != ANY:
            return []
        return [self._look] * 3 + [self.image_store] * 2 * (Trait.STORAGE in self.traits)

    def _look(self):
        """Few programs have enough floats to come to a sample by chance."""
        type = vector(F32, self.rng.randint(1, 3))
        return statement(f"{self._digest(type)}($);", self.texel(type, 1))

    def last_statement(self):
        return self.any_statement(0)

    def first_statements(self):
        vectors = [each for each in self.palette if each.kind == "vector"]
        return [self.let(type) for type in (I32, self.pick(*vectors), self.any_type())]

    def let(self, type=None):
        type = type or self.any_type()
        # Now and then a name hides an earlier one.
        hidden = [each.name for each in self.variables if each.name[0] == "v"]
        name = self.pick(*hidden) if hidden and self.chance(0.1) else self.name("v")
        made = statement(f"let {name} = $;", self.value(type, 2))
        self.variables = [each for each in self.variables if each.name != name]
        self.variables.append(Variable(name, type, varies=self.varies))
        return made if self.chance(0.9) else statement(f"let {name}: {type};")

    def _target_type(self):
        type = self.pick(*self.pick(*[each.type for each in self.usable("write")] or [I32]).closure())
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
        operator = self.pick(*("+-*%" if type.scalar in FLOATS else "+ + - * / % & | ^ << >>".split()))
        return statement(f"$ {operator}= $;", place, self.operand(operator, type, 2))

    def _call(self):
        if self.callable() and (call := self.call_of(self.pick(*self.callable()), 1)):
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
        type = self.pick(*self.integers, KIND)
        labels = self.rng.sample(MEMBERS if type == KIND else [-2, -1, 0, 1] if type.is_signed else [0, 1, 2, 3], 3)
        # Never constant: Slang, the judge of HLSL, breaks on a constant selector if a case has an early `break`.
        live = f"{type}(args.{self.prefix}.f0{' & 4' * (type == KIND)})"
        way = f"{live} == Kind.B ? {live} : $" if type == KIND else f"($ ^ {live}) % 4{' - 2' * type.is_signed}"
        selector = self.formula(None, 2, way, type)
        groups = self.pick([labels[:1]], [labels[:2]], [labels[:1], labels[1:]], [labels[:1], labels[1:2]])
        heads = [f"case {', '.join(map(str, group))}:" for group in groups]
        if type != KIND or sum(map(len, groups)) < len(MEMBERS):
            heads.insert(self.rng.randint(0, len(heads)), "default:")
        with self.scope("break"):
            cases = [statement(f"{head}\n$", self._arm(depth)) for head in heads]
        return statement("switch ($)\n{\n$}", selector, joined(cases, ""))

    def _loop_body(self, depth, *variables):
        with self.scope("break", "continue", "continue"):
            self.variables += [each._replace(varies=self.varies) for each in variables]
            return self.block(depth, self.rng.randint(1, 3), self._jump if self.chance(0.1) else None)

    def _hint(self):
        return text("hint", self.pick(*HINTS) if Trait.HINTS in self.traits and self.chance(0.6) else "")

    def _count(self, depth):
        name, type = self.name("k"), self.pick(*self.integers)
        ranges = [(f"{type}(0) -> 3",), ("0 -> $ % 4", type), ("$ % 3 -> 5 : $ % 2 + 1", type, type)]
        ranges += [("$ % 4 -> -1 : -1", type)] * type.is_signed
        head = self.formula(None, 1, *self.rng.choice(ranges))
        body = self._loop_body(depth, Variable(name, type, False))
        return statement(f"$for {name} in $\n$", self._hint(), head, body)

    def _while(self, depth):
        name = self.name("n")
        test = f"Bump(inout {name}) < 4"
        condition = self.formula(None, 2, *self.pick((test,), (f"$ && {test}", BOOL), (f"{test} && $", BOOL)))
        body = self._loop_body(depth, Variable(name, I32, False))
        if self.chance(0.3):
            return statement(
                f"let {name} = 0;\n$while (true)\n{{\nif (!($)) break;\n$}}", self._hint(), condition, body
            )
        return statement(f"let {name} = 0;\n$while ($)\n$", self._hint(), condition, body)

    def _each(self, depth):
        name = self.name("e")
        type = self.pick(*[each for each in self.palette if each.kind == "array" and each.size < 4], array(I32, 2))
        return statement(
            f"$for {name} in $\n$",
            self._hint(),
            self.value(type, 1),
            self._loop_body(depth, Variable(name, type.parts[0])),
        )


def struct_depth(type):
    return (type.kind == "struct") + max(map(struct_depth, type.parts), default=0)


def scalars(type):
    return sum(map(scalars, type.parts)) or 1
