"""The types and signatures that the checker makes, which remember their declaration and generic arguments."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from shaderlang.check.resolutions import Bindings, Resolution
from shaderlang.diagnostics.wording import quoted
from shaderlang.ir.attribute_values import Attributes
from shaderlang.ir.attributes import FORMAT, OFFSET
from shaderlang.ir.tree import Constant, Signature, Variable
from shaderlang.ir.types import Access, Enum, Field, Pointer, Struct, Type
from shaderlang.modules.index import Item, find_attribute
from shaderlang.query import Failed
from shaderlang.source import Span
from shaderlang.syntax import ast

if TYPE_CHECKING:
    from shaderlang.check.declarations.functions import CheckedBody


class DeclaredStruct(Struct):
    """The type of a `struct` declaration, for one choice of its generic arguments."""

    def __init__(
        self,
        name: str,
        fields: Sequence[Field],
        attributes: Attributes,
        item: Item,
        bindings: Bindings,
        removed_fields: Mapping[str, Span],
        failed_fields: Sequence[str],
    ) -> None:
        # A `format` counts though `cond` has removed its field, so that the struct is a vertex in every variant.
        places_fields = any([OFFSET in field.attributes for field in fields]) and not any(  # noqa: C419
            find_attribute(field, FORMAT.name) for field in item.struct.fields
        )
        doc = ast.documentation(item.struct)
        super().__init__(name, fields, item.name, attributes, item.namespace.mode, doc, places_fields)
        self.item = item
        self.bindings = bindings
        #: The `cond` attribute of each field that it removed.
        self.removed_fields = removed_fields
        #: Fields whose own error has been reported.
        self.failed_fields = failed_fields


class DeclaredEnum(Enum):
    def __init__(self, item: Item, members: dict[str, int], doc: str, member_docs: Sequence[str]) -> None:
        super().__init__(item.name.text, members, doc, member_docs)
        self.item = item


class DeclaredPointer(Pointer):
    def __init__(self, name: str, target: Type | tuple[Item, Bindings], access: Access, is_coherent: bool) -> None:
        super().__init__(name, access, is_coherent)
        #: A struct is held by its declaration, since it may not have been checked yet.
        self.target = target


class Archetype(Struct):
    """Stands for any type that implements some interfaces, so that a generic body can use nothing else of it."""

    def __init__(self, name: str, interfaces: Sequence[Item], span: Span) -> None:
        super().__init__(name, [], span)
        #: None, for an interface's `alias`.
        self.interfaces = interfaces

    @property
    def promise(self) -> str:
        """For the note of an error."""
        if not self.interfaces:
            return f"`{self}` may be any plain type, so it has no members"
        return f"`{self}` offers only the members of {quoted(each.name.text for each in self.interfaces)}"


def declaration_of(type: Type) -> Item | None:
    return type.item if isinstance(type, (DeclaredStruct, DeclaredEnum)) else None


class BareConstant(Constant):
    """The value of a `const` that is declared with a bare literal and no type."""

    def __init__(self, value: Constant, literal: Constant) -> None:
        super().__init__(value.type, value.data)
        self.literal = literal


class BlockVariable(Variable):
    """A `block[T]`, or an array of them. It never reaches the typed tree: what a shader uses are its parts."""

    def __init__(
        self,
        name: str,
        type: Type,
        span: Span,
        attributes: Attributes,
        buffer: Variable | None,
        resources: Mapping[tuple[Field, ...], Variable],
    ) -> None:
        super().__init__(name, type, span, "handle", "readonly", attributes=attributes)
        #: The uniform buffer of its plain fields.
        self.buffer = buffer
        #: By the fields that lead to each.
        self.resources = resources

    @property
    def parts(self) -> list[Variable]:
        return [*([self.buffer] if self.buffer else []), *self.resources.values()]


class Generated(Signature):
    """The signature of a function that the checker writes itself."""

    def __init__(self, name: str, parameters: Sequence[Variable], result: Type, span: Span) -> None:
        super().__init__(name, parameters, result, span)
        #: `None` if it stands for a constant that only a generic argument can tell.
        self.body: CheckedBody | None = None


class Instance(Signature):
    """The signature of a declared function, with its generic arguments and the resources that it is given."""

    def __init__(
        self,
        signature: Signature,
        item: Item,
        bindings: Bindings,
        scope: Sequence[tuple[ast.Name, Resolution | Failed]],
        narrows_access: bool,
        result_failed: bool,
        removed: Sequence[ast.Parameter] = (),
    ) -> None:
        super().__init__(
            signature.name,
            signature.parameters,
            signature.result,
            signature.span,
            signature.attributes,
            signature.result_attributes,
            signature.stream,
            signature.doc,
            signature.task_payload,
        )
        self.item = item
        self.bindings = bindings
        #: What each parameter's name means in the body.
        self.scope = scope
        #: Whether it was given buffers or images that allow more than their parameters do.
        self.narrows_access = narrows_access
        #: Whether the result type has an error.
        self.result_failed = result_failed
        #: The parameters that `cond` has removed.
        self.removed = removed
        #: Of an entry point that a pipeline was turned into.
        self.body: CheckedBody | None = None

    def with_signature(self, signature: Signature) -> Instance:
        return Instance(
            signature, self.item, self.bindings, self.scope, self.narrows_access, self.result_failed, self.removed
        )
