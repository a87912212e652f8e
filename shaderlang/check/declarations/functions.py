"""The queries about a function: its header, its signature for each choice of resources, and its body."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from typing import TYPE_CHECKING

from shaderlang import limits
from shaderlang.check import attributes
from shaderlang.check.declarations import entry_points, generics, top_level
from shaderlang.check.expressions import checking, typenames
from shaderlang.check.origins import Archetype, Generated, Instance
from shaderlang.check.resolutions import Bindings, Resolution
from shaderlang.diagnostics import Reported
from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.attribute_forms import Site
from shaderlang.ir.attribute_values import NO_ATTRIBUTES, Attributes
from shaderlang.ir.attributes import CAPABILITY, ENTRY, EXTENSION, OPERATOR, PURE, SPIRV
from shaderlang.ir.layout import Layout
from shaderlang.ir.stages import MESH
from shaderlang.ir.tree import Apply, Constant, Function, Place, Signature, Value, Variable, as_place
from shaderlang.ir.types import I32, RAY_QUERY, VOID, Access, Atomic, Block, Field, Pointer, Struct, Type, View
from shaderlang.modules.index import Item, find_attribute
from shaderlang.query import FAILED, Failed, Session, query
from shaderlang.source import Span
from shaderlang.syntax import ast

if TYPE_CHECKING:
    from shaderlang.check.declarations.instructions import Declared

#: A field, a constant index, the type of a run-time index and whether it is `non_uniform`, or that of a pointer and
#: the layout of its target.
ResourceStep = Field | int | tuple[Type, bool | Layout]
#: The image, buffer or other variable behind an argument, and the way to it.
Resource = tuple[Variable, tuple[ResourceStep, ...]]

#: For the offset of each member's name or operator in a body, the bounds that it was found through.
Through = Mapping[int, Sequence[Item]]

_OF_INSTRUCTIONS = frozenset([SPIRV, CAPABILITY, EXTENSION, PURE])


class Header:
    """What a call needs to know. A type is `None` where it has an error."""

    def __init__(
        self,
        item: Item,
        bindings: Bindings,
        parameters: Sequence[ast.Parameter],
        types: Sequence[Type | None],
        result: Type | None,
        attributes: Attributes,
        parameter_attributes: Sequence[Attributes],
        result_attributes: Attributes,
    ) -> None:
        self.item = item
        self.bindings = bindings
        #: Less those that `cond` removes.
        self.parameters = parameters
        self.types = types
        self.result = result
        self.attributes = attributes
        self.parameter_attributes = parameter_attributes
        self.result_attributes = result_attributes
        #: What a function without a body stands for.
        self.instruction: Declared | None = None


class CheckedBody:
    def __init__(
        self, function: Function, mentions: Mapping[Variable | Signature, Span], through: Through | None = None
    ) -> None:
        self.function = function
        self.through = through or {}
        #: The functions and variables that its text names, whether or not folding has kept the code.
        self.mentions = mentions
        #: The functions among those.
        self.callees = [(each, span) for each, span in mentions.items() if isinstance(each, Signature)]
        #: The variables among those, by the names in their declarations.
        self.declarations = [each.span for each in mentions if isinstance(each, Variable)]


@query
def header(session: Session, item: Item, bindings: Bindings) -> Header:
    node = item.function
    if bindings:
        session.count_instance()
    checker = generics.checker_of(session, item, bindings)
    made = read_header(
        checker, item, bindings, attributes.read(checker, node.attributes, Site.METHOD if item.owner else Site.FUNCTION)
    )
    entry_points.check_header(session, node, made)
    if OPERATOR in made.attributes:
        from shaderlang.check.declarations.operator_methods import check_operator

        check_operator(checker, made)
    if item.owner is None and (node.body is None or not _OF_INSTRUCTIONS.isdisjoint(made.attributes.spans)):
        from shaderlang.check.declarations import instructions

        made.instruction = instructions.declared(checker, made)
    return made


def read_header(checker: checking.Checker, item: Item, bindings: Bindings, written: Attributes) -> Header:
    node = item.function
    if len(node.parameters) > limits.PARAMETERS:
        raise checker.session.over_limit("this function has more parameters than", limits.PARAMETERS, node.name)
    is_entry = ENTRY in written.spans
    parameters: list[ast.Parameter] = []
    types: list[Type | None] = []
    seen: dict[str, Span] = {}
    for parameter in node.parameters:
        try:
            if is_entry and parameter.attributes and not is_kept(checker, parameter):
                continue
            top_level.is_new(checker, seen, parameter.name)
            types.append(_parameter_type(checker, parameter, not types, SPIRV in written.spans))
        except Reported:
            types.append(None)
        parameters.append(parameter)
        if parameter.default and (is_entry or parameter.mode != "in"):
            subject = "a parameter of an entry point" if is_entry else f"an `{parameter.mode}` parameter"
            checker.error("invalid-argument", f"{subject} has no default", parameter.default)
    result: Type | None = None
    with suppress(Reported):
        result = (
            typenames.plain_type(checker, node.result.type, "a result") if node.result and node.result.type else VOID
        )
    made = Header(
        item,
        bindings,
        parameters,
        types,
        result,
        written,
        [attributes.read(checker, each.attributes, Site.PARAMETER if is_entry else Site.LOCAL) for each in parameters],
        attributes.read(checker, node.result.attributes, Site.RESULT if is_entry else Site.OTHER)
        if node.result
        else NO_ATTRIBUTES,
    )
    for each, type, own in zip(
        [*parameters, node.result], [*types, result], [*made.parameter_attributes, made.result_attributes]
    ):
        if own is not NO_ATTRIBUTES and each and type:
            attributes.check_builtin(checker, own, type, each)
            attributes.refuse_uninitialized(checker, own)
    return made


def is_kept(checker: checking.Checker, node: ast.Declaration) -> bool:
    """Whether a parameter, or a block of a pipeline, is there under these options."""
    cond = find_attribute(node, "cond")
    if cond is None or len(cond.arguments) != 1 or checker.truth(cond.arguments[0]):
        return True
    checker.skip(node)
    return False


def is_reference(type: Type) -> bool:
    """Whether a parameter of the type refers to its argument, which so becomes part of the function's signature."""
    return type.is_resource or isinstance(type, Atomic)


@query
def default_of(session: Session, item: Item, bindings: Bindings, index: int) -> Constant:
    parameter, type = item.function.parameters[index], header(session, item, bindings).types[index]
    assert parameter.default and parameter.type
    if type is None or parameter.mode != "in":
        raise Reported
    if not type.is_plain:
        raise session.error("invalid-argument", f"a `{type}` has no default", parameter.default)
    checker = generics.checker_of(session, item, bindings)
    return checker.constant(parameter.default, type, (parameter.type, "because of this type"))


def _parameter_type(checker: checking.Checker, parameter: ast.Parameter, is_first: bool, takes_atomics: bool) -> Type:
    name = parameter.name
    if parameter.type is None:
        self_type = checker.scope.get("Self")
        if name.text != "self":
            raise checker.error("invalid-type", f"`{name.text}` needs a type", name, help=f"write `{name.text}: f32`")
        if not is_first or not isinstance(self_type, Type) or parameter.mode == "out":
            note = "`self` or `inout self` is the first parameter of a method in an `impl` or an interface"
            raise checker.error("invalid-impl", f"`{parameter.spelling}` cannot stand here", parameter, note=note)
        if typenames.is_bare_block(self_type) and isinstance(self_type, Struct) and parameter.mode == "in":
            from shaderlang.check.declarations import blocks

            return blocks.of_struct(checker, self_type, parameter)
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
    content = type.content if isinstance(type, (View, Block)) else type
    if isinstance(type, Pointer) and name.text == "self" and checker.scope.get("Self") is not type:
        from shaderlang.check.expressions.pointers import pointee

        content = pointee(checker.session, type).type
    if name.text == "self" and is_first and checker.scope.get("Self", content) is not content:
        message = f"`self` is `{checker.scope['Self']}`, not `{type}`"
        raise checker.error("type-mismatch", message, parameter.type, help="write `self` without a type")
    is_lent = type is RAY_QUERY or (takes_atomics and isinstance(type, Atomic))
    if (is_reference(type) and parameter.mode == "in" and not typenames.is_bare_block(type)) or (
        is_lent and parameter.mode == "inout"
    ):
        return type
    return typenames.plain_type(
        checker,
        parameter.type,
        f"an `{parameter.mode}` parameter" if is_reference(type) and parameter.mode != "in" else "a parameter",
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
    for parameter, type, own in zip(header.parameters, header.types, header.parameter_attributes):
        name = parameter.name
        resolved: Resolution | Failed = FAILED
        if type and not is_reference(type):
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
    removed = [each for each in node.parameters if each.attributes and each not in header.parameters]
    return Instance(made, header.item, header.bindings, scope, narrows_access, header.result is None, removed)


def _resource_place(name: ast.Name, resource: Resource, parameters: list[Variable]) -> Place:
    """What a parameter that is a resource stands for. Its run-time indices become parameters."""
    root, steps = resource
    place: Value = tree.whole(root, name)
    for step in steps:
        index: tree.Step
        if isinstance(step, tuple):
            parameters.append(Variable(f"{name.text}_index", step[0], name))
            index = tree.whole(parameters[-1])
            if isinstance(step[1], Layout):
                place = Place(step[1].type, root, (tree.Address(index, step[1]),), None, name)
                continue
            index = Apply(index.type, ops.NON_UNIFORM, [index], name) if step[1] else index
        else:
            index = step if isinstance(step, Field) else Constant(I32, step)
        place = tree.part(place, index, name)
    return as_place(place)


def standalone(session: Session, item: Item, bindings: Bindings = ()) -> Instance:
    """The signature of a function apart from any call."""
    made = header(session, item, bindings)
    for index, parameter in enumerate(made.parameters):
        if parameter.default and not item.function.generics and ENTRY not in made.attributes:
            with suppress(Reported):
                default_of(session, item, bindings, index)
    return signature(session, made, None if any(type and is_reference(type) for type in made.types) else ())


@query
def body(session: Session, signature: Signature) -> CheckedBody:
    # It subclasses the checker of expressions, which needs this module in turn.
    from shaderlang.check.statements.body import BodyChecker

    if isinstance(signature, Generated):
        if signature.body is None:
            raise Reported
        return signature.body
    instance = instance_of(signature)
    if instance.body:
        return instance.body
    if instance.item.function.body is None:
        raise Reported  # An `impl` lacks this method, and has its error.
    bounds = generics.interface_bounds(session, instance.item) if instance.bindings else {}
    promised: Through = {}
    if bounds or instance.narrows_access:
        # This use may offer more than the declaration promises, so check the body against the promise too.
        with suppress(Reported):
            abstract = standalone(session, instance.item, generics.promised(session, instance, bounds))
            if abstract is not signature:
                promised = body(session, abstract).through
        # Without an error, it only met a constant that the promise alone cannot tell, such as `T.Count()`.
        if any(each.severity == "error" for each in session.collected()):
            raise Reported
    checker = BodyChecker(session, signature, instance)
    checker.promised = promised
    if instance.bindings:
        checker.bounds = generics.interfaces_in_scope(session, instance.item)
    checked = checker.check(instance.item.function)
    return CheckedBody(Function(signature, checked, checker.is_incomplete), checker.mentions, checker.through)


def with_body(signature: Generated, statements: tree.Body) -> Generated:
    """Give a generated function its body."""
    function = Function(signature, statements)
    mentions: dict[Variable | Signature, Span] = {}
    mentions.update(function.summary.callees.items())
    signature.body = CheckedBody(function, mentions)
    return signature


def declared_callees(signature: Signature) -> list[Signature]:
    """The function itself, or if it is generated, the declared ones that it leads to."""
    found = [signature]
    for each in found:
        if isinstance(each, Generated) and each.body:
            found += [callee for callee, _ in each.body.callees if callee not in found]
    return [each for each in found if not isinstance(each, Generated)]


def instance_of(signature: Signature) -> Instance:
    if not isinstance(signature, Instance):
        raise TypeError(f"`{signature.name}` was not made by the checker")
    return signature


def runnable(session: Session, signature: Signature) -> Function:
    self_type = dict(signature.bindings).get("Self") if isinstance(signature, Instance) else None
    if isinstance(self_type, Archetype):
        raise Reported  # Even a default may be replaced by the type that this stands for.
    checked = body(session, signature)
    if checked.function.is_incomplete:
        raise Reported
    return checked.function
