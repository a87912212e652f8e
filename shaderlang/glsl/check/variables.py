"""What all declarations share: qualifiers, types, initialisers and lists of members."""

from __future__ import annotations

from collections.abc import Sequence

from shaderlang.glsl import limits
from shaderlang.glsl.check.expressions import Expressions
from shaderlang.glsl.check.predeclared import PRIMITIVE_SIZES, unknown
from shaderlang.glsl.check.scopes import Fork
from shaderlang.glsl.ir.constants import integer_of
from shaderlang.glsl.ir.symbols import UNQUALIFIED, Field, Qualifiers, Struct
from shaderlang.glsl.ir.tree import Default, Value
from shaderlang.glsl.ir.types import COUNTER, VOID, Array, Type, innermost, is_resource
from shaderlang.glsl.preprocess.conditions import ALWAYS, Condition
from shaderlang.glsl.preprocess.stream import Failure, Remark
from shaderlang.glsl.problems import OverLimit, Problem, invalid, unsupported
from shaderlang.glsl.syntax import ast
from shaderlang.ir.types import IMAGE_FORMATS

#: The words of `layout(...)` that are settings of the stage.
MODES = frozenset(
    [
        *PRIMITIVE_SIZES,
        *"""line_strip triangle_strip quads isolines equal_spacing fractional_even_spacing fractional_odd_spacing cw ccw
        early_fragment_tests depth_any depth_greater depth_less depth_unchanged origin_upper_left
        pixel_interlock_ordered pixel_interlock_unordered sample_interlock_ordered sample_interlock_unordered
        derivative_group_quadsnv derivative_group_linearnv derivative_group_quadskhr derivative_group_linearkhr
        point_mode primitive_culling""".split(),
    ]
)
COUNTED_MODES = frozenset(
    """local_size_x local_size_y local_size_z local_size_x_id local_size_y_id local_size_z_id vertices max_vertices
    max_primitives invocations num_views""".split()
)
_WORDS = MODES.union(
    IMAGE_FORMATS, "std140 std430 scalar row_major column_major push_constant shaderrecordext buffer_reference".split()
)
_NUMBERS = COUNTED_MODES.union(
    """location component index set binding offset align constant_id input_attachment_index
    buffer_reference_align""".split()
)
#: OpenGL leaves these layouts to the driver, and so any will do.
_FREE_PACKINGS = ("shared", "packed")
_COHERENT = "volatile devicecoherent queuefamilycoherent workgroupcoherent subgroupcoherent shadercallcoherent".split()
#: SPIR-V's number for that decoration.
_BUILT_IN = 11
_FOREIGN_SUFFIXES = ("NV", "AMD", "subroutine", "tileImageEXT", "spirv_storage_class")


def read_qualifiers(expressions: Expressions, nodes: Sequence[ast.Qualifier]) -> Qualifiers:
    result = UNQUALIFIED
    for node in nodes:
        word = node.at.text
        if word.endswith(_FOREIGN_SUFFIXES):
            raise unsupported(f"`{word}`", node.at)
        if word == "layout":
            for setting in node.settings:
                result |= _layout(expressions, setting)
        elif word == "spirv_decorate":
            numbers = [
                expressions.constant_integer(each) for each in node.settings if not isinstance(each, ast.Assignment)
            ]
            if [integer_of(each) for each in numbers[:-1]] != [_BUILT_IN]:
                raise unsupported("a `spirv_decorate` other than `BuiltIn`", node.at)
            result |= Qualifiers(values={"builtin": numbers[-1]})
        else:
            result |= Qualifiers.of("coherent" if word in _COHERENT else word)
    return result


def _layout(expressions: Expressions, setting: ast.Expression) -> Qualifiers:
    name = setting.target.at if isinstance(setting, ast.Assignment) else setting.at
    word = name.text.lower()
    if isinstance(setting, ast.Assignment) and word in _NUMBERS:
        return Qualifiers(values={word: expressions.constant_integer(setting.value)})
    if isinstance(setting, ast.Name) and (word in _WORDS or word in _FREE_PACKINGS):
        return Qualifiers.of("std140" if word in _FREE_PACKINGS else word)
    raise unsupported(f"`layout({name.text})`", name)


def declared_type(expressions: Expressions, node: ast.Expression, declarators: Sequence[ast.Declarator] = ()) -> Type:
    """A struct that is declared within a function or another struct moves to the top level."""
    if not isinstance(node, ast.Structure):
        if (type := expressions.type(node)) is None:
            while isinstance(node, ast.Index):
                node = node.base
            raise (
                invalid(f"`{node.at.text}` is no type", node.at)
                if expressions.scopes.candidates(node.at.text)
                else unknown(node.at)
            )
        if type == COUNTER and expressions.scopes.locals:
            raise unsupported("an `atomic_uint` that is no uniform", node.at)
        return type
    scopes = expressions.scopes
    module = scopes.globals.module
    first = declarators[0].at.text if declarators else "struct"
    name = node.name.text if node.name else f"{first[0].upper()}{first[1:]}Type"
    struct = Struct(node.name or node.at, name, module, is_local=bool(scopes.locals))
    read_members(expressions, struct, node.members, UNQUALIFIED)
    if node.name:
        scopes.declare(struct)
    module.add(struct, scopes.assumption)
    return struct


def initialised(expressions: Expressions, base: Type, node: ast.Declarator) -> tuple[Type, Value | None]:
    """The type of a variable, with the lengths that its value gives, and that value."""
    type = expressions.arrayed(base, node.dimensions)
    if type == VOID:
        raise invalid("nothing can be of the type `void`", node.at)
    value = expressions.typed(node.value, type) if node.value else None
    value = None if isinstance(value, Default) else value
    part = type
    while isinstance(part, Array) and part.size:
        part = part.element
    return value.type if value and isinstance(part, Array) else type, value


def read_members(expressions: Expressions, struct: Struct, block: ast.Block, inherited: Qualifiers) -> None:
    struct.is_one_line = block.is_one_line
    _Members(expressions, struct, inherited).items(block.items, ALWAYS)
    inner = [innermost(field.type) for field in struct.fields]
    struct.members = len(inner) + sum(each.members for each in inner if isinstance(each, Struct))
    if struct.members > limits.MEMBERS:
        raise OverLimit("with those of its structs, this has more members than", limits.MEMBERS, struct.at)
    struct.has_images = any(is_resource(each) or (isinstance(each, Struct) and each.has_images) for each in inner)


class _Members:
    def __init__(self, expressions: Expressions, struct: Struct, inherited: Qualifiers) -> None:
        self._expressions = expressions
        self._struct = struct
        self._inherited = inherited

    def items(self, items: Sequence[ast.Item], condition: Condition) -> None:
        """`condition` is that within the struct."""
        for item in items:
            if isinstance(item, Remark):
                self._struct.closing += item.text
            elif isinstance(item, Failure):
                raise item.problem
            elif isinstance(item, ast.Conditional):
                self._sides(item.condition, [item.then, item.otherwise], condition)
            elif isinstance(item, ast.Variables):
                try:
                    self._fields(item, condition)
                except Fork as fork:
                    self._expressions.checker.forks.spend(1, item.at)
                    self._sides(fork.condition, [[item], [item]], condition)

    def _sides(self, test: Condition, sides: Sequence[Sequence[ast.Item]], condition: Condition) -> None:
        scopes = self._expressions.scopes
        for where, items in zip((test, ~test), sides):
            if scopes.assumption.meets(where):
                is_certain = scopes.assumption.implies(where)
                with scopes.side(where):
                    try:
                        self.items(items, condition if is_certain else condition & where)
                    except Problem as problem:
                        scopes.globals.module.fail(problem, scopes.assumption)

    def _fields(self, node: ast.Variables, condition: Condition) -> None:
        expressions, struct = self._expressions, self._struct
        qualifiers = self._inherited | read_qualifiers(expressions, node.typed.qualifiers)
        base = declared_type(expressions, node.typed.type, node.declarators)
        fields = [
            Field(
                each.at,
                each.at.text,
                initialised(expressions, base, each)[0],
                qualifiers,
                condition,
                struct,
                each.before,
                each.after,
            )
            for each in node.declarators
        ]
        fields[0].before, fields[-1].after, struct.closing = struct.closing + node.before, node.after, ""
        struct.fields += fields
