"""The varyings of a pipeline: exactly the parts of the variables of `vert` that `frag` reads."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress

from shaderlang import limits
from shaderlang.check.declarations import functions
from shaderlang.check.expressions import folding
from shaderlang.diagnostics import Reported
from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.analysis import usage
from shaderlang.ir.attribute_values import Attributes
from shaderlang.ir.attributes import BUILTIN, INTERP
from shaderlang.ir.builtins import POSITION
from shaderlang.ir.operation import Family
from shaderlang.ir.rewriter import Rewriter
from shaderlang.ir.tree import Body, Constant, Function, Signature, Value, Variable, as_place
from shaderlang.ir.types import (
    BOOL,
    F32,
    I32,
    RAY_QUERY,
    U32,
    Array,
    Field,
    Pointer,
    Struct,
    Type,
    innermost,
    vector,
    with_scalar,
)
from shaderlang.query import Session
from shaderlang.source import Span

_VEC4 = vector(F32, 4)


def _carrier(type: Type) -> Type:
    """The type of the varying that holds a value. No stage passes on a `bool`, an 8-bit integer or a pointer."""
    if isinstance(type, Pointer):
        return vector(U32, 2)
    scalar = type.scalar
    if scalar and (scalar is BOOL or scalar.bits == 8):
        return with_scalar(type, I32 if scalar.is_signed else U32)
    return type


def _recast(type: Type, value: Value, span: Span) -> Value:
    """To a carrier, or back."""
    if isinstance(type, Pointer) or isinstance(value.type, Pointer):
        return tree.Apply(type, ops.TO_POINTER if isinstance(type, Pointer) else ops.TO_WORDS, [value], span)
    return folding.convert(type, value)


def _interp_of(field: Field, outer: Attributes) -> Attributes:
    return field.attributes if INTERP in field.attributes else outer


class Plumbing:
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
        passed = {place.root for place, _, _ in fragment.summary.parameter_passes}
        prologue: list[tree.Statement] = []
        for variable, paths in reads.items():
            if not (paths or variable in fragment.summary.written or variable in passed):
                continue
            name, whole, interp = variable.name, tree.whole(variable), self._interp(variable)
            if variable.type.is_plain:
                prologue.append(tree.Declare(self.span, variable, self._rebuilt(name, whole, (), paths, interp)))
            else:
                prologue.append(tree.Declare(self.span, variable, tree.Undefined(variable.type)))
                prologue += self._refilled(name, whole, paths, interp)
        return prologue

    def _refilled(self, name: str, place: tree.Place, reads: set[usage.Path], interp: Attributes) -> Body:
        """Assignments to the parts that are read of a variable which cannot be made whole."""
        type, path = place.type, usage.path_of(place)
        if not usage.overlaps(path, reads):
            return []
        if type.is_plain:
            return [tree.Assign(self.span, place, self._rebuilt(name, place, path, reads, interp))]
        if not isinstance(type, Struct):
            note = "a query stays in its invocation" if type is RAY_QUERY else "a varying has a constant length"
            message = f"`vert` cannot pass a `{type}` to `frag`"
            raise self.session.error("invalid-interface", message, place.root.span, note=note)
        statements: list[tree.Statement] = []
        for field in type.fields:
            part = as_place(tree.part(place, field, self.span))
            statements += self._refilled(f"{name}_{field.name}", part, reads, _interp_of(field, interp))
        return statements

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
            parts = [(each.name, each, _interp_of(each, interp)) for each in type.fields]
        elif isinstance(type, Array) and (isinstance(inner, Struct) or _carrier(inner) is not inner):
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
        type = _carrier(source.type)
        written = Attributes()
        if INTERP in interp:
            written.add(INTERP, interp[INTERP], interp.spans[INTERP])
        while any(field.name == name for field in self.fields):
            name += "_"
        self.fields.append(Field(name, type, len(self.fields), as_place(source).root.span, None, written))
        self.sources.append(_recast(type, source, self.span))
        place = self.places[as_place(source).root, path] = tree.Place(
            type, self.inputs, (self.fields[-1],), None, self.span
        )
        return _recast(source.type, place, self.span)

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
