"""The sets, registers and order that SDL 3's GPU API demands.

Each entry point numbers what it uses from 0, without gaps. So a resource may have other numbers in each stage, and
then each has a variable of its own for it. SDL has no push constants, and reads a `readonly` storage image as a sampled
one, so those get new variables too. So does a writable buffer that a draw only reads.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from shaderlang.diagnostics import Report, Reported
from shaderlang.ir import operations as ops
from shaderlang.ir.attributes import ENTRY
from shaderlang.ir.images import with_image_kind
from shaderlang.ir.rewriter import Rewriter
from shaderlang.ir.stages import COMPUTE, FRAGMENT, VERTEX, Stage
from shaderlang.ir.tree import Apply, Call, Constant, Function, Place, Signature, Value, Variable
from shaderlang.ir.types import I32, SHAPES, Array, Image, Sampler
from shaderlang.link.program import EntryPoint, Program, Resource
from shaderlang.targets.binding_models import Arrangement, renumbered
from shaderlang.targets.spirv.block_rules import keeps_rules

#: The targets that SDL takes.
TARGETS = ("spv", "spv-asm", "hlsl", "msl")


class _Kind(NamedTuple):
    #: As the members of SDL's create-info structs have it, between `num_` and `s`.
    name: str
    #: After the first set of its stage.
    set: int
    #: The most that a stage may have.
    room: int
    #: HLSL's class of registers, and Metal's table.
    register: str
    table: str


_SAMPLER = _Kind("sampler", 0, 16, "t", "texture")
#: In SDL's order. It is Metal's too, but for uniform buffers, which come first there.
_DRAWING = [
    _SAMPLER,
    _Kind("storage_texture", 0, 8, "t", "texture"),
    _Kind("storage_buffer", 0, 8, "t", "buffer"),
    _Kind("uniform_buffer", 1, 4, "b", "buffer"),
]
_COMPUTING = [
    _SAMPLER,
    _Kind("readonly_storage_texture", 0, 8, "t", "texture"),
    _Kind("readonly_storage_buffer", 0, 8, "t", "buffer"),
    _Kind("readwrite_storage_texture", 1, 8, "u", "texture"),
    _Kind("readwrite_storage_buffer", 1, 8, "u", "buffer"),
    _Kind("uniform_buffer", 2, 4, "b", "buffer"),
]
_STAGES = {VERTEX: (0, _DRAWING), FRAGMENT: (2, _DRAWING), COMPUTE: (0, _COMPUTING)}


class Sdl3:
    """Keeps the variables and entry points that it makes, so that variants share their outputs."""

    def __init__(self) -> None:
        self._variables: dict[tuple[object, ...], Variable] = {}
        self._entries: dict[tuple[object, ...], EntryPoint] = {}

    def arrange(self, program: Program, report: Report) -> Arrangement:
        """Raises `Reported` for what SDL cannot bind."""
        groups = {entry: _by_kind(program, entry, report) for entry in program.entry_points}
        if report.diagnostics:
            raise Reported
        made: dict[tuple[object, ...], Resource] = {}
        numbers: dict[Variable, Resource] = {}
        entries, described = {}, {}
        for entry, by_kind in groups.items():
            replacements, listed = {}, []
            for kind, slot, each in _numbered(entry.stage, by_kind):
                variable = each.variable
                key = (variable, entry.stage is COMPUTE, each.set, each.binding, *each.pins.values())
                if key not in made:
                    each.variable = self._variable(variable, entry, variable in numbers)
                    made[key] = each
                    numbers.setdefault(variable, each)
                if made[key].variable is not variable:
                    replacements[variable] = made[key].variable
                place = {"slot": slot, "set": each.set, "binding": each.binding}
                listed.append({"name": variable.name, "kind": kind.name, **place})
            entries[entry] = self._entry(entry, replacements)
            counts = {f"num_{kind.name}s": len(resources) for kind, resources in by_kind.items()}
            described[entry] = {"sdl3": {**counts, "resources": listed}}
        unused = {
            each: renumbered(old, None, None, {}) for each, old in program.resources.items() if each not in numbers
        }
        return Arrangement(program, numbers | unused, [*made.values(), *unused.values()], entries, described)

    def _variable(self, variable: Variable, entry: EntryPoint, is_taken: bool) -> Variable:
        """What stands for a resource in an entry point. `is_taken` if an earlier one has it under other numbers."""
        image = variable.type
        is_fetched = isinstance(image, Image) and image.access == "readonly"
        is_only_read = variable.is_writable_resource and entry.stage is not COMPUTE
        if not (is_taken or is_fetched or is_only_read or variable.space == "push_constant"):
            return variable
        key = (variable, is_only_read, is_taken and (entry.name, entry.stage))
        if key not in self._variables:
            made = self._variables[key] = variable.replace(
                name=f"{variable.name}_{entry.stage.name}" if is_taken else None,
                type=with_image_kind(image, "sampled") if is_fetched else None,
                space="uniform" if variable.space == "push_constant" else None,
            )
            made.access = "readonly" if is_only_read else made.access
        return self._variables[key]

    def _entry(self, entry: EntryPoint, replacements: Mapping[Variable, Variable]) -> EntryPoint:
        key = (entry, *replacements.values())
        if key not in self._entries:
            self._entries[key] = _Replacer(replacements).entry_point(entry) if replacements else entry
        return self._entries[key]


def _by_kind(program: Program, entry: EntryPoint, report: Report) -> dict[_Kind, list[Resource]]:
    """What an entry point uses, in the order of the linker's numbers."""
    if entry.stage not in _STAGES:
        report.error("unsupported-by-target", f"SDL has no {entry.stage.title} stage", entry.attributes.spans[ENTRY])
        return {}
    kinds = {kind.name: kind for kind in _STAGES[entry.stage][1]}
    found: dict[_Kind, list[Resource]] = {kind: [] for kind in kinds.values()}
    for resource in sorted(program.resources.values(), key=lambda it: (it.set is None, it.set, it.binding)):
        variable = resource.variable
        if variable not in entry.globals:
            continue
        if lack := _lack(variable, entry):
            report.error("unsupported-by-target", f"SDL has no {lack[0]}", variable.span, help=lack[1])
        else:
            found[kinds[_kind_name(variable, entry.stage)]].append(resource)
    for kind, resources in found.items():
        if len(resources) > kind.room:
            subject = f"{kind.name.replace('_', ' ')}s in a stage"
            message = f"too many {subject}: {len(resources)}, where SDL allows {kind.room}"
            report.error("exceeds-profile", message, resources[kind.room].variable.span)
    return found


def _lack(variable: Variable, entry: EntryPoint) -> tuple[str, str | None] | None:
    """What follows "SDL has no", and some help."""
    type = variable.type
    if isinstance(type, Array) and type.is_resource:
        return "arrays of resources", None
    if isinstance(type, Sampler):
        return "samplers without an image", "bind the two as one, as a `sampler2D` does"
    if variable.is_writable_resource and entry.stage is not COMPUTE:
        if not variable.layout or any(variable in each.summary.written for each in entry.functions):
            return f"writable resources in the {entry.stage.title} stage", None
    if variable.layout and not keeps_rules(variable.layout, variable.space != "storage", is_relaxed=False):
        return f"buffer with this `{variable.layout.rule}` layout", "give its struct `[layout(std140)]`"
    is_image = isinstance(type, Image) and type.shape in SHAPES
    return None if is_image or variable.layout else (f"way to bind `{type}`", None)


def _kind_name(variable: Variable, stage: Stage) -> str:
    if variable.space in ("uniform", "push_constant"):
        return "uniform_buffer"
    if isinstance(variable.type, Image) and variable.type.kind == "sampler":
        return "sampler"
    access = "" if stage is not COMPUTE else "readwrite_" if variable.is_writable_resource else "readonly_"
    return f"{access}storage_{'buffer' if variable.layout else 'texture'}"


def _numbered(stage: Stage, by_kind: Mapping[_Kind, list[Resource]]) -> Iterator[tuple[_Kind, int, Resource]]:
    """Each with the slot that SDL's functions take."""
    first_set, kinds = _STAGES[stage]
    bindings: Counter[int] = Counter()
    metal = Counter({"buffer": len(by_kind[kinds[-1]])})
    for kind, resources in by_kind.items():
        for slot, resource in enumerate(resources):
            binding = bindings[kind.set]
            pins = {kind.register: binding, kind.table: slot if kind is kinds[-1] else metal[kind.table]}
            pins |= {"s": slot, "sampler": slot} if kind is _SAMPLER else {}
            yield kind, slot, renumbered(resource, first_set + kind.set, binding, pins)
            bindings[kind.set] += 1
            metal[kind.table] += 1


class _Replacer(Rewriter):
    """Makes an entry point that names other variables. Another stage may go on calling the old functions."""

    def __init__(self, variables: Mapping[Variable, Variable]) -> None:
        self._variables = variables
        self._signatures: dict[Signature, Signature] = {}

    def entry_point(self, entry: EntryPoint) -> EntryPoint:
        functions = []
        for function in entry.functions:
            summary, signature = function.summary, function.signature
            if self._variables.keys() & summary.globals or self._signatures.keys() & summary.callees:
                self._signatures[signature] = signature if function is entry.function else signature.replace()
                function = Function(self._signatures[signature], self.body(function.body))
            functions.append(function)
        globals = {self._variables.get(each, each): span for each, span in entry.globals.items()}
        operations = {each: span for function in functions for each, span in function.summary.operations.items()}
        return EntryPoint(
            entry.name,
            entry.stage,
            functions[-1],
            functions,
            entry.io,
            entry.inputs,
            entry.outputs,
            globals,
            operations,
        )

    def place(self, node: Place) -> Place:
        node = super().place(node)
        root = self._variables.get(node.root)
        if not root:
            return node
        return Place(root.type if isinstance(root.type, Image) else node.type, root, node.path, node.swizzle, node.span)

    def visit_call(self, node: Call) -> Value:
        callee = self._signatures.get(node.callee, node.callee)
        return Call(node.type, callee, super().visit_call(node).operands(), node.span)

    def visit_apply(self, node: Apply) -> Value:
        arguments = [self.value(each) for each in node.arguments]
        if node.operation in (ops.READ, ops.IMAGE_SIZE) and arguments[0].type is not node.arguments[0].type:
            method = ops.FETCH if node.operation is ops.READ else ops.IMAGE_SIZE
            return Apply(node.type, method, [*arguments, Constant(I32, 0)], node.span)
        return node.with_arguments(arguments)
