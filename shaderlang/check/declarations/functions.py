"""The queries about a function: its header, its signature for each choice of resources, and its body."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from typing import TYPE_CHECKING

from shaderlang import limits
from shaderlang.check import attributes
from shaderlang.check.declarations import entry_points, generics, top_level
from shaderlang.check.expressions import checking, typenames
from shaderlang.check.origins import Archetype, Instance
from shaderlang.check.resolutions import Bindings, Resolution
from shaderlang.diagnostics import Reported
from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.attribute_forms import Site
from shaderlang.ir.attribute_values import NO_ATTRIBUTES, Attributes
from shaderlang.ir.attributes import CAPABILITY, ENTRY, EXTENSION, PURE, SPIRV
from shaderlang.ir.stages import MESH
from shaderlang.ir.tree import Apply, Constant, Function, Place, Signature, Value, Variable, as_place
from shaderlang.ir.types import I32, RAY_QUERY, VOID, Access, Atomic, Field, Pointer, Type, View
from shaderlang.modules.index import Item
from shaderlang.query import FAILED, Failed, Session, query
from shaderlang.source import Span
from shaderlang.syntax import ast

if TYPE_CHECKING:
    from shaderlang.check.declarations.instructions import Declared

#: A field, a constant index, or the type of a run-time index and whether it is `non_uniform`.
ResourceStep = Field | int | tuple[Type, bool]
#: The image or buffer behind an argument, and the way to it.
Resource = tuple[Variable, tuple[ResourceStep, ...]]

_OF_INSTRUCTIONS = frozenset([SPIRV, CAPABILITY, EXTENSION, PURE])


class Header:
    """What a call needs to know. A type is `None` where it has an error."""

    def __init__(
        self,
        item: Item,
        bindings: Bindings,
        types: Sequence[Type | None],
        result: Type | None,
        attributes: Attributes,
        parameter_attributes: Sequence[Attributes],
        result_attributes: Attributes,
    ) -> None:
        self.item = item
        self.bindings = bindings
        self.types = types
        self.result = result
        self.attributes = attributes
        self.parameter_attributes = parameter_attributes
        self.result_attributes = result_attributes
        #: What a function without a body stands for.
        self.instruction: Declared | None = None


class CheckedBody:
    def __init__(self, function: Function, mentions: Mapping[Variable | Signature, Span]) -> None:
        self.function = function
        #: The functions and variables that its text names, whether or not folding has kept the code.
        self.mentions = mentions
        #: The functions among those.
        self.callees = [(each, span) for each, span in mentions.items() if isinstance(each, Signature)]


@query
def header(session: Session, item: Item, bindings: Bindings) -> Header:
    node = item.function
    if bindings:
        session.count_instance()
    checker = checking.Checker(session, item.namespace, bindings)
    made = read_header(
        checker, item, bindings, attributes.read(checker, node.attributes, Site.METHOD if item.owner else Site.FUNCTION)
    )
    entry_points.check_header(session, node, made)
    if item.owner is None and (node.body is None or not _OF_INSTRUCTIONS.isdisjoint(made.attributes.spans)):
        from shaderlang.check.declarations import instructions

        made.instruction = instructions.declared(checker, made)
    return made


def read_header(checker: checking.Checker, item: Item, bindings: Bindings, written: Attributes) -> Header:
    node = item.function
    if len(node.parameters) > limits.PARAMETERS:
        raise checker.session.over_limit("this function has more parameters than", limits.PARAMETERS, node.name)
    is_entry = ENTRY in written.spans
    types: list[Type | None] = []
    seen: dict[str, Span] = {}
    for parameter in node.parameters:
        top_level.is_new(checker, seen, parameter.name)
        try:
            types.append(_parameter_type(checker, parameter, not types, SPIRV in written.spans))
        except Reported:
            types.append(None)
    result: Type | None = None
    with suppress(Reported):
        result = (
            typenames.plain_type(checker, node.result.type, "a result") if node.result and node.result.type else VOID
        )
    made = Header(
        item,
        bindings,
        types,
        result,
        written,
        [
            attributes.read(checker, each.attributes, Site.PARAMETER if is_entry else Site.LOCAL)
            for each in node.parameters
        ],
        attributes.read(checker, node.result.attributes, Site.RESULT if is_entry else Site.OTHER)
        if node.result
        else NO_ATTRIBUTES,
    )
    for each, type, own in zip(
        [*node.parameters, node.result], [*types, result], [*made.parameter_attributes, made.result_attributes]
    ):
        if own is not NO_ATTRIBUTES and each and type:
            attributes.check_builtin(checker, own, type, each)
            attributes.refuse_uninitialized(checker, own)
    return made


def _parameter_type(checker: checking.Checker, parameter: ast.Parameter, is_first: bool, takes_atomics: bool) -> Type:
    name = parameter.name
    if parameter.type is None:
        self_type = checker.scope.get("Self")
        if name.text != "self":
            raise checker.error("invalid-type", f"`{name.text}` needs a type", name, help=f"write `{name.text}: f32`")
        if not is_first or not isinstance(self_type, Type) or parameter.mode == "out":
            note = "`self` or `inout self` is the first parameter of a method in an `impl` or an interface"
            raise checker.error("invalid-impl", f"`{parameter.spelling}` cannot stand here", parameter, note=note)
        if not self_type.is_plain:
            message = f"`{self_type}` cannot be copied, so it cannot be `self`"
            raise checker.error(
                "invalid-type",
                message,
                parameter,
                help="take its buffer or its address: `self: storage[Self]`, `self: ptr[Self]`",
            )
        return self_type
    type = checker.type(parameter.type)
    content = type.content if isinstance(type, View) else type
    if isinstance(type, Pointer) and name.text == "self" and checker.scope.get("Self") is not type:
        from shaderlang.check.expressions.pointers import pointee

        content = pointee(checker.session, type).type
    if name.text == "self" and is_first and checker.scope.get("Self", content) is not content:
        message = f"`self` is `{checker.scope['Self']}`, not `{type}`"
        raise checker.error("type-mismatch", message, parameter.type, help="write `self` without a type")
    is_lent = type is RAY_QUERY or (takes_atomics and isinstance(type, Atomic))
    if (type.is_resource and parameter.mode == "in") or (is_lent and parameter.mode == "inout"):
        return type
    return typenames.plain_type(
        checker, parameter.type, f"an `{parameter.mode}` parameter" if type.is_resource else "a parameter"
    )


def noting_use(session: Session, item: Item, bindings: Bindings, use: Span) -> AbstractContextManager[None]:
    """Errors within a generic declaration that are asked for here point at this use too."""
    own = tuple(binding for binding in bindings if binding[0] != "Self")
    return session.explaining(item.node, (use, f"in this use, as `{top_level.instance_name(item.name.text, own)}`"))


@query
def signature(session: Session, header: Header, resources: tuple[Resource, ...] | None) -> Instance:
    """With `None` for resources, each such parameter is a variable of its own, which no target could bind."""
    node = header.item.function
    if resources:
        session.count_instance()
    given = iter(resources or ())
    parameters: list[Variable] = []
    scope: list[tuple[ast.Name, Resolution | Failed]] = []
    words = [argument.name for name, argument in header.bindings if name == "Self" and isinstance(argument, Type)]
    words.append(node.name.text)
    written = header.attributes
    narrows_access = False
    for parameter, type, own in zip(node.parameters, header.types, header.parameter_attributes):
        name = parameter.name
        resolved: Resolution | Failed = FAILED
        if type and not type.is_resource:
            is_fixed = parameter.type is None and parameter.mode == "in"
            access: Access = "readonly" if is_fixed else "readwrite"
            resolved = Variable(name.text, type, name, access=access, attributes=own, mode=parameter.mode)
            parameters.append(resolved)
        elif type and resources is None:
            resolved = top_level.resource_variable(name.text, type, name)
            if resolved.space == "task_payload" and written.get(ENTRY) is MESH:
                resolved.access = "readonly"
        elif type:
            resolved = _resource_place(name, next(given), parameters)
            words += [resolved.root.name] * (resolved.root.space != "stream")
            narrows_access |= (
                type.access != resolved.root.access if isinstance(type, View) else type is not resolved.type
            )
        scope.append((name, resolved))
    if len(parameters) > limits.PARAMETERS:
        raise session.over_limit("this function has more parameters than", limits.PARAMETERS, node.name)
    made = Signature("_".join(words), parameters, header.result or VOID, node.name, written, header.result_attributes)
    if ENTRY in written:
        made.doc = ast.documentation(node)
        by_space = {each.space: each for _, each in scope if isinstance(each, Variable)}
        made.stream, made.task_payload = by_space.get("stream"), by_space.get("task_payload")
    return Instance(made, header.item, header.bindings, scope, narrows_access, header.result is None)


def _resource_place(name: ast.Name, resource: Resource, parameters: list[Variable]) -> Place:
    """What a parameter that is a resource stands for. Its run-time indices become parameters."""
    root, steps = resource
    place: Value = tree.whole(root, name)
    for step in steps:
        index: tree.Step
        if isinstance(step, tuple):
            parameters.append(Variable(f"{name.text}_index", step[0], name))
            index = tree.whole(parameters[-1])
            index = Apply(index.type, ops.NON_UNIFORM, [index], name) if step[1] else index
        else:
            index = step if isinstance(step, Field) else Constant(I32, step)
        place = tree.part(place, index, name)
    return as_place(place)


def standalone(session: Session, item: Item, bindings: Bindings = ()) -> Instance:
    """The signature of a function apart from any call."""
    made = header(session, item, bindings)
    return signature(session, made, None if any(type and type.is_resource for type in made.types) else ())


@query
def body(session: Session, signature: Signature) -> CheckedBody:
    # It subclasses the checker of expressions, which needs this module in turn.
    from shaderlang.check.statements.body import BodyChecker

    instance = instance_of(signature)
    if instance.body:
        return instance.body
    if instance.item.function.body is None:
        raise Reported  # An `impl` lacks this method, and has its error.
    bounds = generics.interface_bounds(session, instance.item) if instance.bindings else {}
    if bounds or instance.narrows_access:
        # This use may offer more than the declaration promises, so check the body against the promise too.
        with suppress(Reported):
            abstract = standalone(session, instance.item, generics.promised(session, instance, bounds))
            if abstract is not signature:
                body(session, abstract)
        # Without an error, it only met a constant that the promise alone cannot tell, such as `T.Count()`.
        if any(each.severity == "error" for each in session.collected()):
            raise Reported
    checker = BodyChecker(session, signature, instance)
    checker.bounds = list(bounds.values())
    checked = checker.check(instance.item.function)
    return CheckedBody(Function(signature, checked, checker.is_incomplete), checker.mentions)


def instance_of(signature: Signature) -> Instance:
    if not isinstance(signature, Instance):
        raise TypeError(f"`{signature.name}` was not made by the checker")
    return signature


def runnable(session: Session, signature: Signature) -> Function:
    self_type = dict(instance_of(signature).bindings).get("Self")
    if isinstance(self_type, Archetype):
        raise Reported  # Even a default may be replaced by the type that this stands for.
    checked = body(session, signature)
    if checked.function.is_incomplete:
        raise Reported
    return checked.function
