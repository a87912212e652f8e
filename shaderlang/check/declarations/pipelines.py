"""Turns a `pipeline` block into its two entry points.

    vert { let world = ...; return clip; }      fn P_vert(...) -> P_Varyings { ...; return P_Varyings(clip, world); }
    frag { return Fog(world); }             ->  fn P_frag(varyings: P_Inputs) { let world = varyings.world; ... }

Exactly the parts of variables that `frag` reads become varyings.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from shaderlang import limits
from shaderlang.check import attributes
from shaderlang.check.declarations import entry_points, functions
from shaderlang.check.declarations.functions import CheckedBody, Header
from shaderlang.check.expressions import checking, folding
from shaderlang.check.origins import Instance
from shaderlang.check.statements.body import BodyChecker
from shaderlang.diagnostics import Reported
from shaderlang.diagnostics.wording import nearest
from shaderlang.ir import tree
from shaderlang.ir.analysis import usage
from shaderlang.ir.attribute_forms import Site
from shaderlang.ir.attribute_values import Attributes
from shaderlang.ir.attributes import BUILTIN, ENTRY, INTERP, PIPELINE
from shaderlang.ir.builtins import POSITION
from shaderlang.ir.operation import Family
from shaderlang.ir.rewriter import Rewriter
from shaderlang.ir.stages import FRAGMENT, PIPELINE_STAGES, STAGES
from shaderlang.ir.tree import Body, Constant, Function, Signature, Value, Variable, as_place
from shaderlang.ir.types import BOOL, F32, I32, U32, Array, Field, Struct, Type, innermost, vector, with_scalar
from shaderlang.modules.index import Item, find_attribute
from shaderlang.query import Session, query
from shaderlang.source import Span
from shaderlang.syntax import ast

_STAGES = tuple([stage.name for stage in PIPELINE_STAGES])
_VEC4 = vector(F32, 4)


class _StageChecker(BodyChecker):
    """Checks `vert` and then `frag` in one scope."""

    def _warn_of_unused(self) -> None:
        if self.instance.attributes[ENTRY] is FRAGMENT:
            super()._warn_of_unused()

    def check_block(self, signature: Signature) -> Body:
        self.signature, self.instance = signature, functions.instance_of(signature)
        self.output, self.is_reachable = [], True
        return self.check(self.instance.item.function)


@query
def entry_points_of(session: Session, item: Item) -> tuple[Signature, Signature]:
    node = item.pipeline
    vert, frag = _blocks(session, node)
    reader = checking.Checker(session, item.namespace)
    state = attributes.read(reader, node.attributes, Site.PIPELINE)
    vert, interpolations = _without_interpolations(reader, vert)
    vertex = _stage_signature(reader, item, _replaced(vert, parameters=[*node.parameters, *vert.parameters]), state)
    fragment = _stage_signature(reader, item, frag, Attributes())
    _check_form(session, vert, vertex, fragment)

    checker = _StageChecker(session, vertex, vertex)
    vertex_body = checker.check_block(vertex)
    outermost = [each for each in checker.scope.values() if isinstance(each, Variable)]
    # To `frag` they are inputs, like its own parameters.
    fragment_body = checker.check_block(
        fragment.with_signature(fragment.replace(parameters=[*outermost, *fragment.parameters]))
    )

    plumbing = _Plumbing(session, frag.name, interpolations)
    prologue = plumbing.connect(Function(fragment.replace(parameters=outermost), fragment_body))
    bodies = [
        plumbing.vertex_function(f"{node.name.text}_vert", vertex, vertex_body),
        plumbing.fragment_function(f"{node.name.text}_frag", fragment, prologue, fragment_body),
    ]
    made = [stage.with_signature(function.signature) for stage, function in zip((vertex, fragment), bodies)]
    for entry, function in zip(made, bodies):
        entry.body = CheckedBody(Function(entry, function.body, checker.is_incomplete), checker.mentions)
    return made[0], made[1]


def _blocks(session: Session, node: ast.Pipeline) -> Sequence[ast.Function]:
    words = tuple(stage.name.text for stage in node.stages)
    if words == _STAGES:
        return node.stages
    note = "a pipeline has a `vert` block and then a `frag` block"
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
    for word in _STAGES:
        if word not in words:
            raise session.error("invalid-pipeline", f"`{node.name.text}` has no `{word}` block", node.name, note=note)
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
        if isinstance(statement, ast.Let) and (interp := find_attribute(statement, "interp")):
            found[statement.name] = attributes.read(reader, [interp], Site.FIELD)
            others = [each for each in statement.attributes if each is not interp]
            statement = ast.Let(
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


def _stage_signature(reader: checking.Checker, pipeline: Item, node: ast.Function, implied: Attributes) -> Instance:
    written = Attributes(implied, attributes.read(reader, node.attributes, Site.STAGE))
    written.add(ENTRY, STAGES[node.name.text], node.name).add(PIPELINE, pipeline.name.text)
    # Where messages point at the result type, the block's name stands in for one that is not written.
    node = (
        node
        if node.result
        else _replaced(node, result=ast.Result(node.source, node.name.start, node.name.end, (), None))
    )
    assert node.result
    header: Header = functions.read_header(reader, Item(pipeline.namespace, node, pipeline.guard), (), written)
    if node.result.start == node.name.start:
        header.result = _VEC4
    entry_points.check_header(reader.session, node, header)
    return functions.signature(reader.session, header, None)


def _check_form(session: Session, vert: ast.Function, vertex: Signature, fragment: Signature) -> None:
    def refuse(message: str, span: Span, help: str | None = None) -> None:
        session.error("invalid-pipeline", message, span, help=help)

    for parameter in [*(each for each in vertex.parameters if each.span.start > vert.start), *fragment.parameters]:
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


class _Plumbing:
    """The varyings of one pipeline."""

    def __init__(self, session: Session, span: Span, interpolations: Mapping[Span, Attributes]) -> None:
        self.session = session
        self.span = span
        self.interpolations = interpolations
        self.fields: list[Field] = []
        #: What the vertex stage gives each field.
        self.sources: list[Value] = []
        #: For each part of a variable that is a varying, the input that holds it.
        self.places: dict[tuple[Variable, usage.Path], tree.Place] = {}
        # Its type is known only once all fields are.
        self.inputs = Variable("varyings", _VEC4, span)

    def connect(self, fragment: Function) -> list[tree.Statement]:
        """Add a varying for each part that is read, and give the statements that rebuild the variables from them."""
        reads = usage.parts_read(fragment, self._function_of)
        return [
            tree.Declare(
                self.span,
                variable,
                self._rebuilt(variable.name, tree.whole(variable), (), paths, self._interp(variable)),
            )
            for variable, paths in reads.items()
            if paths
            or variable in fragment.summary.written
            or any(each[0].root is variable for each in fragment.summary.parameter_passes)
        ]

    def _function_of(self, signature: Signature) -> Function | None:
        with suppress(Reported):
            return functions.body(self.session, signature).function
        return None

    def _interp(self, variable: Variable) -> Attributes:
        return self.interpolations.get(variable.span, variable.attributes)

    def _rebuilt(self, name: str, source: Value, path: usage.Path, reads: set[usage.Path], interp: Attributes) -> Value:
        type, inner = source.type, innermost(source.type)
        if not usage.overlaps(path, reads):
            return Constant(type, type.zero)
        if len(self.fields) > limits.LOCATIONS or type.parts > limits.TYPE_PARTS:
            raise self.session.over_limit("`frag` reads more values of `vert` than", limits.LOCATIONS, self.span)
        parts: Iterable[tuple[str, Field | int, Attributes]]
        if isinstance(type, Struct):
            parts = [
                (each.name, each, each.attributes if INTERP in each.attributes else interp) for each in type.fields
            ]
        elif isinstance(type, Array) and (isinstance(inner, Struct) or inner.scalar is BOOL):
            parts = ((str(index), index, interp) for index in range(min(type.length, limits.LOCATIONS + 2)))
        else:
            return self._varying(name, source, path, interp)
        values = [
            self._rebuilt(
                f"{name}_{word}",
                tree.part(source, step if isinstance(step, Field) else Constant(I32, step), self.span),
                (*path, step),
                reads,
                own,
            )
            for word, step, own in parts
        ]
        if isinstance(type, Array) and len(values) < type.length:
            raise self.session.over_limit("`frag` reads more values of `vert` than", limits.LOCATIONS, self.span)
        return tree.Construct(type, values)

    def _varying(self, name: str, source: Value, path: usage.Path, interp: Attributes) -> Value:
        # No stage passes on a `bool`.
        type = with_scalar(source.type, U32) if source.type.scalar is BOOL else source.type
        written = Attributes()
        if INTERP in interp:
            written.add(INTERP, interp[INTERP], interp.spans[INTERP])
        while any(field.name == name for field in self.fields):
            name += "_"
        self.fields.append(Field(name, type, len(self.fields), as_place(source).root.span, None, written))
        self.sources.append(folding.convert(type, source))
        place = self.places[as_place(source).root, path] = tree.Place(
            type, self.inputs, (self.fields[-1],), None, self.span
        )
        return folding.convert(source.type, place)

    def vertex_function(self, name: str, signature: Signature, body: Body) -> Function:
        written = Attributes(signature.result_attributes)
        if signature.result is _VEC4:
            written.add(BUILTIN, POSITION, signature.span)
        position = "position"
        while any(field.name == position for field in self.fields):
            position = f"clip_{position}"
        fields = [Field(position, signature.result, 0, signature.span, None, written)]
        fields += [field.moved_to(field.index + 1) for field in self.fields]
        outputs = Struct(f"{name}_Outputs", fields, signature.span)
        # Without a `return` at the end, either it had an error or a loop before it never ends.
        if body and isinstance(last := body[-1], tree.Return) and last.value:
            body = [*body[:-1], tree.Return(last.span, tree.Construct(outputs, [last.value, *self.sources]))]
        return Function(
            Signature(name, signature.parameters, outputs, signature.span, signature.attributes, doc=signature.doc),
            body,
        )

    def fragment_function(self, name: str, signature: Signature, prologue: Body, body: Body) -> Function:
        self.inputs.type = Struct(f"{name}_Inputs", self.fields, self.span)
        parameters = [self.inputs, *signature.parameters] if self.fields else signature.parameters
        function = Function(signature.replace(name=name, parameters=parameters), [*prologue, *body])
        if function.summary.uses(Family.INTERPOLATION):
            return Function(function.signature, _AtInputs(self.places).body(function.body))
        return function


class _AtInputs(Rewriter):
    """Gives each `interpolate_at_*` the varying itself, in place of the variable that was rebuilt from it."""

    def __init__(self, places: Mapping[tuple[Variable, usage.Path], tree.Place]) -> None:
        self.places = places

    def visit_apply(self, node: tree.Apply) -> Value:
        if node.operation.family is Family.INTERPOLATION and isinstance(place := node.arguments[0], tree.Place):
            path = usage.path_of(place)
            for length in range(len(path) + 1):
                if varying := self.places.get((place.root, path[:length])):
                    moved = place.moved(varying.root, (*varying.path, *place.path[length:]))
                    node = node.with_arguments([moved, *node.arguments[1:]])
        return super().visit_apply(node)
