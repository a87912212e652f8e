"""Random expressions that have one right value.

No divisor is 0 or -1, and indices are reduced into range. Floats hold small whole numbers, on which every target is
exact; `oracle` refuses the rare program in which one outgrows that.
"""

from typing import NamedTuple

from .fragments import (
    BOOL,
    F16,
    F32,
    FLOATS,
    I32,
    INTEGERS,
    KIND,
    MEMBERS,
    NUMBERS,
    U32,
    Type,
    array,
    joined,
    matrix,
    simplest,
    text,
    vector,
)
from .traits import Trait

#: Between which invocations a value may differ: none, the columns of a quad, its rows, or any two.
UNIFORM, COLUMN, ROW, ANY = range(4)


def edges(scalar):
    """The constants that an integer type has in programs."""
    top = 2 ** (scalar.bits - 1)
    return (
        [0, 1, -1, 2, 3, -7, 13, -100, top - 1, -top]
        if scalar.is_signed
        else [0, 1, 2, 3, 7, 13, 100, top, 2 * top - 1]
    )


class Variable(NamedTuple):
    name: str
    type: Type
    is_writable: bool = True
    is_in_buffer: bool = False
    varies: int = ANY


class Function(NamedTuple):
    name: str
    #: The mode and the type of each.
    parameters: list[tuple[str, Type]]
    result: Type | None
    #: Whether the first parameter is `self`.
    is_method: bool = False
    varies: int = ANY


class Expressions:
    #: Whether no other invocation runs.
    is_alone = True

    def __init__(self, rng, prefix, traits):
        self.rng = rng
        self.traits = traits
        self.floats = FLOATS if Trait.F16 in traits else (F32,)
        self.integers = [each for each in INTEGERS if each.bits == 32 or Trait[f"INT{each.bits}"] in traits]
        #: How the code that is being made may vary. It reads what varies no more, and writes what varies just so.
        self.varies = ANY
        #: Starts every top-level name, so that programs can share a shader.
        self.prefix = prefix
        #: The few types that this program is about, so that its variables often meet.
        self.palette = []
        self.variables = []
        self.functions = []
        #: Drivers inline every call, so a function may only make so many.
        self.calls_left = 0
        #: A judge's time grows faster than a program does, so a function that has spent these grows no deeper.
        self.values_left = 0

    def chance(self, probability):
        return self.rng.random() < probability

    def pick(self, *choices):
        return self.rng.choice(choices)

    def any_type(self):
        return self.rng.choice(self.palette)

    def number(self, scalar):
        if scalar == BOOL:
            return self.pick("true", "false")
        return self.rng.randint(-4, 4) if scalar in FLOATS else self.rng.choice(edges(scalar))

    def constant(self, type):
        if type.kind == "scalar":
            return text(type, "$" if type == BOOL else f"{type}($)", self.number(type))
        if type == KIND:
            return text(type, self.pick(*MEMBERS))
        if type.kind == "vector":
            return text(type, f"{type}($)", joined(self.number(type.scalar) for _ in type.parts))
        if type.size > 4 or self.chance(0.3):
            return text(type, simplest(type))
        return text(type, f"{type}($)", joined(map(self.constant, type.parts)))

    # Places

    def index(self, length, depth):
        if depth <= 0 or self.chance(0.4):
            return self.rng.randrange(length)
        return text(None, f"$ % {length}", self.value(self.pick(*self.integers), depth - 1))

    def descend(self, base, type, wanted, depth):
        """A part of `base`, which has a type that holds the wanted one."""
        if type == wanted and (type.kind != "vector" or self.chance(0.7)):
            return base
        if type.kind == "vector":
            if wanted.size == 1 and self.chance(0.4):
                return text(None, "$[$]", base, self.index(type.size, depth))
            between = vector(type.scalar, self.rng.randint(wanted.size, type.size) if self.chance(0.2) else wanted.size)
            picked = text(None, "$.$", base, "".join(self.rng.sample("xyzw"[: type.size], between.size)))
            return self.descend(picked, between, wanted, depth)
        index = self.pick(*[index for index, part in enumerate(type.parts) if part.holds(wanted)])
        step = f".f{index}" if type.kind == "struct" else text(None, "[$]", self.index(type.size, depth))
        return self.descend(text(None, "$$", base, step), type.parts[index], wanted, depth)

    def usable(self, use):
        if use == "read":
            return [each for each in self.variables if each.varies in (UNIFORM, self.varies) or self.varies == ANY]
        return [each for each in self.variables if each.is_writable and each.varies == self.varies]

    def callable(self):
        return [each for each in self.functions if each.varies == self.varies]

    def place(self, type, depth, use="read"):
        """`use` is `read`, `write` or `pass`. Gives `None` if no variable fits."""
        fitting = [each for each in self.usable(use) if each.type.holds(type)]
        fitting = [each for each in fitting if not (each.is_in_buffer and use == "pass" and type.kind == "array")]
        if not fitting:
            return None
        # The latest variables come up most, which makes arguments alias and effects collide.
        variable = self.pick(*fitting, *fitting[-3:], *[each for each in fitting if not each.is_in_buffer] * 2)
        return self.descend(variable.name, variable.type, type, depth)

    # Values

    def value(self, type, depth):
        self.values_left -= 1
        if self.values_left < 0:
            depth = min(depth, 1)
        if depth > 0:
            ways = [self.load, self.call, self.call, self.choice, self.generic, self.construct, self.extract]
            by_scalar = {F32: self.float, F16: self.float, BOOL: self.truth} | dict.fromkeys(INTEGERS, self.integer)
            special = by_scalar.get(type.scalar)
            ways += [special] * 6 if special else [self.matrix] * 3 * (type.kind == "matrix")
            if made := self.rng.choice(ways + self.more_ways(type))(type, depth - 1):
                return made
        return (self.chance(0.85) and self.load(type, depth)) or self.constant(type)

    def more_ways(self, type):
        """A subclass's methods that make a value of a type, at a depth."""
        return []

    def formula(self, type, depth, template, *operands):
        """An operand that is a type stands for a random value of it."""
        values = [self.value(each, depth) if isinstance(each, Type) else each for each in operands]
        return text(type, template, *values)

    def load(self, type, depth):
        place = self.place(type, depth)
        return place and text(type, "$", place)

    def call(self, type, depth):
        fitting = [each for each in self.callable() if each.result and each.result.holds(type)]
        if not fitting or not (call := self.call_of(function := self.rng.choice(fitting), depth)):
            return self.effect(type, depth)
        return text(type, "$", self.descend(call, function.result, type, depth))

    def call_of(self, function, depth):
        if self.calls_left <= 0:
            return None
        self.calls_left -= 1
        arguments = [
            self.value(type, depth) if mode == "in" else self.place(type, depth, "pass")
            for mode, type in function.parameters
        ]
        if None in arguments:
            return None
        moded = [
            each if mode == "in" else text(None, f"{mode} $", each)
            for (mode, _), each in zip(function.parameters, arguments)
        ]
        if function.is_method:
            return text(function.result, f"$.{function.name}($)", arguments[0], joined(moded[1:]))
        return text(function.result, f"{function.name}($)", joined(moded))

    def effect(self, type, depth):
        place = self.place(type, depth, "pass")
        if place and self.chance(0.7):
            if type.scalar in NUMBERS and self.chance(0.6):
                return text(type, "Bump(inout $)", place)
            return self.formula(type, depth, "Exchange(inout $, $)", place, type)
        return self.formula(type, depth, f"Noted($, {self.rng.randrange(100)})", type)

    def choice(self, type, depth):
        if type.scalar and self.chance(0.3):
            return self.formula(type, depth, "select($, $, $)", self.pick(BOOL, vector(BOOL, type.size)), type, type)
        if self.chance(0.15):
            return self.formula(type, depth, "const_select(Flag, $, $)", type, type)
        return self.formula(type, depth, "($ ? $ : $)", BOOL, type, type)

    def generic(self, type, depth):
        if type.scalar in NUMBERS and self.chance(0.4):
            return self.formula(type, depth, "Sum($)", array(type, self.pick(1, 2, 3)))
        return self.formula(type, depth, f"Pair($, $).Swapped().{self.pick('first', 'second')}", type, type)

    def construct(self, type, depth):
        if type.kind == "struct" and self.chance(0.6):
            given = self.rng.sample(range(type.size), self.rng.randint(1, type.size))
            fields = [self.formula(None, depth, f"f{index}: $", type.parts[index]) for index in given]
            return text(type, f"{type}($)", joined(fields))
        parts = type.parts
        if type.kind == "vector" and self.chance(0.6):
            first = self.rng.randint(1, type.size - 1)
            parts = self.pick([type.scalar], [vector(type.scalar, first), vector(type.scalar, type.size - first)])
        if not 0 < len(parts) <= 4:
            return self.effect(type, depth)
        return self.formula(type, depth - (len(parts) > 2), f"{type}({', '.join('$' * len(parts))})", *parts)

    def extract(self, type, depth):
        wider = [each for each in self.palette if each != type and each.holds(type)]
        if type.kind == "vector" and self.chance(0.5):
            size = self.rng.randint(1, 4)
            letters = "".join(self.rng.choices("xyzw"[:size], k=type.size))
            return self.formula(type, depth, f"$.{letters}", vector(type.scalar, size))
        if not wider:
            return None
        whole = self.rng.choice(wider)
        return text(type, "$", self.descend(text(None, "($)", self.value(whole, depth)), whole, type, depth))

    def operand(self, operator, type, depth):
        """The right side of an arithmetic operator whose left side has that type."""
        scalar, right = type.scalar, self.pick(type, type, type.scalar)
        if operator in ("<<", ">>"):
            count = vector(self.pick(*self.integers), right.size)
            # With an input in it, the count is no constant, and so may be out of range.
            live = f"($ ^ {count.scalar}(args.{self.prefix}.f0))"
            return self.rng.randrange(scalar.bits) if self.chance(0.4) else self.formula(None, depth, live, count)
        if operator in "/%":
            if scalar in FLOATS or self.chance(0.4):
                return self.pick(*[4, -8] if scalar in FLOATS else [3, 4, -2, -5] if scalar.is_signed else [3, 8])
            return self.formula(
                None, depth, self.pick("(($ & 7) + 1)", "(-2 - ($ & 7))" if scalar.is_signed else "($ | 3)"), right
            )
        if self.chance(0.15) or (scalar in FLOATS and operator == "*"):
            return self.number(scalar)
        return self.value(right, depth)

    def integer(self, type, depth):
        if Trait.PRODUCTS in self.traits and self.chance(0.15):
            return self.product(type, depth)
        if len(self.integers) > 2 and self.chance(0.2):
            return self.resized(type, depth)
        if self.chance(0.6):
            operator = self.pick(*"+ - * / % & | ^ << >> + -".split())
            return self.formula(type, depth, f"($ {operator} $)", type, self.operand(operator, type, depth))
        other, size = vector(Type(f"{'u' if type.is_signed else 'i'}{type.bits}"), type.size), type.size
        # A float converts only to what holds it.
        limited = "clamp($, -128, 127)" if type.bits == 8 else "$"
        ways = [
            *[(template, type) for template in ("(-$)", "(~$)", "count_ones($)", "reverse_bits($)")],
            *[(f"{name}($, $)", type, self.pick(type, type.scalar)) for name in ("min", "max")],
            ("clamp($, 2, 90)", type),
            ("($ - $)", type.scalar, type),
            ("first_leading_bit($)", type),
            (f"extract_bits($, $ % {type.bits + 8}, 9)", type, U32),
            (f"insert_bits($, $, 5, $ % {type.bits + 8})", type, type, U32),
            (f"{type}($)", other),
            (f"bitcast[{type}]($)", other),
            (f"{type}($)", vector(BOOL, size)),
            (f"{type}({limited.replace('$', 'abs($)')})", vector(self.pick(*self.floats), size)),
        ]
        if type.is_signed:
            ways += [(f"{type}({limited})", vector(F32, size)), ("abs($ >> 1)", type), ("sign($)", type)]
        if size == 1:
            ways += [(f"{type}($)", KIND), (f"{type}(Count)",), (f"{type}(Model.Apply($))", I32)]
        if size == 1 and self.is_alone:
            ways += [(f"{type}(res.counter.{self.pick('Add', 'Max', 'Xor', 'Exchange')}($))", U32)]
        return self.formula(type, depth, *self.rng.choice(ways))

    def resized(self, type, depth):
        """A conversion from any integer, or a `bitcast` from any of the same size."""
        sources = [vector(scalar, size) for scalar in self.integers for size in range(1, 5)]
        if self.chance(0.3):
            equal = [each for each in sources if each != type and each.bits * each.size == type.bits * type.size]
            return self.formula(type, depth, f"bitcast[{type}]($)", self.pick(*equal))
        return self.formula(type, depth, f"{type}($)", self.pick(*[each for each in sources if each.size == type.size]))

    def product(self, type, depth):
        place = self.place(type, depth, "pass")
        if place and (type.size > 1 or self.chance(0.7)):
            name = "mul_extended" if type.is_signed else self.pick("add_carry", "sub_borrow", "mul_extended")
            return self.formula(type, depth, f"{name}($, $, out $)", type, type, place)
        factor = vector(type.scalar, self.rng.randint(2, 4))
        return self.formula(type, depth, f"{type}(dot($, $))", factor, factor)

    def float(self, type, depth):
        scalar, size, other = type.scalar, type.size, self.rng.randint(2, 4)
        either = self.pick(type, scalar)
        ways = [
            *[(f"($ {operator} $)", *self.rng.sample([type, either], 2)) for operator in "+-+-"],
            ("($ * $ % 8)", type, either),
            ("floor($ / 2)", type),
            *[(template, type) for template in ("(-$)", "abs($)", "sign($)", "clamp($, -3, 5)", "round($ * 0.5)")],
            *[(f"{name}($, $)", type, either) for name in ("min", "max", "step")],
            (f"{type}($ % 16)", vector(self.pick(*self.integers), size)),
            (f"{type}($)", vector(BOOL, size)),
        ]
        ways += [(f"{type}($)", vector(each, size)) for each in self.floats if each != scalar] * 3
        if size == 1:
            ways += [("(dot($, $) % -8)", vector(scalar, other), vector(scalar, other))]
        for each in self.palette:
            if each.kind == "matrix" and each.holds(scalar) and size == each.size:
                ways += [("($ * $ % 8)", each.parts[0], each)] * 3
            if each.kind == "matrix" and type == each.parts[0]:
                ways += [("($ * $ % 8)", each, vector(scalar, each.size))] * 3
        return self.formula(type, depth, *self.rng.choice(ways))

    def truth(self, type, depth):
        compared = vector(self.pick(I32, *self.integers, *self.floats), type.size)
        ways = [(f"($ {operator} $)", compared, compared) for operator in ("==", "!=", "<", "<=", ">", ">=")]
        ways += [("($ != $)", type, type), ("not($)", type), (f"{type}($ & 1)", vector(I32, type.size))]
        if type == BOOL:
            ways += [("($ && $)", BOOL, BOOL), ("($ || $)", BOOL, BOOL)] * 3 + [
                ("(!$)", BOOL),
                ("($ == $)", KIND, KIND),
            ]
            ways += [(f"{self.pick('all', 'any')}($)", vector(BOOL, self.rng.randint(2, 4)))]
        return self.formula(type, depth, *self.rng.choice(ways))

    def matrix(self, type, depth):
        columns, rows, other = type.size, type.parts[0].size, self.rng.randint(2, 4)
        scalar = type.parts[0].scalar
        ways = [("($ + $)", type, type), ("($ - $)", type, type), ("(-$)", type), ("($ * sign($))", type, scalar)]
        ways += [(f"{type}($)", scalar), (f"{type}($)", matrix(other, self.rng.randint(2, 4), scalar))]
        ways += [("outer_product($, $)", type.parts[0], vector(scalar, columns))] * 3 * (Trait.PRODUCTS in self.traits)
        ways += [("transpose($)", matrix(rows, columns, scalar))]
        ways += [("($ * $)", matrix(other, rows, scalar), matrix(columns, other, scalar))]
        return self.formula(type, depth, *self.rng.choice(ways))
