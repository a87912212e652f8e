"""Spells types and values. `literals.py` says what it is for a value to be *placed*."""

from __future__ import annotations

import re
from collections.abc import Sequence

from shaderlang.glsl.ir import build, tree
from shaderlang.glsl.ir.constants import exact_integer_of, integer_of
from shaderlang.glsl.ir.symbols import Field, Function, Storage, Struct, Variable
from shaderlang.glsl.ir.tree import Value
from shaderlang.glsl.ir.types import (
    BOOL,
    COMPARISON,
    FLOAT,
    INT,
    SAMPLER,
    UINT,
    VOID,
    Array,
    Image,
    Numeric,
    Pointer,
    Type,
    wrapped,
)
from shaderlang.glsl.problems import unsupported
from shaderlang.glsl.program.facts import holder_of
from shaderlang.glsl.write.code import CHOICE, POSTFIX, PRECEDENCE, PREFIX, Code
from shaderlang.glsl.write.context import Context
from shaderlang.glsl.write.literals import is_flexible, is_literal, literal_code, may_adapt
from shaderlang.glsl.write.names import field_name
from shaderlang.glsl.write.qualifiers import access_of, image_type, is_coherent

_PLACEHOLDER = re.compile(r"(out )?\{(\w+)\}(\.?)")
#: SPIR-V's atomic for each method: on unsigned integers, on signed ones, and on floats.
_ATOMIC_OPCODES = {
    "Add": ("IAdd", "IAdd", "FAddEXT"),
    "Sub": ("ISub", "ISub", ""),
    "Min": ("UMin", "SMin", "FMinEXT"),
    "Max": ("UMax", "SMax", "FMaxEXT"),
}


class Values:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.locals: dict[Variable, str] = {}
        #: Whether the function that is being written samples without derivatives.
        self.is_flat = False
        #: What is being written, for a message.
        self.at = context.module.unit.end

    # Types

    def type(self, type: Type, holder: Variable | Field | None = None, view: str = "{}") -> str:
        """`holder` is what has the type, and `view` what stands around the innermost."""
        facts = self.context.project.facts
        if isinstance(type, Array):
            element = self.type(type.element, holder, view)
            return f"array[{element}, {self.count(type.size)}]" if type.size else f"dyn_array[{element}]"
        if isinstance(type, Struct):
            return view.format(self.context.symbol(type))
        if isinstance(type, Pointer):
            words = [self.context.symbol(type.target)]
            words += ["readonly"] if access_of(type.target) == "readonly" else []
            words += ["coherent"] if is_coherent(type.target) else []
            return f"ptr[{', '.join(words)}]"
        compares = holder is not None and holder.key in facts.comparing
        if isinstance(type, Image):
            return image_type(type, holder, compares)
        if type == SAMPLER and compares:
            return str(COMPARISON)
        return f"atomic[{type}]" if facts.is_atomic(holder) else str(type)

    def count(self, value: Value) -> str:
        """A constant for a place that takes any integer."""
        while isinstance(value, tree.Convert) and build.shape_of(value.operands[0]).is_integer:
            value = value.operands[0]
        return self.code(value, is_placed=isinstance(value, tree.Literal)).text

    # Values

    def text(self, value: Value, is_placed: bool = True) -> str:
        return self.code(value, is_placed).text

    def code(self, value: Value, is_placed: bool = False) -> Code:
        match value:
            case tree.Literal():
                return literal_code(value, is_placed)
            case tree.Reference() | tree.Member() | tree.Index():
                return Code(f"{self.place(value)}.Load()" if self.is_atomic(value) else self.place(value))
            case tree.Swizzle():
                return Code(self.place(value))
            case tree.Operator():
                code = self._unary(value, is_placed) if len(value.operands) == 1 else self._binary(value)
            case tree.Choice():
                then, otherwise = self.siblings(value.operands[1:], is_placed)
                condition = self.code(value.operands[0]).within(CHOICE + 1)
                text = f"{condition} ? {then.within(CHOICE + 1)} : {otherwise.within(CHOICE)}"
                code = Code(text, CHOICE, then.is_untyped and otherwise.is_untyped)
            case tree.Convert():
                return self._conversion(value, is_placed)
            case tree.Construct():
                return Code(self._construction(value))
            case tree.ConstructStruct():
                is_by_name = any(not field.condition.is_always for field in value.fields[0].struct.fields)
                names = [f"{field_name(field.name)}: " if is_by_name else "" for field in value.fields]
                arguments = [name + self.text(each) for name, each in zip(names, value.operands)]
                return Code(f"{self.type(value.type)}({', '.join(arguments)})")
            case tree.Call():
                return Code(self._call(value))
            case tree.Intrinsic():
                return self._intrinsic(value)
            case tree.Atomic():
                return self._atomic(value)
            case tree.Default():
                raise unsupported("`{}` within a list", self.at)
            case tree.Length():
                return Code(f"{self.place(value.operands[0])}.Size()")
            case _:
                raise AssertionError(f"a {type(value).__name__} has not been lowered")
        return code._replace(is_grouped=True) if value.is_grouped else code

    def is_atomic(self, place: Value) -> bool:
        return isinstance(place.type, Numeric) and self.context.project.facts.is_atomic(holder_of(place))

    def place(self, value: Value) -> str:
        interface = self.context.interface
        if isinstance(value, tree.Reference):
            return self._variable(value.variable)
        if not isinstance(value, (tree.Member, tree.Swizzle, tree.Index)):
            code = self.code(value)
            # `2.0.x` would not be read as a member.
            return f"({code.text})" if code.text[0].isdigit() else code.within(POSTFIX)
        base = value.operands[0]
        if isinstance(value, tree.Index):
            if interface and isinstance(base, tree.Reference) and base.variable.is_arrayed:
                return interface.element(base.variable, value.operands[1])
            return f"{self.place(base)}[{self.index(value.operands[1])}]"
        step = value.letters if isinstance(value, tree.Swizzle) else field_name(value.field.name)
        if isinstance(base, tree.Operator) and isinstance(base.type, Pointer):
            return f"{self.place(base.operands[0])}[{self.index(base.operands[1])}].{step}"
        return f"{self.place(base)}.{step}"

    def index(self, value: Value) -> str:
        return self.text(value, is_placed=isinstance(value, tree.Literal))

    def _variable(self, variable: Variable) -> str:
        context = self.context
        if variable in self.locals:
            return self.locals[variable]
        if variable.macro:
            return context.macro(variable.macro)
        if context.interface and (spelling := context.interface.spelling(variable)):
            return spelling
        if variable.builtin:
            return context.builtin(variable, self.type(variable.type))
        if variable.module is None and variable.value:
            # A function's constant, in the type of a struct that has moved out of it.
            return self.code(variable.value).within(POSTFIX)
        # A local without a declaration is of a side that has been lost.
        return context.symbol(variable) if variable.module else field_name(variable.name)

    def siblings(self, values: Sequence[Value], is_placed: bool = False) -> list[Code]:
        """Values that SL gives one scalar: a typed one among them places the others."""
        codes: list[Code | None] = [None if may_adapt(each) else self.code(each) for each in values]
        typed = {
            each.type.scalar
            for each, code in zip(values, codes)
            if code and not code.is_untyped and isinstance(each.type, Numeric) and not is_flexible(each)
        }
        return [
            code
            or self.code(
                each, build.shape_of(each).scalar in typed or (is_placed and not isinstance(each, tree.Convert))
            )
            for each, code in zip(values, codes)
        ]

    def _unary(self, value: tree.Operator, is_placed: bool) -> Code:
        is_signed = build.shape_of(value).scalar[0] != "u"
        operand = self.code(value.operands[0], is_placed and is_signed and isinstance(value.operands[0], tree.Literal))
        text = operand.within(POSTFIX if operand.text[0] == value.operator else PREFIX)
        return Code(value.operator + text, PREFIX, operand.is_untyped)

    def _binary(self, value: tree.Operator) -> Code:
        operator, (first, second) = value.operator, value.operands
        if operator in ("<<", ">>"):
            left, right = self.code(first), self.code(second, is_placed=isinstance(second, tree.Literal))
            # A literal on the left would take the type of the count.
            is_misread = not right.is_untyped and second.type is not first.type
        else:
            left, right = self.siblings(value.operands)
            is_misread = False
        is_untyped = left.is_untyped and (right.is_untyped or operator in ("<<", ">>")) and value.type is not BOOL
        if is_untyped and (is_misread or integer_of(value) != exact_integer_of(value)):
            left, is_untyped = Code(f"{first.type}({left.text})"), False
        level = PRECEDENCE[operator]
        return Code(f"{left.within(level)} {operator} {right.within(level + 1)}", level, is_untyped)

    def _conversion(self, value: tree.Convert, is_placed: bool) -> Code:
        operand, type = value.operands[0], value.type
        code = self.code(operand)
        if isinstance(type, Numeric) and isinstance(operand.type, Numeric):
            number = integer_of(operand)
            fits = number is not None and type is not BOOL and (type.is_float or wrapped(number, type) == number)
            if (
                is_placed
                and fits
                and operand.type is INT
                and (is_flexible(operand) or (code.is_untyped and not _has_operator(operand, "/")))
            ):
                return code
            if (
                code.is_untyped
                and not fits
                and operand.type is INT
                and (type is not FLOAT or _has_operator(operand, "<<"))
            ):
                code = Code(f"i32({code.text})")
        return Code(f"{self.type(type)}({code.text})")

    def _construction(self, value: tree.Construct) -> str:
        type = value.type
        if isinstance(type, Array):
            is_evident = _tell_their_type(value.operands, type.element)
            name = "array" if is_evident else f"array[{self.type(type.element)}]"
            elements = [self.text(each, is_placed=is_literal(each) or not is_evident) for each in value.operands]
            return f"{name}({', '.join(elements)})"
        arguments = []
        for operand in value.operands:
            # A constructor converts what has a type.
            inner = (
                self.code(operand.operands[0])
                if isinstance(operand, tree.Convert) and not isinstance(operand.operands[0].type, Pointer)
                else None
            )
            arguments.append(inner.text if inner and not inner.is_untyped else self.text(operand))
        return f"{self.type(type)}({', '.join(arguments)})"

    def _call(self, call: tree.Call) -> str:
        function, context = call.function, self.context
        assert function.module
        home = context.module if function.name in context.module.names else function.module
        meanings = [*home.names.get(function.name, ()), *context.module.questions.get(function.name, ())]
        is_overloaded = function.macro is not None or any(
            not isinstance(each, Function) or each.family is not function.family for _, each in meanings
        )
        arguments = [
            f"{parameter.mode} {self.place(each)}" if parameter.mode else self.text(each, is_placed=not is_overloaded)
            for parameter, each in zip(function.parameters, call.operands)
        ]
        arguments += [name for name, _ in context.interface.handles_of(function)] if context.interface else []
        return f"{context.symbol(function)}({', '.join(arguments)})"

    def _intrinsic(self, value: tree.Intrinsic) -> Code:
        template = value.without_derivatives if self.is_flat and value.without_derivatives else value.template
        if tree.Trait.READS_BITS in value.traits or value.instruction:
            codes = [self.code(each) for each in value.operands]
        elif value.is_method:
            codes = [self.code(each, is_placed=True) for each in value.operands]
        else:
            codes = self.siblings(value.operands)

        def fill(match: re.Match[str]) -> str:
            mode, word, dot = match[1] or "", match[2], match[3]
            if word == "instruction":
                return self._instruction(value.instruction, value.operands, value.writes, value.type)
            if not word.isdigit():
                assert self.context.interface
                return self.context.interface.word(word) + dot
            return mode + (codes[int(word)].within(POSTFIX) if dot else codes[int(word)].text) + dot

        is_generic = tree.Trait.GENERIC in value.traits
        of_result = [code for code, each in zip(codes, value.operands) if each.type is not BOOL]
        is_untyped = (
            is_generic and value.type in (INT, FLOAT) and bool(of_result) and all(code.is_untyped for code in of_result)
        )
        return Code(_PLACEHOLDER.sub(fill, template), POSTFIX, is_untyped)

    def _instruction(self, attributes: str, operands: Sequence[Value], writes: Sequence[int], result: Type) -> str:
        """Declare the function for an instruction of SPIR-V, and give its name."""
        context = self.context
        name = context.instruction_name(attributes, str(result))
        parameters = [
            f"{'inout ' if index in writes else ''}{chr(ord('a') + index)}: {self.type(each.type)}"
            for index, each in enumerate(operands)
        ]
        arrow = "" if result == VOID else f" -> {self.type(result)}"
        context.instructions.setdefault(f"fn {name}({', '.join(parameters)}){arrow};", attributes)
        return name

    def _atomic(self, value: tree.Atomic) -> Code:
        place, *operands = value.operands
        if self.is_atomic(place):
            return Code(f"{self.place(place)}.{value.method}({', '.join([self.text(each) for each in operands])})")
        # A component of a vector, or part of what is copied whole, cannot be of an `atomic` type.
        type, root = build.shape_of(place), tree.variable_of(place)
        opcode = _ATOMIC_OPCODES.get(value.method, [value.method] * 3)["uif".index(type.scalar[0])]
        is_shared = root is not None and root.storage in (Storage.SHARED, Storage.TASK_PAYLOAD)
        relaxed = [0, 0] if value.method == "CompareExchange" else [0]
        order = [
            build.number(each, UINT) for each in (tree.WORKGROUP_SCOPE if is_shared else tree.DEVICE_SCOPE, *relaxed)
        ]
        needs = ""
        if type.is_float and value.method in _ATOMIC_OPCODES:
            needs = f', capability("AtomicFloat{type.bits}{"Add" if value.method == "Add" else "MinMax"}EXT")'
        elif type.is_integer and type.bits == 64:
            needs = ', capability("Int64Atomics")'
        everything = [place, *order, *reversed(operands)]
        name = self._instruction(f'spirv("OpAtomic{opcode}"){needs}', everything, [0], value.type)
        return Code(
            f"{name}(inout {self.place(place)}, {', '.join([self.text(each, False) for each in everything[1:]])})"
        )


def _has_operator(value: Value, operator: str) -> bool:
    return any(isinstance(part, tree.Operator) and part.operator == operator for part in tree.parts_of(value))


def _tell_their_type(elements: Sequence[Value], type: Type) -> bool:
    """Whether SL infers an array's element type from them, even if all are literals."""
    if type is FLOAT:
        return any(isinstance(each, tree.Literal) and "." in each.text for each in elements)
    return not isinstance(type, Numeric) or type.components > 1 or type in (INT, BOOL)
