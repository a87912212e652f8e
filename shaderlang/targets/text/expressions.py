"""The half of the shared printer that spells types and values. It has C's ways, and a target overrides what differs."""

from __future__ import annotations

import math
from abc import abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from functools import lru_cache
from typing import ClassVar

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.attributes import CONSTANT_ID
from shaderlang.ir.build import NOWHERE, parts, type_word
from shaderlang.ir.evaluate.arithmetic import bits_of
from shaderlang.ir.operation import Family
from shaderlang.ir.tree import Apply, Constant, Place, Signature, Step, Value, Variable
from shaderlang.ir.types import (
    BOOL,
    F32,
    F64,
    I32,
    U32,
    Array,
    Data,
    Enum,
    Field,
    Scalar,
    SpecializedArray,
    Struct,
    Type,
    innermost,
    vector,
    with_scalar,
)
from shaderlang.ir.visitor import Visitor
from shaderlang.passes.module import IoVariable, Module
from shaderlang.targets.text.binding_map import BindingMap
from shaderlang.targets.text.lines import Lines
from shaderlang.targets.text.namer import Namer, Reserved
from shaderlang.targets.text.replay import Replay
from shaderlang.targets.text.syntax import (
    BINARY_OPERATORS,
    PRECEDENCE,
    PREFIX_OPERATORS,
    PRIMARY,
    TERNARY,
    UNARY,
    Code,
    Piece,
    ScalarSpelling,
    compose,
    float_text,
    infixed,
    listed,
    prefixed,
)

ARITHMETIC = ("+", "-", "*", "/", "%")


def plain(type: Type) -> Type:
    """To a target, an enum is a `u32`."""
    return with_scalar(type, U32) if isinstance(type.scalar, Enum) else type


def macro_of(constant: Variable) -> str:
    return f"SL_CONSTANT_{constant.attributes[CONSTANT_ID]}"


@lru_cache(maxsize=64)
def _members_by_number(enum: Enum) -> dict[int, str]:
    return {number: name for name, number in reversed(list(enum.members.items()))}


class ExpressionPrinter(Visitor[Code, None]):
    """The text of functions and structs is kept for other files: see `replay`.

    So whatever prints them reads and changes the state of this file, its module and its bindings, only in a question.
    """

    reserved: ClassVar[Reserved]
    #: For each intrinsic, its name there or a template: `{0}` is an argument, `{T}` the result type.
    intrinsics: ClassVar[Mapping[str, str]]
    scalars: ClassVar[Mapping[Scalar, ScalarSpelling]]
    #: The operators that take a scalar beside a vector.
    mixing_operators: ClassVar[Sequence[str]] = (*ARITHMETIC, "&", "|", "^")

    def __init__(self, module: Module, bindings: BindingMap, version: Hashable = None) -> None:
        self.module = module
        self.bindings = bindings
        self.namer = Namer(self.reserved, bindings.namer.visible)
        self.replay = Replay(self, module.kept, (self.__class__.__name__, version))
        self.names: dict[Variable | Signature | Field, str] = {}
        #: The names in the function that is being printed.
        self.locals: dict[Variable, str] = {}
        self._type_names: dict[Type, Code] = {}
        #: Definitions that were found to be needed along the way, each after those that it uses.
        self.definitions: list[Lines] = []
        self._members: dict[tuple[Enum, int], str] = {}
        self._is_in_extent = False

    # Types

    @abstractmethod
    def builtin_type(self, type: Type) -> Code:
        """The name of anything but a struct."""

    @abstractmethod
    def struct_definition(self, struct: Struct, name: str) -> Lines: ...

    @abstractmethod
    def constant_definition(self, name: str, value: Constant) -> Lines: ...

    def type(self, type: Type) -> Code:
        return self.replay.ask(ExpressionPrinter._defined_type, type)

    def _defined_type(self, type: Type) -> Code:
        if type not in self._type_names:
            if isinstance(type, Struct):
                name = self.bindings.names.get(type) or self.namer.claim(type_word(type))
                self.name_fields(type)
                self.definitions.append(self.replay.kept(ExpressionPrinter._struct_lines, (type, name)))
                self._type_names[type] = Code(name)
            else:
                self._type_names[type] = self.builtin_type(plain(type))
        return self._type_names[type]

    def _struct_lines(self, named: tuple[Struct, str]) -> Lines:
        return self.struct_definition(*named)

    def predeclare(self, struct: Struct) -> None:
        """A struct that the target has by itself, under the same names."""
        self._type_names[struct] = Code(struct.name)
        self.names |= {field: field.name for field in struct.fields}

    def name_fields(self, struct: Struct) -> None:
        self.names.update(self.replay.kept(ExpressionPrinter._field_names, struct))

    def _field_names(self, struct: Struct) -> list[tuple[Field, str]]:
        types = [self.type(innermost(field.type)).text for field in struct.fields]
        namer = Namer(self.reserved, types, names_fields=True)
        return [(field, namer.claim(field.name)) for field in struct.fields]

    def declarator(self, type: Type, name: str) -> Code:
        """A name with its type, as in C."""
        while isinstance(type, Array):
            name += f"[{self.length(type)}]"
            type = type.element
        return compose("{0} {1}", self.type(type), name)

    def length(self, type: Array) -> Piece:
        """Empty for a `dyn_array`."""
        return self.extent(type.extent) if isinstance(type, SpecializedArray) else type.length or ""

    def extent(self, value: Value) -> Code:
        """A size that is made of specialisation constants, as a constant expression. Here they are macros."""
        self._is_in_extent = True
        code = self.value(value)
        self._is_in_extent = False
        return code

    # Constants

    def visit_constant(self, node: Constant) -> Code:
        type = node.type
        if isinstance(type, Enum):
            return self.replay.ask(ExpressionPrinter._member, (type, node.data))
        if isinstance(type, Scalar):
            return self.number(type, node.data)
        scalar = tree.splatted(node)
        return self.visit_construct(tree.Construct(type, [scalar] if scalar else parts(node)))

    def visit_undefined(self, node: tree.Undefined) -> Code:
        raise TypeError("an undefined value is not printed: its declaration has no initialiser")

    def _member(self, constant: tuple[Enum, int]) -> Code:
        if constant not in self._members:
            enum, number = constant
            member = _members_by_number(enum).get(number)
            if member is None:
                return self.number(U32, number)
            name = self._members[constant] = self.namer.claim(f"{enum.name}_{member}")
            self.definitions.append(self.constant_definition(name, Constant(U32, number)))
        return Code(self._members[constant])

    def number(self, scalar: Scalar, number: Data) -> Code:
        if scalar is BOOL:
            return Code("true" if number else "false")
        if scalar.is_float and not math.isfinite(number):
            if scalar is not F32 and math.isnan(number) and (exact := self.nan(scalar, bits_of(scalar, number))):
                return exact
            value = self.not_finite(bits_of(F32, number))
            return value if scalar is F32 else compose("{0}({1})", self.type(scalar), value)
        suffix = self.scalars[scalar].suffix
        if scalar.is_float:
            text = float_text(scalar, number) + suffix
        elif scalar.is_signed and number == scalar.least:
            # The digits of the least number would not fit by themselves.
            return compose("({0}{1} - 1)", number + 1, suffix)
        elif scalar.is_signed:
            text = f"{number}{suffix}"
        else:
            text = f"{number}{suffix}" if number < 0xFFFF else f"0x{number:X}{suffix}"
        return Code(text, UNARY if text[0] == "-" else PRIMARY)

    def not_finite(self, bits: int) -> Code:
        return self.value(Apply(F32, ops.BITCAST, [Constant(U32, bits)], NOWHERE))

    def nan(self, scalar: Scalar, bits: int) -> Code | None:
        """A NaN of another width than 32 bits. `None` where the target can only convert it from an `f32`."""
        if scalar is not F64:
            return None
        words = Constant(vector(U32, 2), (bits & U32.mask, bits >> 32))
        return self.value(Apply(F64, ops.PACK_DOUBLE, [words], NOWHERE))

    # Places

    def name(self, named: Variable | Signature | Field) -> str:
        """A variable gets its name when that is first asked for, and a local one in the scope that is open then."""
        return self.replay.ask(ExpressionPrinter._claimed_name, named)

    def _claimed_name(self, named: Variable | Signature | Field) -> str:
        if isinstance(named, Variable):
            if named.space == "function":
                if named not in self.locals:
                    self.locals[named] = self.namer.claim_local(named.name)
                return self.locals[named]
            if named not in self.names:
                self.names[named] = self.bindings.names.get(named.resource) or self.namer.claim(named.name)
        return self.names[named]

    def io_of(self, holder: Variable | Field) -> IoVariable | None:
        return self.replay.ask(ExpressionPrinter._io_variable, holder)

    def _io_variable(self, holder: Variable | Field) -> IoVariable | None:
        return self.module.io_variables.get(holder)

    def root(self, variable: Variable) -> Code:
        return Code(self.name(variable))

    def visit_place(self, node: Place) -> Code:
        if self._is_in_extent:
            return self.called(self.type(node.type), [Code(macro_of(node.root))])
        return self.follow(self.root(node.root), node.steps() if node.path else (), node.swizzle)

    def follow(self, base: Code, path: Sequence[Step], swizzle: Sequence[int] | None = None) -> Code:
        if not path and not swizzle:
            return base
        steps = [self.name(step) if isinstance(step, Field) else self.value(step) for step in path]
        forms = [f".{{{at}}}" if isinstance(step, Field) else f"[{{{at}}}]" for at, step in enumerate(path, 1)]
        letters = f".{''.join(['xyzw'[index] for index in swizzle])}" if swizzle else ""
        return compose(f"{{0:p}}{''.join(forms)}{letters}", base, *steps)

    def visit_extract(self, node: tree.Extract) -> Code:
        return self.follow(self.value(node.base), [node.step])

    def visit_swizzle(self, node: tree.Swizzle) -> Code:
        base = node.base
        if isinstance(base, tree.Swizzle):
            return self.follow(self.value(base.base), (), [base.components[index] for index in node.components])
        return self.follow(self.value(base), (), node.components)

    # Operations

    def called(self, function: Piece, arguments: Sequence[Code]) -> Code:
        return compose("{0}({1})", function, listed(arguments))

    def values(self, nodes: Sequence[Value]) -> list[Code]:
        return [self.value(node) for node in nodes]

    def visit_construct(self, node: tree.Construct) -> Code:
        # A struct without fields is given one, as few targets allow it otherwise.
        return self.called(self.type(node.type), self.values(node.arguments or [Constant(I32, 0)]))

    def visit_convert(self, node: tree.Convert) -> Code:
        operand = self.value(node.operand)
        return operand if plain(node.type) is plain(node.operand.type) else self.called(self.type(node.type), [operand])

    def visit_conditional(self, node: tree.Conditional) -> Code:
        condition = self.value(node.condition)
        if not node.is_logical:
            return self.choice(condition, self.value(node.then), self.value(node.otherwise))
        if node.is_and:
            return self.binary("&&", condition, self.value(node.then))
        return self.binary("||", condition, self.value(node.otherwise))

    def choice(self, condition: Code, then: Code, otherwise: Code) -> Code:
        return compose("{0} ? {1} : {2}", condition.at(TERNARY + 1), then.at(TERNARY + 1), otherwise, level=TERNARY)

    def binary(self, operator: str, left: Code, right: Code) -> Code:
        level = PRECEDENCE[operator]
        return infixed(operator, left.at(level), right.at(level + 1))

    def operands(self, node: Apply) -> tuple[Value, Value]:
        """Of a binary operator, with a splat as its scalar where the target mixes the two."""
        left, right = node.arguments
        if node.operation.name not in self.mixing_operators:
            return left, right
        if scalar := tree.splatted(right):
            return left, scalar
        return (left if node.operation.family is Family.SHIFT else tree.splatted(left) or left), right

    def visit_call(self, node: tree.Call) -> Code:
        return self.called(self.name(node.callee), self.values(node.arguments))

    def visit_apply(self, node: Apply) -> Code:
        name, family = node.operation.name, node.operation.family
        if family is Family.IMAGE:
            return self.image_method(node)
        if node.operation is ops.SELECT:
            return self.select(node)
        if name in PREFIX_OPERATORS:
            return prefixed(PREFIX_OPERATORS[name], self.value(node.arguments[0]))
        if name in BINARY_OPERATORS and name not in self.intrinsics:
            return self.binary(BINARY_OPERATORS[name], *self.values(self.operands(node)))
        return self.spelled(self.intrinsics[name], node)

    @abstractmethod
    def image_method(self, node: Apply) -> Code: ...

    def spelled(self, spelling: str, node: Apply) -> Code:
        arguments = self.values(node.arguments)
        if "(" not in spelling and "{" not in spelling:
            return self.called(spelling, arguments)
        if "{T}" not in spelling:
            return compose(spelling, *arguments)
        return compose(spelling.replace("{T}", f"{{{len(arguments)}}}"), *arguments, self.type(node.type))

    def select(self, node: Apply) -> Code:
        condition, then, otherwise = node.arguments
        if scalar := (condition if condition.type is BOOL else tree.splatted(condition)):
            return self.choice(*self.values([scalar, then, otherwise]))
        return self.spelled(self.intrinsics["select"], node)
