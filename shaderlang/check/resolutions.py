"""What a name or an expression can stand for, besides a value or a type."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Literal, NamedTuple

from shaderlang.ir.operation import Operation
from shaderlang.ir.prototypes import domain_of
from shaderlang.ir.tree import Value, Variable
from shaderlang.ir.types import ImageKind, Shape, Type, ViewSpace, image_word, view_word
from shaderlang.modules.index import Item, Namespace
from shaderlang.syntax import ast


class ConstArgument(NamedTuple):
    """The value of a `const N` parameter. Unlike a `Constant`, it equals its like."""

    type: Type
    data: Hashable


GenericArgument = Type | ConstArgument
#: The generic parameters in scope, `Self` among them, with their arguments.
Bindings = tuple[tuple[str, GenericArgument], ...]


TemplateFamily = Literal[
    "vector",
    "matrix",
    "image",
    "array",
    "dyn_array",
    "atomic",
    "view",
    "block",
    "stream",
    "pointer",
    "mesh_output",
    "bitcast",
    "const_assert",
    "bound",
    "constants",
]


class Template:
    """A predeclared name that takes arguments in brackets, such as `vec3`, `array` or `bitcast`."""

    def __init__(
        self, name: str, family: TemplateFamily, most_arguments: int = 1, argument: Type | None = None
    ) -> None:
        self.name = name
        self.family = family
        self.most_arguments = most_arguments
        #: The `T` of an `array[T]` or a `bitcast[T]`, which is still no type and can only be called.
        self.argument = argument


class VectorTemplate(Template):
    def __init__(self, size: int) -> None:
        super().__init__(f"vec{size}", "vector")
        self.size = size


class MatrixTemplate(Template):
    def __init__(self, name: str, columns: int, rows: int) -> None:
        super().__init__(name, "matrix")
        self.columns = columns
        self.rows = rows


class ImageTemplate(Template):
    def __init__(self, kind: ImageKind, shape: Shape, is_depth: bool = False) -> None:
        super().__init__(image_word(kind, shape, is_depth), "image", 3 if kind == "texture" else 1)
        self.kind = kind
        self.shape = shape
        self.is_depth = is_depth


class ViewTemplate(Template):
    def __init__(self, space: ViewSpace) -> None:
        super().__init__(view_word(space), "view", 2 if space == "storage" else 1)
        self.space = space


class Bound(Template):
    """`Float`, `Integer` or `Number`."""

    def __init__(self, name: str, domain: str) -> None:
        super().__init__(name, "bound", 0)
        self.domain = domain_of(domain)


class ConstantGroup(Template):
    """A name whose members are `u32` constants, such as `ray_flags`."""

    def __init__(self, name: str, members: Mapping[str, int]) -> None:
        super().__init__(name, "constants", 0)
        self.members = members


class Callee:
    """A function, with as many of its generic arguments as are known."""

    def __init__(self, item: Item, bindings: Bindings = (), required: Item | None = None) -> None:
        self.item = item
        self.bindings = bindings
        #: In a call through a bound, the interface's declaration of the method. Its names and defaults then count.
        self.required = required

    @property
    def declaration(self) -> Item:
        """The declaration that a call is written against."""
        return self.required or self.item

    def with_bindings(self, bindings: Bindings) -> "Callee":
        return Callee(self.item, bindings, self.required)


class Overloads:
    """Functions or methods of one name, of which a call takes one."""

    def __init__(self, callees: Sequence[Callee]) -> None:
        self.callees = callees


class LocalName:
    """Tells the editor that a name is declared in its function, where its resolution does not show that."""

    def __init__(self, declaration: ast.Name | None) -> None:
        #: `None` for a generic parameter.
        self.declaration = declaration


#: An `Item` is a generic struct, an interface, a named external block or a pipeline.
Resolution = Value | Variable | Type | Template | Callee | Overloads | Operation | Namespace | Item

_ITEM_KINDS = {
    ast.Struct: "generic struct",
    ast.Interface: "interface",
    ast.External: "external block",
    ast.Pipeline: "pipeline",
    ast.PipelineInstance: "pipeline",
}


def describe(resolved: Resolution) -> str:
    """What it is, to follow "is"."""
    if isinstance(resolved, (Value, Variable)):
        return "a literal" if resolved.type.is_literal else f"a value of type `{resolved.type}`"
    if isinstance(resolved, Item):
        kind = _ITEM_KINDS[type(resolved.node)]
        return f"{'an' if kind[0] in 'ei' else 'a'} {kind}"
    if isinstance(resolved, ConstantGroup):
        return "a group of constants"
    if isinstance(resolved, Template) and resolved.family in ("bitcast", "const_assert", "bound"):
        return "a bound for generic parameters" if resolved.family == "bound" else "a function"
    if isinstance(resolved, Namespace):
        return "a module"
    return "a type" if isinstance(resolved, (Type, Template)) else "a function"
