"""Spells types and values.

A value is *placed* if its place gives a literal exactly the value's type. Elsewhere a literal must show its type:
`x * 2`, but `let x = 2.0;`.
"""

from __future__ import annotations

import math
import re
from collections.abc import Sequence

from shaderlang.glsl.ir import build, tree
from shaderlang.glsl.ir.constants import exact_integer_of, integer_of
from shaderlang.glsl.ir.symbols import Field, Storage, Struct, Variable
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
from shaderlang.glsl.write.names import field_name
from shaderlang.ir.types import IMAGE_FORMATS

_PLACEHOLDER = re.compile(r"(out )?\{(\w+)\}(\.?)")
_LARGEST = {"f16": 65504.0, "f32": 3.4028235677973362e38, "f64": math.inf}
#: SPIR-V's atomic for each method: on unsigned integers, on signed ones, and on floats.
_ATOMIC_OPCODES = {
    "Add": ("IAdd", "IAdd", "FAddEXT"),
    "Sub": ("ISub", "ISub", ""),
    "Min": ("UMin", "SMin", "FMinEXT"),
    "Max": ("UMax", "SMax", "FMaxEXT"),
}


def access_of(holder: Variable | Struct) -> str:
    """`readonly`, `writeonly` or nothing. SL says it of a whole buffer."""
    struct = holder.type if isinstance(holder, Variable) else holder
    while isinstance(struct, Array):
        struct = struct.element
    fields = struct.fields if isinstance(struct, Struct) else []
    for word in ("readonly", "writeonly"):
        if word in (holder.qualifiers or ()) or (fields and all(word in each.qualifiers for each in fields)):
            return word
    return ""


def is_coherent(struct: Type) -> bool:
    return isinstance(struct, Struct) and (
        "coherent" in (struct.qualifiers or ()) or any("coherent" in each.qualifiers for each in struct.fields)
    )


def is_bare_literal(value: Value) -> bool:
    """Whether a constant that is declared with it stands for a literal in SL."""
    inner = (
        value.operands[0]
        if isinstance(value, tree.Operator) and len(value.operands) == 1 and value.operator == "-"
        else value
    )
    return isinstance(inner, tree.Literal) and inner.type in (INT, FLOAT) and 0 <= inner.value < 2**31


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
            words = ["readonly"] * (access_of(type.target) == "readonly") + ["coherent"] * is_coherent(type.target)
            return f"ptr[{', '.join([self.context.symbol(type.target), *words])}]"
        compares = holder is not None and holder.key in facts.comparing
        if isinstance(type, Image):
            return _image_type(type, holder, compares)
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
                return _literal(value, is_placed)
            case tree.Reference() | tree.Member() | tree.Index():
                return Code(self.place(value) + ".Load()" * self.is_atomic(value))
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
                names = [f"{field_name(field.name)}: " * is_by_name for field in value.fields]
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
        codes: list[Code | None] = [None if _may_adapt(each) else self.code(each) for each in values]
        typed = {
            each.type.scalar
            for each, code in zip(values, codes)
            if code and not code.is_untyped and isinstance(each.type, Numeric) and not _is_flexible(each)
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
                and (_is_flexible(operand) or (code.is_untyped and not _has_operator(operand, "/")))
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
            is_evident = (
                not isinstance(type.element, Numeric) or type.element.components > 1 or type.element in (INT, BOOL)
            )
            is_evident = is_evident or (
                type.element is FLOAT and any("." in getattr(each, "text", "") for each in value.operands)
            )
            name = "array" if is_evident else f"array[{self.type(type.element)}]"
            elements = [self.text(each, is_placed=_is_literal(each) or not is_evident) for each in value.operands]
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
            getattr(each, "family", None) is not function.family for _, each in meanings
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
            f"{'inout ' * (index in writes)}{chr(ord('a') + index)}: {self.type(each.type)}"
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
        scope = (
            tree.WORKGROUP_SCOPE
            if root and root.storage in (Storage.SHARED, Storage.TASK_PAYLOAD)
            else tree.DEVICE_SCOPE
        )
        order = [build.number(each, UINT) for each in [scope, 0, *[0] * (len(operands) == 2)]]
        needs = (
            f', capability("AtomicFloat{type.bits}{"Add" if value.method == "Add" else "MinMax"}EXT")'
            * opcode.endswith("EXT")
        )
        needs += ', capability("Int64Atomics")' * (type.is_integer and type.bits == 64)
        everything = [place, *order, *reversed(operands)]
        name = self._instruction(f'spirv("OpAtomic{opcode}"){needs}', everything, [0], value.type)
        return Code(
            f"{name}(inout {self.place(place)}, {', '.join([self.text(each, False) for each in everything[1:]])})"
        )


def _has_operator(value: Value, operator: str) -> bool:
    return any(isinstance(part, tree.Operator) and part.operator == operator for part in tree.parts_of(value))


def _is_literal(value: Value) -> bool:
    while isinstance(value, tree.Operator) and len(value.operands) == 1:
        value = value.operands[0]
    return isinstance(value, tree.Literal) and isinstance(value.type, Numeric)


def _may_adapt(value: Value) -> bool:
    """Whether its spelling depends on its being placed."""
    return _is_literal(value) or (
        isinstance(value, tree.Convert) and value.operands[0].type is INT and integer_of(value.operands[0]) is not None
    )


def _is_flexible(value: Value) -> bool:
    """Whether it is made of constants that SL reads as their literals where another type is wanted."""
    if isinstance(value, tree.Operator) and value.operator in "+-*" and integer_of(value) == exact_integer_of(value):
        named = [each for each in value.operands if not is_bare_literal(each)]
        return bool(named) and all(map(_is_flexible, named))
    if not isinstance(value, tree.Reference) or value.is_ambiguous or value.variable.storage is not Storage.CONSTANT:
        return False
    variable = value.variable
    is_set = variable.module is not None and variable.name in variable.module.settings
    return variable.value is not None and is_bare_literal(variable.value) and not is_set


def _literal(literal: tree.Literal, is_placed: bool) -> Code:
    type, text = literal.type, literal.text
    if not isinstance(type, Numeric) or type is BOOL:
        return Code(text)
    if type.is_float and abs(literal.value) >= _LARGEST[type.scalar] * (1.0003 if type.bits == 16 else 1):
        return Code(f"{type}.Infinity")
    if literal.value < 0:
        return Code(f"{type}({text}u)" if type is INT else f"{type}(u{type.bits}({text}))")
    if is_placed or type is INT:
        return Code(text, POSTFIX, True)
    if type is FLOAT:
        return Code(text if "." in text or "e" in text else f"{text}.0", POSTFIX, True)
    return Code(f"{text}u" if type is UINT else f"{type}({text})")


def _image_type(image: Image, holder: Variable | Field | None, compares: bool) -> str:
    if image.dimension == "attachment":
        name = "input_attachment" + "_ms" * image.is_multisampled
    elif image.dimension == "buffer":
        name = "storage_" * (image.kind == "texture") + "texel_buffer"
    else:
        name = image.kind + image.dimension + "_ms" * image.is_multisampled + "_array" * image.is_arrayed
    if image.is_shadow or compares:
        return f"depth_{name}"
    words = [image.scalar]
    if image.kind == "texture" and isinstance(holder, Variable):
        words += [access_of(holder) or "readwrite", *[each for each in IMAGE_FORMATS if each in holder.qualifiers]]
    return name if words == ["f32"] else f"{name}[{', '.join(words)}]"
