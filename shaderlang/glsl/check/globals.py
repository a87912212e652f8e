"""Declares the variables and the interface blocks at the top level of a file."""

from __future__ import annotations

import os
from collections.abc import Sequence

from attrs import evolve

from shaderlang.glsl.casing import lower_camel, upper_camel
from shaderlang.glsl.check import predeclared, rays
from shaderlang.glsl.check.expressions import Expressions
from shaderlang.glsl.check.moved_images import images_within
from shaderlang.glsl.check.variables import (
    COUNTED_MODES,
    MODES,
    declared_type,
    initialised,
    read_members,
    read_qualifiers,
)
from shaderlang.glsl.ir import build, tree
from shaderlang.glsl.ir.builtin_variables import BUILTINS, Builtin
from shaderlang.glsl.ir.constants import integer_of, is_constant, is_specialized
from shaderlang.glsl.ir.layout import location_count, placed
from shaderlang.glsl.ir.symbols import (
    OF_THE_STAGE,
    PACKINGS,
    UNQUALIFIED,
    BlockMember,
    Declaration,
    Field,
    Qualifiers,
    Storage,
    Struct,
    Variable,
)
from shaderlang.glsl.ir.types import COUNTER, INT, UINT, Array, Type, innermost, is_resource, numeric
from shaderlang.glsl.preprocess.environment import pasting
from shaderlang.glsl.preprocess.lexer import Token
from shaderlang.glsl.problems import Retry, invalid, note, unsupported
from shaderlang.glsl.syntax import ast
from shaderlang.ir import spirv_grammar

#: The first that a declaration has decides.
_STORAGE = {
    "constant_id": Storage.SPECIALIZATION,
    "const": Storage.CONSTANT,
    "push_constant": Storage.PUSH_CONSTANT,
    "shaderrecordext": Storage.SHADER_RECORD,
    "uniform": Storage.UNIFORM,
    "buffer": Storage.BUFFER,
    "shared": Storage.SHARED,
    "in": Storage.INPUT,
    "out": Storage.OUTPUT,
    "rayPayloadEXT": Storage.PAYLOAD,
    "callableDataEXT": Storage.PAYLOAD,
    "rayPayloadInEXT": Storage.INCOMING_PAYLOAD,
    "callableDataInEXT": Storage.INCOMING_PAYLOAD,
    "hitAttributeEXT": Storage.HIT_ATTRIBUTE,
    "taskPayloadSharedEXT": Storage.TASK_PAYLOAD,
}
#: What the members of a block take from it.
_INHERITED = frozenset(
    "row_major column_major flat smooth noperspective centroid sample patch perprimitiveEXT pervertexEXT".split()
)
#: The stages whose inputs, and whose outputs, have an element for each vertex.
_ARRAYED = {Storage.INPUT: ("tesc", "tese", "geom"), Storage.OUTPUT: ("tesc", "mesh")}


class GlobalVariables:
    def __init__(self, expressions: Expressions) -> None:
        self._expressions = expressions
        self._scopes = expressions.scopes
        self._module = self._scopes.globals.module

    def _qualifiers(self, nodes: Sequence[ast.Qualifier]) -> tuple[Qualifiers, Storage]:
        qualifiers = read_qualifiers(self._expressions, nodes)
        if "attribute" in qualifiers or "varying" in qualifiers:
            is_written = "varying" in qualifiers and self._stage() == "vert"
            qualifiers |= Qualifiers(frozenset(["out" if is_written else "in"]))
        return qualifiers, next((storage for word, storage in _STORAGE.items() if word in qualifiers), Storage.GLOBAL)

    def _stage(self) -> str:
        return self._expressions.checker.stage_of(self._scopes.globals)

    def _add(self, variable: Variable, is_named: bool = True) -> None:
        if variable.storage in OF_THE_STAGE and self._scopes.globals.includer:
            raise Retry(pasting(self._module.path))
        qualifiers = variable.qualifiers
        if variable.storage in _ARRAYED:
            is_arrayed = self._stage() in _ARRAYED[variable.storage] and "patch" not in qualifiers
            variable.is_arrayed = is_arrayed and "builtin" not in qualifiers
            if variable.is_arrayed and not isinstance(variable.type, Array):
                raise invalid("in this stage, this must be an array", variable.at)
            if "builtin" in qualifiers:
                variable.builtin = _spirv_builtin(variable, self._stage())
        if variable.storage is Storage.OUTPUT and "invariant" in qualifiers:
            self._not_invariant(variable.at)
        if is_named:
            self._scopes.declare(variable)
        for word in ("rayPayloadEXT", "rayPayloadInEXT", "callableDataEXT", "callableDataInEXT"):
            if word in qualifiers and "location" in qualifiers:
                name = rays.payload_name(word, integer_of(qualifiers.values["location"]))
                self._scopes.globals.add(name, variable, self._scopes.assumption)
        if variable.storage is Storage.HIT_ATTRIBUTE:
            self._scopes.globals.add(rays.HIT_ATTRIBUTE, variable, self._scopes.assumption)
        self._module.add(variable, self._scopes.assumption)

    def _not_invariant(self, at: Token) -> None:
        self._module.notes.append(note("in SL only the position can be `invariant`, so this no longer is", at))

    # Variables

    def variable(self, node: ast.Variables, declarator: ast.Declarator, base: Type | None) -> None:
        qualifiers, storage = self._qualifiers(node.typed.qualifiers)
        at = declarator.at
        type, value = initialised(
            self._expressions, base or declared_type(self._expressions, node.typed.type), declarator
        )
        if at.text.startswith("gl_"):
            return self._redeclare(at, type, qualifiers)
        if storage is Storage.SHARED and declarator.value:
            raise unsupported("a `shared` variable with a first value", at)
        if storage is Storage.UNIFORM and innermost(type) == COUNTER:
            return self._counter(at, type, qualifiers)
        if storage is Storage.UNIFORM and not is_resource(type):
            return self._loose_uniform(at, type, value, node)
        if storage in (Storage.CONSTANT, Storage.SPECIALIZATION) and not (value and is_constant(value)):
            raise invalid("a constant needs a constant value", at)
        if storage is Storage.CONSTANT and value and is_specialized(value):
            qualifiers |= Qualifiers(frozenset(["constant_id"]))
        storage = Storage.HANDLE if storage is Storage.UNIFORM else storage
        if storage is not Storage.HANDLE and is_resource(type):
            raise unsupported(f"a `{type}` that is no uniform", at)
        return self._add(Variable(at, at.text, self._module, type, storage, qualifiers, value))

    def _loose_uniform(self, at: Token, type: Type, value: tree.Value | None, node: ast.Variables) -> None:
        module, assumption = self._module, self._scopes.assumption
        if module.loose_uniforms is None:
            stem = os.path.basename(module.path).split(".")[0] if self._scopes.globals.includer else ""
            name = f"{upper_camel(stem).lstrip('0123456789')}Uniforms"
            block = Struct(at, name, module, qualifiers=Qualifiers(frozenset(["uniform"])))
            module.loose_uniforms = Variable(at, lower_camel(name), module, block, Storage.UNIFORM, is_made_up=True)
            module.add(block)
            module.add(module.loose_uniforms)
            module.notes.append(
                note(f"the loose uniforms of this file are now the fields of the std140 block `{name}`", at)
            )
        owner = module.loose_uniforms
        assert isinstance(owner.type, Struct)
        field = Field(at, at.text, type, UNQUALIFIED, assumption, owner.type, default=value)
        if value:
            module.notes.append(note("the host must now store this first value, which the reflection has", at))
        self._scopes.declare(BlockMember(at, at.text, module, owner, field))
        owner.type.fields.append(field)
        for path, image in images_within(type):
            owner.type.has_images = True
            moved = Variable(
                at, "_".join([at.text, *path]), module, image, Storage.HANDLE, is_made_up=True, is_moved=True
            )
            owner.moved[at.text, *path] = moved
            module.add(moved, assumption)
            module.notes.append(note(f"`{'.'.join([at.text, *path])}` is now the external `{moved.name}`", at))

    def _counter(self, at: Token, type: Type, qualifiers: Qualifiers) -> None:
        """The atomic counters of one binding are the fields of a storage buffer."""
        module, given = self._module, qualifiers.values
        binding = given.get("binding", build.number(0))
        name = f"Counters{integer_of(binding, {})}"
        owner = next(
            (each.subject for each in module.declarations if getattr(each.subject, "name", "") == name.lower()), None
        )
        if not isinstance(owner, Variable) or not isinstance(owner.type, Struct):
            block = Struct(at, name, module, qualifiers=Qualifiers(frozenset(["buffer"])))
            owner = Variable(
                at, name.lower(), module, block, Storage.BUFFER, Qualifiers(values={"binding": binding}), None, True
            )
            module.add(block)
            module.add(owner)
            module.notes.append(
                note(f"the atomic counters of this binding are now the storage buffer `{owner.name}`", at)
            )
        assert isinstance(owner.type, Struct)
        place = Qualifiers(values={word: value for word, value in given.items() if word == "offset"})
        counts = evolve(type, element=UINT) if isinstance(type, Array) else UINT
        owner.type.fields.append(Field(at, at.text, counts, place, self._scopes.assumption, owner.type))
        self._scopes.declare(BlockMember(at, at.text, module, owner, owner.type.fields[-1]))

    def _redeclare(self, at: Token, type: Type | None, qualifiers: Qualifiers) -> None:
        if at.text not in BUILTINS:
            raise predeclared.unknown(at)
        word = BUILTINS[at.text].word
        self._add_modes(qualifiers)
        if "invariant" in qualifiers:
            self._module.modes.append((self._scopes.assumption, f"invariant {word}", None))
        if isinstance(type, Array) and type.size:
            self._module.modes.append((self._scopes.assumption, f"{'in ' * ('in' in qualifiers)}{word}", type.size))

    # Blocks

    def block(self, node: ast.InterfaceBlock) -> None:
        own, storage = self._qualifiers(node.qualifiers)
        kind = "buffer" if "buffer" in own else "uniform"
        defaults = UNQUALIFIED if storage in _ARRAYED else self._defaults(kind)
        qualifiers = (Qualifiers(defaults.words.difference(PACKINGS)) if "push_constant" in own else defaults) | own
        struct = Struct(node.at, node.at.text, self._module, qualifiers=qualifiers)
        if "buffer_reference" in qualifiers:
            struct = self._reference(node.at, qualifiers)
            struct.fields = []
        alignment = {word: value for word, value in qualifiers.values.items() if word == "align"}
        read_members(self._expressions, struct, node.members, Qualifiers(qualifiers.words & _INHERITED, alignment))
        if node.at.text.startswith("gl_"):
            for field in struct.fields:
                self._redeclare(field.at, field.type, qualifiers | field.qualifiers)
            return None
        if any("align" in field.qualifiers for field in struct.fields):
            _place_fields(struct, "std140" if storage is Storage.UNIFORM else "std430")
        if node.instance is None and storage in _ARRAYED:
            return self._open_block(struct, qualifiers, storage)
        self._module.add(struct, self._scopes.assumption)
        if "buffer_reference" in qualifiers and node.instance is None:
            return None
        at = node.instance.at if node.instance else node.at
        type = self._expressions.arrayed(struct, node.instance.dimensions if node.instance else ())
        name = at.text if node.instance else lower_camel(at.text.lstrip("_") or "block")
        variable = Variable(at, name, self._module, type, storage, qualifiers, is_made_up=node.instance is None)
        for field in [] if node.instance else struct.fields:
            with self._scopes.side(field.condition):
                self._scopes.declare(BlockMember(field.at, field.name, self._module, variable, field))
        self._add(variable, is_named=node.instance is not None)
        return None

    def _reference(self, at: Token, qualifiers: Qualifiers) -> Struct:
        """The target of a `buffer_reference`, which may have been announced."""
        for where, symbol in self._module.names.get(at.text, ()):
            if isinstance(symbol, Struct) and symbol.module is self._module and self._scopes.assumption.implies(where):
                symbol.qualifiers = qualifiers
                return symbol
        struct = Struct(at, at.text, self._module, qualifiers=qualifiers)
        self._scopes.declare(struct)
        return struct

    def _open_block(self, struct: Struct, qualifiers: Qualifiers, storage: Storage) -> None:
        """The members of an `in` or `out` block without a name are variables."""
        location = qualifiers.values.get("location")
        for field in struct.fields:
            location = field.qualifiers.values.get("location", location)
            if location and not field.condition.is_always and "location" not in field.qualifiers:
                raise unsupported("a conditional member without a `location`, in a block without a name", field.at)
            given = Qualifiers(qualifiers.words | field.qualifiers.words, {"location": location} if location else {})
            with self._scopes.side(field.condition):
                self._add(Variable(field.at, field.name, self._module, field.type, storage, given | field.qualifiers))
            self._module.declarations[-1] = evolve(
                self._module.declarations[-1], before=field.before, after=field.after
            )
            if location:
                first, count = integer_of(location), location_count(field.type)
                following = tree.Operator(INT, [build.convert(location, "i32"), build.number(count)], "+")
                location = (
                    build.number(first + count)
                    if isinstance(location, tree.Literal) and first is not None
                    else following
                )

    # Qualifiers alone

    def _defaults(self, kind: str) -> Qualifiers:
        symbol, _ = self._scopes.find(f"defaults of {kind}") if self._has_defaults(kind) else (None, False)
        return symbol.qualifiers if isinstance(symbol, Variable) else UNQUALIFIED

    def _has_defaults(self, kind: str) -> bool:
        return bool(self._scopes.candidates(f"defaults of {kind}"))

    def requalification(self, node: ast.Requalification) -> None:
        qualifiers, storage = self._qualifiers(node.qualifiers)
        assumption = self._scopes.assumption
        for name in node.names:
            if "buffer_reference" in qualifiers:
                self._reference(name, qualifiers)
            elif name.text.startswith("gl_"):
                self._redeclare(name, None, qualifiers)
            elif "invariant" in qualifiers:
                self._not_invariant(name)
        if node.names and "precise" in qualifiers:
            self._module.modes.append((assumption, "precise", None))
        if not node.names and storage in (Storage.UNIFORM, Storage.BUFFER):
            kind = "buffer" if storage is Storage.BUFFER else "uniform"
            if not assumption.is_always:
                raise unsupported(f"a default layout for each `{kind}` under a conditional", node.at)
            # No module holds it, so that a header may take its includer's.
            holder = Variable(node.at, kind, None, INT, storage, self._defaults(kind) | qualifiers)
            self._module.names[f"defaults of {kind}"] = ((assumption, holder),)
        elif not node.names:
            self._add_modes(qualifiers)
            if any(word.startswith("local_size") for word in qualifiers.values):
                self._workgroup_size(node.at, qualifiers)

    def _add_modes(self, qualifiers: Qualifiers) -> None:
        direction = "out" if "out" in qualifiers else "in"
        modes: list[tuple[str, tree.Value | None]] = [
            (f"{direction} {word}", None) for word in sorted(qualifiers.words & MODES)
        ]
        modes += [(word, value) for word, value in qualifiers.values.items() if word in COUNTED_MODES]
        self._module.modes += [(self._scopes.assumption, word, value) for word, value in modes]

    def _workgroup_size(self, at: Token, qualifiers: Qualifiers) -> None:
        module, assumption = self._module, self._scopes.assumption
        given = {word: value for where, word, value in module.modes if value and assumption.implies(where)}
        sizes = []
        for axis in "xyz":
            size = build.convert(given.get(f"local_size_{axis}", build.number(1)), "u32")
            if identifier := given.get(f"local_size_{axis}_id"):
                name = f"workgroup_size_{axis}"
                module.declarations = [
                    each
                    for each in module.declarations
                    if getattr(each.subject, "name", "") != name or each.condition != assumption
                ]
                option = Variable(
                    at,
                    name,
                    module,
                    UINT,
                    Storage.SPECIALIZATION,
                    Qualifiers(values={"constant_id": identifier}),
                    size,
                    True,
                )
                module.add(option, assumption)
                size = tree.reference(option)
                module.modes.append((assumption, f"specialized {axis}", size))
            sizes.append(size)
        value = tree.Construct(numeric("u32", 3), sizes)
        words = frozenset(["const", "if_used", *["constant_id"] * is_specialized(value)])
        constant = Variable(at, "workgroup_size", module, value.type, Storage.CONSTANT, Qualifiers(words), value, True)
        earlier = module.names.get(predeclared.WORKGROUP_SIZE, ())
        replaced = [symbol for where, symbol in earlier if where == assumption]
        module.declarations = [each for each in module.declarations if each.subject not in replaced]
        module.names[predeclared.WORKGROUP_SIZE] = (
            *[each for each in earlier if each[1] not in replaced],
            (assumption, constant),
        )
        module.declarations.append(Declaration(assumption, constant))


def _place_fields(struct: Struct, default_packing: str) -> None:
    """SL has no `align`, so a field that has one gets the offset that follows from it."""
    assert struct.qualifiers
    packing = next((each for each in PACKINGS if each in struct.qualifiers), default_packing)
    for field, (offset, _, _) in placed(struct, packing, False).items():
        if "align" in field.qualifiers:
            field.qualifiers |= Qualifiers(values={"offset": build.number(offset)})


def _spirv_builtin(variable: Variable, stage: str) -> Builtin:
    member = spirv_grammar.by_number("BuiltIn").get(integer_of(variable.qualifiers.values["builtin"]) or 0)
    if member is None:
        raise unsupported("this builtin of SPIR-V", variable.at)
    stages = frozenset([stage] * (variable.storage is Storage.OUTPUT))
    return Builtin(f'"{member.name}"', variable.type, stages, variable.name)
