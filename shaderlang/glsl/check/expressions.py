"""Types expressions."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from attrs import evolve

from shaderlang.glsl import limits
from shaderlang.glsl.check import calls, macros, operators, predeclared
from shaderlang.glsl.check.conversions import construct, implicit
from shaderlang.glsl.check.intrinsics import NON_UNIFORM, non_uniform
from shaderlang.glsl.check.moved_images import moved_image
from shaderlang.glsl.check.scopes import Fork, Scopes
from shaderlang.glsl.ir import build, tree
from shaderlang.glsl.ir.builtin_variables import BLOCK_ARRAYS, MASKS, MESH_INDICES
from shaderlang.glsl.ir.constants import component_index, integer_of, is_constant, without_locals
from shaderlang.glsl.ir.symbols import EXTERNAL, BlockMember, Field, Storage, Struct, Variable
from shaderlang.glsl.ir.tree import Value
from shaderlang.glsl.ir.types import (
    BOOL,
    NAMED_TYPES,
    STRING,
    VOID,
    Array,
    Numeric,
    Pointer,
    Type,
    is_resource,
    is_same,
    numeric,
    wrapped,
)
from shaderlang.glsl.preprocess.lexer import MACRO, Token
from shaderlang.glsl.preprocess.numbers import read_number
from shaderlang.glsl.problems import OverLimit, invalid, unsupported
from shaderlang.glsl.syntax import ast

if TYPE_CHECKING:
    from shaderlang.glsl.check.checker import Checker

_SWIZZLE = re.compile(r"[xyzw]{1,4}|[rgba]{1,4}|[stpq]{1,4}")
_READ_ONLY = (Storage.CONSTANT, Storage.OPTION, Storage.SPECIALIZATION, Storage.INPUT, Storage.UNIFORM, Storage.HANDLE)


class Expressions:
    def __init__(self, checker: Checker, scopes: Scopes) -> None:
        self.checker = checker
        self.scopes = scopes
        #: Within the body of a macro that is being expanded: its arguments, with the bindings that hold for them.
        self.bindings: macros.Bindings = {}
        self._depth = 0

    def stage(self) -> str:
        return self.checker.stage_of(self.scopes.globals)

    def value(self, node: ast.Expression) -> Value:
        self.checker.budget.spend(1, node.at)
        if self._depth > limits.CHAIN:
            raise OverLimit("this expression nests deeper than", limits.CHAIN, node.at)
        self._depth += 1
        try:
            return self._value(node)
        finally:
            self._depth -= 1

    def typed(self, node: ast.Expression, type: Type) -> Value:
        """A value for a place of that type. Only here can it be a list in braces."""
        if not isinstance(node, ast.Braces):
            return implicit(self.value(node), type, node.at)
        if not node.items:
            return tree.Default(type, ())
        if isinstance(type, Struct):
            parts = [field.type for field in self.fields_of(type)]
        elif isinstance(type, Numeric):
            parts = (
                [numeric(type.scalar, type.size)] * type.columns
                if type.is_matrix
                else [numeric(type.scalar)] * type.size
            )
        else:
            parts = [type.element] * len(node.items) if isinstance(type, Array) else []
        if len(parts) != len(node.items):
            raise invalid(f"a `{type}` cannot be made of {len(node.items)} values", node.at)
        return self.construct(type, [self.typed(item, part) for item, part in zip(node.items, parts)], node.at)

    def integer(self, node: ast.Expression) -> Value:
        value = self.value(node)
        if not (isinstance(value.type, Numeric) and value.type.is_integer and value.type.size == 1):
            raise invalid(f"expected an integer, found `{value.type}`", node.at)
        return value

    def constant_integer(self, node: ast.Expression) -> Value:
        if not is_constant(value := without_locals(self.integer(node))):
            raise invalid("this must be a constant", node.at)
        return value

    def _value(self, node: ast.Expression) -> Value:
        at = node.at
        match node:
            case ast.Name():
                return self._name(at)
            case ast.Number():
                number, scalar, text = read_number(at)
                type = numeric(scalar)
                return tree.Literal(type, (), wrapped(number, type) if isinstance(number, int) else number, text)
            case ast.Member():
                return self._member(node)
            case ast.Call():
                return calls.call(self, node)
            case ast.Binary() if at.text == ",":
                operands = [self.value(node.left), self.value(node.right)]
                return tree.Comma(operands[1].type, operands)
            case ast.Binary():
                return operators.binary(at.text, self.value(node.left), self.value(node.right), at)
            case ast.Group():
                inner = self.value(node.inner)
                # Around a name, they are a macro's.
                is_kept = isinstance(inner, (tree.Operator, tree.Choice)) and not isinstance(node.inner, ast.Name)
                return evolve(inner, is_grouped=True) if is_kept else inner
            case ast.Index():
                return self._index(node)
            case ast.Assignment():
                return self._assignment(node)
            case ast.Unary() | ast.Postfix() if at.text in ("++", "--"):
                step = self._compound(at.text[0], self.place(self.value(node.operand), at), None, at)
                return evolve(step, is_postfix=isinstance(node, ast.Postfix))
            case ast.Unary():
                return operators.unary(at, self.value(node.operand))
            case ast.Choice():
                condition = self.typed(node.condition, BOOL)
                arms = operators.unified(self.value(node.then), self.value(node.otherwise), at)
                return tree.Choice(arms[0].type, [condition, *arms])
            case ast.String():
                return tree.Literal(STRING, (), 0, at.text)
        raise invalid(f"`{at.text}` cannot stand in an expression", at)

    # Types

    def type(self, node: ast.Expression) -> Type | None:
        """The type that an expression spells, if it spells one."""
        dimensions: list[ast.Expression | None] = []
        while isinstance(node, ast.Index):
            dimensions.insert(0, node.index)
            node = node.base
        if not isinstance(node, ast.Name):
            return None
        type = NAMED_TYPES.get(node.at.text)
        if not isinstance(type, Numeric) and self.scopes.candidates(node.at.text):
            symbol, _ = self.scopes.find(node.at.text)
            type = symbol if isinstance(symbol, Struct) else None
            if isinstance(symbol, Struct) and symbol.qualifiers:
                type = Pointer(symbol)
        return type and self.arrayed(type, dimensions)

    def arrayed(self, type: Type, dimensions: Sequence[ast.Expression | None]) -> Type:
        for dimension in reversed(dimensions):
            size = self.constant_integer(dimension) if dimension else None
            length = integer_of(size) if size else None
            if dimension and (type == VOID or (length is not None and length < 1)):
                raise invalid("there is no such array", dimension.at)
            type = Array(type, size, length)
        return type

    def fields_of(self, struct: Struct) -> list[Field]:
        """Those of this side, which must have just one list of them."""
        assumption = self.scopes.assumption
        for field in struct.fields:
            if assumption.decides(field.condition) is None:
                raise Fork(field.condition)
        return [field for field in struct.fields if assumption.meets(field.condition)]

    def construct(self, type: Type, arguments: Sequence[Value], at: Token) -> Value:
        if not isinstance(type, Struct):
            return construct(type, arguments, at)
        fields = self.fields_of(type)
        if len(fields) != len(arguments):
            raise invalid(f"`{type}` has {len(fields)} members, and is given {len(arguments)}", at)
        operands = [implicit(each, field.type, at) for each, field in zip(arguments, fields)]
        return tree.ConstructStruct(type, operands, fields)

    # Names and places

    def _name(self, at: Token) -> Value:
        if at.text in self.bindings or at.kind == MACRO:
            return macros.use(self, at, None)
        if at.text in ("true", "false"):
            return build.boolean(at.text == "true")
        symbol, is_ambiguous = self.scopes.find(at.text)
        if isinstance(symbol, Variable):
            if at.text == predeclared.WORKGROUP_SIZE and symbol.value and "constant_id" in symbol.qualifiers:
                return symbol.value
            return tree.Reference(symbol.type, (), symbol, is_ambiguous)
        if isinstance(symbol, BlockMember):
            return tree.Member(symbol.field.type, [tree.reference(symbol.block)], symbol.field)
        if symbol:
            raise invalid(f"`{at.text}` is not a value", at)
        if at.text in self.checker.options.uses:
            return macros.option(self, self.checker.options.macro(at.text))
        return predeclared.value(self, at)

    def _member(self, node: ast.Member) -> Value:
        at = node.at
        if isinstance(node.base, ast.Index) and node.base.index and node.base.base.at.text in BLOCK_ARRAYS:
            whole = predeclared.of_vertices(self, node.base.base.at, at)
            assert isinstance(whole.type, Array)
            return tree.Index(whole.type.element, [tree.reference(whole), self.integer(node.base.index)])
        base = self.value(node.base)
        type = base.type.target if isinstance(base.type, Pointer) else base.type
        if isinstance(type, Numeric) and not type.is_matrix and _SWIZZLE.fullmatch(at.text):
            if max(map(component_index, at.text)) < type.size:
                if isinstance(base, tree.Construct) and node.base.at.text == predeclared.WORKGROUP_SIZE:
                    return (
                        build.components(base, component_index(at.text), 1)
                        if len(at.text) == 1
                        else build.swizzle(base, at.text)
                    )
                is_whole = len(at.text) == type.size > 1 and not isinstance(base, tree.Swizzle)
                return tree.Swizzle(type, [base], at.text) if is_whole else build.swizzle(base, at.text)
        fields = [each for each in type.fields if each.name == at.text] if isinstance(type, Struct) else []
        fields = [each for each in fields if self.scopes.assumption.meets(each.condition)]
        if not fields:
            raise invalid(f"`{base.type}` has no member `{at.text}`", at)
        first = fields[0]
        if not self.scopes.assumption.implies(first.condition) and not all(
            is_same(first.type, each.type) for each in fields
        ):
            raise Fork(first.condition)
        member = tree.Member(first.type, [base], first)
        return moved_image(member, (), at) if is_resource(first.type) else member

    def _index(self, node: ast.Index) -> Value:
        if node.index is None:
            raise invalid("expected an index", node.at)
        base, index = self.value(node.base), self.integer(node.index)
        type = base.type
        if node.base.at.text in MASKS:
            return base
        if isinstance(type, Pointer):
            operators.require_natural_stride(type, node.at)
            return tree.Operator(type, [base, index], "+")
        if isinstance(type, Numeric) and type.size > 1:
            return tree.Index(numeric(type.scalar, type.size if type.is_matrix else 1), [base, index])
        if not isinstance(type, Array):
            raise invalid(f"a `{type}` has no elements", node.at)
        is_table = is_resource(type) or (isinstance(base, tree.Reference) and base.variable.storage in EXTERNAL)
        if any(_is_marked_non_uniform(part) for part in tree.parts_of(index)):
            index = non_uniform(_unmarked(index)) if is_table else _unmarked(index)
        return tree.Index(type.element, [base, index])

    def place(self, value: Value, at: Token) -> Value:
        """Refuse what cannot be assigned."""
        part = value
        while isinstance(part, (tree.Member, tree.Swizzle, tree.Index)):
            part = part.operands[0]
            if isinstance(part.type, Pointer):
                return value
        if (
            not isinstance(part, tree.Reference)
            or part.variable.storage in _READ_ONLY
            or "const" in part.variable.qualifiers
        ):
            raise invalid("this cannot be assigned", at)
        return value

    def _assignment(self, node: ast.Assignment) -> Value:
        at, target = node.at, node.target
        if isinstance(target, ast.Index) and target.index and target.base.at.text in MESH_INDICES and at.text == "=":
            predeclared.belongs_to_entry(self)
            operands = [
                self.integer(target.index),
                self.typed(node.value, NAMED_TYPES[MESH_INDICES[target.base.at.text]]),
            ]
            return tree.Intrinsic(VOID, operands, "{mesh}.SetIndices({0}, {1})", tree.Nature.EFFECT)
        place = self.place(self.value(target), at)
        if at.text == "=":
            return tree.Assign(place.type, [place, self.typed(node.value, place.type)], "=")
        return self._compound(at.text[:-1], place, self.value(node.value), at)

    def _compound(self, operator: str, place: Value, value: Value | None, at: Token) -> tree.Assign:
        type = place.type
        value = value or build.number(1, numeric(type.scalar) if isinstance(type, Numeric) else numeric("i32"))
        result = operators.binary(operator, place, value, at)
        if result.type != type:
            raise invalid(f"expected `{type}`, found `{result.type}`", at)
        if isinstance(result, tree.Operator) and result.operands[0] is place and not isinstance(type, Pointer):
            return tree.Assign(type, result.operands, f"{operator}=")
        if not build.is_repeatable(place):
            raise unsupported(f"`{operator}=` on a `{type}` whose place has effects", at)
        return tree.Assign(type, [place, result], "=")

    def passing(
        self,
        arguments: Sequence[Value],
        types: Sequence[Type],
        writes: Sequence[int],
        at: Token,
        call: Callable[[Sequence[Value]], Value],
    ) -> Value:
        """A call with its arguments converted. One that is written and has another type is converted afterwards."""
        operands = list(arguments)
        copies: dict[Variable, Value] = {}
        for index, (argument, type) in enumerate(zip(arguments, types)):
            if index not in writes:
                operands[index] = implicit(argument, type, at)
            elif not is_same(self.place(argument, at).type, type):
                if not build.is_repeatable(argument):
                    raise unsupported("an `out` argument of another type whose place has effects", at)
                copy = build.temporary(at, "written", type)
                operands[index] = tree.reference(copy)
                copies[copy] = tree.Assign(argument.type, [argument, implicit(operands[index], argument.type, at)], "=")
        value = call(operands)
        if not copies:
            return value
        if value.type == VOID:
            value = tree.Comma(VOID, [value, *copies.values()])
        else:
            result = build.temporary(at, "result", value.type)
            value = tree.Bind(
                value.type, [value, tree.Comma(value.type, [*copies.values(), tree.reference(result)])], result
            )
        for copy in copies:
            value = tree.Bind(value.type, [construct(copy.type, [build.number(0)], at), value], copy)
        return value


def _is_marked_non_uniform(value: Value) -> bool:
    if isinstance(value, tree.Reference):
        return "nonuniformEXT" in value.variable.qualifiers
    return isinstance(value, tree.Intrinsic) and value.template == NON_UNIFORM


def _unmarked(value: Value) -> Value:
    if isinstance(value, tree.Intrinsic) and value.template == NON_UNIFORM:
        return value.operands[0]
    return (
        value
        if isinstance(value, tree.Index)
        else tree.with_operands(value, [_unmarked(each) for each in value.operands])
    )
