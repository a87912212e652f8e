"""Turns a `pipeline` block into its entry points.

    vert { let world = ...; return clip; }      fn P_vert(...) -> P_Varyings { ...; return P_Varyings(clip, world); }
    frag { return Fog(world); }             ->  fn P_frag(varyings: P_Inputs) { let world = varyings.world; ... }

A generic pipeline gives none: its instances do. It is checked against its bounds, and again for each of them.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress

from shaderlang.check import attributes, names
from shaderlang.check.declarations import entry_points, functions, generics, options
from shaderlang.check.declarations.functions import CheckedBody, Header
from shaderlang.check.declarations.varyings import Plumbing
from shaderlang.check.expressions import checking
from shaderlang.check.origins import Instance
from shaderlang.check.resolutions import Bindings, describe
from shaderlang.check.statements.body import BodyChecker
from shaderlang.diagnostics import Blame, Reported, has_errors
from shaderlang.diagnostics.wording import nearest
from shaderlang.ir import tree
from shaderlang.ir.attribute_forms import Site
from shaderlang.ir.attribute_values import Attributes
from shaderlang.ir.attributes import BLAME, BUILTIN, ENTRY, PIPELINE
from shaderlang.ir.stages import FRAGMENT, PIPELINE_STAGES, STAGES, VERTEX
from shaderlang.ir.tree import Body, Function, Signature, Value, Variable
from shaderlang.ir.types import F32, Struct, Type, vector
from shaderlang.modules.index import Item, declared_namespaces, find_attribute, written_start
from shaderlang.query import Session, query
from shaderlang.source import Span
from shaderlang.syntax import ast

_STAGES = tuple([stage.name for stage in PIPELINE_STAGES])
_VEC4 = vector(F32, 4)


class _StageChecker(BodyChecker):
    """Checks `vert` and then `frag` in one scope."""

    def __init__(self, reader: checking.Checker, vertex: Instance, has_frag: bool, promised: functions.Through) -> None:
        super().__init__(reader.session, vertex, vertex)
        self.bounds, self.promised = reader.bounds, promised
        self.skipped += reader.skipped
        self._last_stage = FRAGMENT if has_frag else VERTEX

    def _warn_of_unused(self) -> None:
        if self.instance.attributes[ENTRY] is self._last_stage:
            super()._warn_of_unused()

    def check_block(self, signature: Signature) -> Body:
        self.signature, self.instance = signature, functions.instance_of(signature)
        self.output, self.is_reachable = [], True
        return self.check(self.instance.item.function)


class Use:
    """A pipeline block with its generic arguments, and the attributes that instances put over its own."""

    def __init__(self, block: Item, bindings: Bindings, overrides: Attributes) -> None:
        self.block = block
        self.bindings = bindings
        self.overrides = overrides


@query
def entry_points_of(session: Session, item: Item) -> tuple[Signature, ...]:
    if isinstance(item.node, ast.Pipeline) and item.node.generics:
        promise_of(session, item)
        return ()
    use = use_of(session, item)
    promised = promise_of(session, use.block).through if use.bindings else {}
    if has_errors(session.collected()) and use.block is not item:
        raise Reported
    blame = _blame(session, item, use)
    try:
        return _Stages(session, use, item.name.text, promised, blame).entry_points()
    finally:
        if blame:
            session.diagnostics[:] = map(blame, session.diagnostics)


@query
def use_of(session: Session, item: Item) -> Use:
    if isinstance(item.node, ast.Pipeline):
        return Use(item, (), Attributes())
    checker, value = checking.Checker(session, item.namespace), item.binding.value
    assert value
    overrides = attributes.read(checker, item.binding.attributes, Site.PIPELINE)
    name = value.base if isinstance(value, ast.Index) else value
    found = checker.resolve(name)
    if not isinstance(found, Item) or not isinstance(found.node, (ast.Pipeline, ast.PipelineInstance)):
        raise session.error("invalid-pipeline", f"`{name.spelling}` is {describe(found)}, not a pipeline", name)
    if isinstance(found.node, ast.Pipeline):
        given = generics.given_arguments(checker, found, (), value) if isinstance(value, ast.Index) else ()
        return Use(found, generics.infer(checker, found, given, (), value), overrides)
    if name is not value:
        raise session.error("invalid-pipeline", f"`{name.spelling}` has its generic arguments already", value)
    inner = use_of(session, found)
    return Use(inner.block, inner.bindings, Attributes(inner.overrides, overrides))


class _Promise:
    def __init__(self, through: functions.Through) -> None:
        self.through = through


@query
def promise_of(session: Session, block: Item) -> _Promise:
    """Checks a generic pipeline by itself: in full, if its bounds say all that it may do."""
    generics.check_parameters(session, block)
    _blocks(session, block.pipeline)
    bounds = generics.interface_bounds(session, block)
    if len(bounds) == len(block.pipeline.generics):
        with suppress(Reported):
            use = Use(block, generics.archetypes(session, bounds), Attributes())
            return _Promise(_Stages(session, use, block.name.text, {}, None).checker.through)
    return _Promise({})


def _blame(session: Session, item: Item, use: Use) -> Blame | None:
    """Errors within a pipeline point at the line that gave it its types: the main file's setting, or the instance."""
    block = use.block.node
    cause = _type_setting(session, item) or _type_setting(session, use.block)
    if cause is None and use.bindings:
        cause = item.binding.value
    within = Span(block.source, written_start(block), block.end)
    return Blame(within, cause, f"`{item.name.text}` does not work with this") if cause else None


def _type_setting(session: Session, pipeline: Item) -> Span | None:
    """The main file's value for a type option that a pipeline or an instance names."""
    for namespace in declared_namespaces(pipeline.namespace.module):
        for option in namespace.eager_of[ast.Option]:
            name = option.name.text
            is_named = name in pipeline.node.spelling and not isinstance(option.option.value, (ast.Boolean, ast.Number))
            if is_named and (setting := options.setting_of(session, name)) and session.given(name) is None:
                if names.exists(session, option) and options.interface_of(session, option):
                    return setting.binding.value
    return None


class _Stages:
    """The checked blocks of a pipeline."""

    def __init__(self, session: Session, use: Use, name: str, promised: functions.Through, blame: Blame | None) -> None:
        node, reader = use.block.pipeline, generics.checker_of(session, use.block, use.bindings)
        vert, *rest = _blocks(session, node)
        if cond := find_attribute(vert, "cond"):
            session.error("invalid-pipeline", "a pipeline always has its `vert` block", cond)
        frag = next((each for each in rest if _may_be_kept(reader, each)), None)
        state = Attributes(attributes.read(reader, node.attributes, Site.PIPELINE), use.overrides)
        vert, self._interpolations = _without_interpolations(reader, vert)
        vert_with_inputs = _replaced(vert, parameters=[*node.parameters, *vert.parameters])
        self._name = name
        blamed = Attributes().add(BLAME, blame) if blame else Attributes()
        self._vertex = _stage_signature(reader, use, name, vert_with_inputs, Attributes(state, blamed))
        self._fragment = _stage_signature(reader, use, name, frag, blamed) if frag else None
        _check_form(session, vert, self._vertex, self._fragment)
        self.checker = _StageChecker(reader, self._vertex, frag is not None, promised)
        self._vertex_body = self.checker.check_block(self._vertex)
        self._outermost = _variables(self.checker.scope.values())
        self._fragment_body: Body = ()
        if fragment := self._fragment:
            # To `frag` they are inputs, like its own parameters.
            seen = fragment.replace(parameters=[*self._outermost, *fragment.parameters])
            self._fragment_body = self.checker.check_block(fragment.with_signature(seen))

    def entry_points(self) -> tuple[Signature, ...]:
        vertex, fragment, checker = self._vertex, self._fragment, self.checker
        plumbing = Plumbing(checker.session, (fragment or vertex).span, self._interpolations)
        later = []
        if fragment:
            prologue = plumbing.connect(Function(fragment.replace(parameters=self._outermost), self._fragment_body))
            later = [
                (fragment, plumbing.fragment_function(f"{self._name}_frag", fragment, prologue, self._fragment_body))
            ]
        made = []
        for stage, function in [
            (vertex, plumbing.vertex_function(f"{self._name}_vert", vertex, self._vertex_body)),
            *later,
        ]:
            entry = stage.with_signature(function.signature)
            entry.body = CheckedBody(Function(entry, function.body, checker.is_incomplete), checker.mentions)
            made.append(entry)
        return tuple(made)


def _may_be_kept(reader: checking.Checker, stage: ast.Function) -> bool:
    with suppress(Reported):
        return functions.is_kept(reader, stage)
    return True


def _variables(scope: Iterable[object]) -> list[Variable]:
    """The variables of a scope, and those that hold the indices of the resources which it names."""
    found: dict[Variable, None] = {}
    waiting = list(scope)
    for each in waiting:
        if isinstance(each, Variable):
            found[each] = None
        elif isinstance(each, Value):
            waiting += (
                [each.root] if isinstance(each, tree.Place) and each.root.space == "function" else each.operands()
            )
    return list(found)


def _blocks(session: Session, node: ast.Pipeline) -> Sequence[ast.Function]:
    words = tuple(stage.name.text for stage in node.stages)
    if words in (_STAGES, _STAGES[:1]):
        return node.stages
    note = "a pipeline has a `vert` block and then, unless it draws only depth, a `frag` block"
    for stage in node.stages:
        if stage.name.text not in _STAGES:
            guess = {STAGES[name].synonym: name for name in _STAGES}.get(stage.name.text) or nearest(
                stage.name.text, _STAGES
            )
            raise session.error(
                "invalid-pipeline",
                f"a pipeline has no `{stage.name.text}` block",
                stage.name,
                note=note,
                replacement=guess,
            )
    if _STAGES[0] not in words:
        raise session.error("invalid-pipeline", f"`{node.name.text}` has no `{_STAGES[0]}` block", node.name, note=note)
    stray = (
        next((stage for stage, word in zip(node.stages, _STAGES) if stage.name.text != word), None) or node.stages[2]
    )
    raise session.error("invalid-pipeline", f"`{stray.name.text}` cannot stand here", stray.name, note=note)


def _without_interpolations(
    reader: checking.Checker, vert: ast.Function
) -> tuple[ast.Function, dict[Span, Attributes]]:
    """Take `interp` off the outermost `let`s, which are the only ones that it means anything on."""
    assert vert.body
    found: dict[Span, Attributes] = {}
    statements = []
    for statement in vert.body.statements:
        if isinstance(statement, (ast.Let, ast.Const)) and (interp := find_attribute(statement, "interp")):
            found[statement.name] = attributes.read(reader, [interp], Site.FIELD)
            others = [each for each in statement.attributes if each is not interp]
            statement = type(statement)(
                statement.source,
                statement.start,
                statement.end,
                others,
                statement.name,
                statement.type,
                statement.value,
            )
        statements.append(statement)
    return _replaced(vert, body=ast.Block(vert.source, vert.body.start, vert.body.end, statements)), found


def _replaced(
    node: ast.Function,
    parameters: Sequence[ast.Parameter] | None = None,
    result: ast.Result | None = None,
    body: ast.Block | None = None,
) -> ast.Function:
    return ast.Function(
        node.source,
        node.start,
        node.end,
        node.attributes,
        node.name,
        node.generics,
        parameters or node.parameters,
        result or node.result,
        body or node.body,
    )


def _stage_signature(
    reader: checking.Checker, use: Use, name: str, node: ast.Function, implied: Attributes
) -> Instance:
    written = Attributes(implied, attributes.read(reader, node.attributes, Site.STAGE))
    written.add(ENTRY, STAGES[node.name.text], node.name).add(PIPELINE, name)
    # Where messages point at the result type, the block's name stands in for one that is not written.
    node = (
        node
        if node.result
        else _replaced(node, result=ast.Result(node.source, node.name.start, node.name.end, (), None))
    )
    assert node.result
    header: Header = functions.read_header(
        reader, Item(use.block.namespace, node, use.block.guard), use.bindings, written
    )
    if node.result.start == node.name.start:
        header.result = _VEC4
    entry_points.check_header(reader.session, node, header)
    return functions.signature(reader.session, header, None)


def _check_form(session: Session, vert: ast.Function, vertex: Signature, fragment: Signature | None) -> None:
    def refuse(message: str, span: Span, help: str | None = None) -> None:
        session.error("invalid-pipeline", message, span, help=help)

    own = [each for each in vertex.parameters if each.span.start > vert.start]
    for parameter in [*own, *(fragment.parameters if fragment else ())]:
        if not _is_all_builtins(parameter.type, parameter.attributes):
            help = "`frag` sees the parameters of the pipeline and the outermost variables of `vert`"
            refuse("the parameters of a block are builtins", parameter.span, help)
    if vert.result and vertex.result is not _VEC4 and not _is_all_builtins(vertex.result, vertex.result_attributes):
        refuse(
            "`vert` returns the position, or a struct of builtins", vert.result, "`frag` sees its variables by itself"
        )

    assert vert.body
    statements = vert.body.statements
    if not statements or not isinstance(statements[-1], (ast.Return, ast.Broken)):
        raise session.error("invalid-pipeline", "`vert` must end by returning the position", vert.name)
    waiting: list[ast.Node] = [*statements[:-1]]
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Return):
            refuse(
                "`vert` returns only at its end", node, "`frag` needs all its variables; keep the position in one too"
            )
        waiting += [] if isinstance(node, ast.Expression) else node.children()


def _is_all_builtins(type: Type, written: Attributes) -> bool:
    if BUILTIN in written.spans:
        return True
    return isinstance(type, Struct) and all(_is_all_builtins(field.type, field.attributes) for field in type.fields)
