"""The predeclared types that take arguments, and what may stand in them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Final

from shaderlang import limits
from shaderlang.check.origins import DeclaredStruct
from shaderlang.check.predeclared import ACCESS_WORDS, FORMAT_WORDS
from shaderlang.check.resolutions import (
    ImageTemplate,
    MatrixTemplate,
    Resolution,
    Template,
    TemplateFamily,
    VectorTemplate,
    ViewTemplate,
    describe,
)
from shaderlang.diagnostics.wording import quoted
from shaderlang.ir import types
from shaderlang.ir.layout import buffer_layout, layout_of
from shaderlang.ir.tree import Constant
from shaderlang.ir.types import (
    F32,
    I32,
    RAY_QUERY,
    U32,
    AccelerationStructure,
    Access,
    Array,
    Block,
    Enum,
    Image,
    MeshOutput,
    Sampler,
    Scalar,
    Type,
    View,
    ViewSpace,
)
from shaderlang.modules.index import Item
from shaderlang.query import Session
from shaderlang.source import Span
from shaderlang.syntax import ast

if TYPE_CHECKING:
    from shaderlang.check.expressions.checking import Checker

Arguments = Sequence[ast.Expression]

_HANDLES: Final = (Image, Sampler, AccelerationStructure)

#: How each family is written, for messages.
_FORMS: Final[dict[TemplateFamily, str]] = {
    "vector": "{}[f32]",
    "matrix": "{}[f32]",
    "array": "array[T, N]",
    "dyn_array": "dyn_array[T]",
    "atomic": "atomic[u32]",
    "stream": "stream[Vertex]",
    "pointer": "ptr[T]",
    "mesh_output": "mesh_output[Vertex]",
    "bitcast": "bitcast[T](x)",
    "view": "{}[T]",
    "block": "block[T]",
    "image": "{}[f32]",
}


def is_type(resolved: Resolution) -> bool:
    """Whether it is a type as it stands, as a bare `vec3` is."""
    return isinstance(resolved, Type) or (isinstance(resolved, Template) and resolved.family in _BARE_FAMILIES)


def as_type(checker: Checker, resolved: Resolution, node: ast.Expression) -> Type:
    if isinstance(resolved, Type):
        return resolved
    if isinstance(resolved, Template) and resolved.family in _BARE_FAMILIES:
        return _BARE_FAMILIES[resolved.family](checker, resolved, [])
    help = None
    if isinstance(resolved, Template) and describe(resolved) == "a type":
        needs = "its length" if resolved.argument else "arguments"
        help = f"write `{_FORMS[resolved.family].format(resolved.name)}`"
        raise checker.error("invalid-type", f"`{node.spelling}` needs {needs} here", node, help=help)
    if isinstance(resolved, Item) and isinstance(resolved.node, ast.Struct):
        help = f"give its arguments: `{node.spelling}[...]`"
    elif isinstance(resolved, Item) and isinstance(resolved.node, ast.Interface):
        help = f"use it as the bound of a generic parameter: `fn F[T: {node.spelling}](x: T)`"
    raise checker.error("not-a-type", f"`{node.spelling}` is {describe(resolved)}, not a type", node, help=help)


def is_bare_block(type: Type) -> bool:
    """Whether it is a struct that holds resources, and is not written as a `block`."""
    return isinstance(type, DeclaredStruct) and type.is_resource


def plain_type(checker: Checker, node: ast.Expression, subject: str) -> Type:
    """A type that `subject`, which holds a value, can have."""
    return as_plain(checker, checker.type(node), node, subject)


def as_plain(checker: Checker, type: Type, node: Span, subject: str) -> Type:
    if not type.is_plain:
        note = "a `dyn_array` lives only in a storage buffer"
        if is_bare_block(type):
            note = f"it holds resources, and so is only used as `block[{type}]`"
        elif type.is_resource:
            note = "images, samplers and buffers are declared in an `external` block, and can be parameters"
        elif type.has_atomics:
            note = "atomics live only in `shared` variables and storage buffers, passed as `shared[T]` or `storage[T]`"
        elif type is RAY_QUERY:
            note = "a query lives in a local variable, and is passed as `inout`"
        elif type.is_specialized:
            note = "such an array is a `shared` variable, a local one without a value, or the last of a buffer"
        raise checker.error("invalid-type", f"{subject} cannot be `{type}`", node, note=note)
    return type


def instantiate(checker: Checker, template: Template, node: ast.Index) -> Resolution:
    most = template.most_arguments
    if template.family not in _INSTANTIATORS or template.argument:
        raise checker.error("invalid-type", f"`{node.base.spelling}` takes no arguments in brackets", node)
    if len(node.arguments) > most:
        help = f"write `{_FORMS[template.family].format(template.name)}`"
        raise checker.error(
            "invalid-type", f"too many arguments for `{template.name}`", node.arguments[most], help=help
        )
    if template.family in _BARE_FAMILIES and isinstance(length := node.arguments[0], ast.Number):
        raise checker.error("not-a-type", f"`{length.spelling}` is a number, not a type", length, help=array_help(node))
    return _INSTANTIATORS[template.family](checker, template, node.arguments)


def array_help(node: ast.Index) -> str:
    return f"an array type is written `array[{node.base.spelling}, {node.arguments[0].spelling}]`"


def has_bytes(type: Type) -> bool:
    """Whether a struct, an array or a buffer can hold it."""
    return not type.is_resource and type is not RAY_QUERY


def check_parts(session: Session, content: Type, span: Span) -> None:
    if content.parts > limits.TYPE_PARTS:
        raise session.over_limit("this buffer has more nested members than", limits.TYPE_PARTS, span)


def within_limits(checker: Checker, type: Type, span: Span) -> Type:
    if type.depth > limits.NESTING:
        raise checker.session.over_limit("types nest deeper than", limits.NESTING, span)
    if not type.is_resource and not type.is_literal and layout_of(type, "std430").size > limits.TYPE_BYTES:
        raise checker.session.over_limit(f"`{type}` is larger than", "2 GiB", span)
    return type


def array_of(checker: Checker, element: Type, length: int, span: Span) -> Type:
    _check_element(checker, element, span)
    return within_limits(checker, types.array(element, length), span)


def _check_element(checker: Checker, element: Type, span: Span) -> None:
    if isinstance(element, Block):
        from shaderlang.check.declarations import blocks

        blocks.check_element(checker, element, span)
        return
    is_buffer = isinstance(element, View) and element.space in ("uniform", "storage")
    if element.is_unsized or not (has_bytes(element) or is_buffer or isinstance(element, _HANDLES)):
        raise checker.error("invalid-type", f"an array cannot hold `{element}`", span)


def _component(
    checker: Checker, template: Template, arguments: Arguments, fits: Callable[[Scalar], bool], wanted: str
) -> Scalar:
    scalar = checker.type(arguments[0]) if arguments else F32
    if not isinstance(scalar, Scalar) or isinstance(scalar, Enum) or not fits(scalar):
        raise checker.error("invalid-type", f"`{template.name}` holds {wanted}, not `{scalar}`", arguments[0])
    return scalar


def _vector(checker: Checker, template: VectorTemplate, arguments: Arguments) -> Type:
    return types.vector(_component(checker, template, arguments, lambda _: True, "numbers or `bool`"), template.size)


def _matrix(checker: Checker, template: MatrixTemplate, arguments: Arguments) -> Type:
    scalar = _component(checker, template, arguments, lambda each: each.is_float, "floats")
    return types.matrix(scalar, template.columns, template.rows)


def _atomic(checker: Checker, template: Template, arguments: Arguments) -> Type:
    allowed = types.ATOMIC_SCALARS
    return types.atomic(_component(checker, template, arguments, allowed.__contains__, quoted(allowed, "or")))


def _array(checker: Checker, template: Template, arguments: Arguments) -> Resolution:
    element = checker.type(arguments[0])
    if template.family == "dyn_array":
        return array_of(checker, element, 0, arguments[0])
    if len(arguments) == 1:
        return Template(template.name, template.family, argument=element)
    value = checker.value(arguments[1])
    if not isinstance(value, Constant):
        from shaderlang.check.expressions import extents

        if extents.is_open(checker, value, arguments[1]):
            _check_element(checker, element, arguments[0])
            return within_limits(checker, extents.array(checker, element, value, arguments[1]), arguments[1])
    length = checker.as_natural(value, arguments[1], 1, 2**63)
    if element.is_resource and length > limits.ARRAY_ELEMENTS:
        raise checker.session.over_limit("this array has more resources than", limits.ARRAY_ELEMENTS, arguments[1])
    return array_of(checker, element, length, Span(arguments[0].source, arguments[0].start, arguments[1].end))


def word(checker: Checker, node: ast.Expression, words: dict[int, str], what: str) -> Any:
    value = checker.resolve(node)
    if not isinstance(value, Constant) or value.type is not U32 or value.data not in words:
        note = f"that is {quoted(words.values(), 'or')}"
        raise checker.error("invalid-type", f"expected {what}, found `{node.spelling}`", node, note=note)
    return words[value.data]


def _access(checker: Checker, arguments: Arguments) -> Access:
    return word(checker, arguments[1], ACCESS_WORDS, "an access mode") if len(arguments) > 1 else "readwrite"


def _view(checker: Checker, template: ViewTemplate, arguments: Arguments) -> Type:
    node, space = arguments[0], template.space
    view = view_of(checker, space, checker.type(node), node)
    return types.view(space, view.content, _access(checker, arguments)) if len(arguments) > 1 else view


def view_of(checker: Checker, space: ViewSpace, content: Type, node: Span) -> View:
    if space == "workgroup":
        if not has_bytes(content) or content.is_unsized:
            raise checker.error("invalid-type", f"a `shared` variable cannot be `{content}`", node)
        return types.view(space, content, "readwrite")
    is_bare = content.is_specialized and not content.has_atomics and not content.is_unsized
    if space in ("uniform", "push_constant") and not is_bare:
        as_plain(checker, content, node, f"the content of a `{space}`")
    if space == "task_payload" and (content.is_unsized or content.is_specialized):
        note = "every array in a payload has a constant length"
        raise checker.error("invalid-type", f"a payload cannot hold `{content}`", node, note=note)
    if not has_bytes(content):
        raise checker.error("invalid-type", f"a buffer cannot hold `{content}`", node)
    if content.is_specialized:
        from shaderlang.check.expressions import extents

        extents.check_buffer(checker, content, node)
    check_parts(checker.session, content, node)
    if buffer_layout(content, space).size > limits.TYPE_BYTES:
        raise checker.session.over_limit(f"`{content}` is larger than", "2 GiB", node)
    return types.view(space, content, "readwrite" if space in ("storage", "task_payload") else "readonly")


def _block(checker: Checker, template: Template, arguments: Arguments) -> Type:
    from shaderlang.check.declarations import blocks

    return blocks.instantiate(checker, arguments[0])


def _image(checker: Checker, template: ImageTemplate, arguments: Arguments) -> Type:
    kind, shape, is_depth = template.kind, template.shape, template.is_depth
    allowed = [F32] if is_depth else [F32, I32, U32]
    component = _component(checker, template, arguments, allowed.__contains__, quoted(allowed, "or"))
    if kind != "texture":
        return types.image(kind, shape, is_depth, component)
    format = word(checker, arguments[2], FORMAT_WORDS, "an image format") if len(arguments) > 2 else None
    if format and types.IMAGE_FORMATS[format] is not component:
        message = f"the texels of `{format}` are `{types.IMAGE_FORMATS[format]}`, not `{component}`"
        raise checker.error("invalid-type", message, arguments[2])
    return types.image(kind, shape, is_depth, component, _access(checker, arguments), format)


def _pointer(checker: Checker, template: Template, arguments: Arguments) -> Type:
    from shaderlang.check.expressions import pointers

    return pointers.instantiate(checker, arguments)


def _mesh_output(checker: Checker, template: Template, arguments: Arguments) -> Type:
    vertex, *rest = [plain_type(checker, each, "an output of a mesh") for each in arguments]
    made: Type = vertex.derived.setdefault(("mesh", *rest), MeshOutput(vertex, rest[0] if rest else None, arguments[0]))
    return made


def is_handle(type: Type) -> bool:
    return isinstance(type.element if isinstance(type, Array) else type, _HANDLES)


#: Those that mean `[f32]` without arguments.
_BARE_FAMILIES: Final[dict[TemplateFamily, Callable[[Checker, Any, Arguments], Type]]] = {
    "vector": _vector,
    "matrix": _matrix,
    "image": _image,
}
#: Each takes the subclass of `Template` that its family has.
_INSTANTIATORS: Final[dict[TemplateFamily, Callable[[Checker, Any, Arguments], Resolution]]] = {
    **_BARE_FAMILIES,
    "array": _array,
    "dyn_array": _array,
    "atomic": _atomic,
    "view": _view,
    "block": _block,
    "pointer": _pointer,
    "mesh_output": _mesh_output,
    "stream": lambda checker, _, arguments: types.stream(plain_type(checker, arguments[0], "a vertex")),
    "bitcast": lambda checker, _, arguments: Template("bitcast", "bitcast", argument=checker.type(arguments[0])),
}
