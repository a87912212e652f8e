"""The externals that a shader and its imports declare under any options, for the stable binding model."""

from __future__ import annotations

from collections.abc import Iterator

from shaderlang import limits
from shaderlang.check.declarations.externals import numbered_external
from shaderlang.diagnostics import Reported
from shaderlang.ir.attributes import BINDING, EXPORT, SEALED
from shaderlang.ir.program import ExternalBlock
from shaderlang.link import bindings
from shaderlang.modules.index import Item, Namespace, SourceModule, declared_namespaces
from shaderlang.query import key_of
from shaderlang.syntax import ast
from shaderlang.targets.binding_models.stable import Declared, DeclaredBlock
from shaderlang.variants.space import Cube, Space


class Declarations:
    """Each module is looked at alone, so that every shader which imports it finds the same."""

    def __init__(self) -> None:
        self._blocks: dict[Namespace, list[DeclaredBlock]] = {}

    def of(self, root: SourceModule) -> list[DeclaredBlock]:
        """The blocks of imports come first."""
        namespaces = [each for each in reversed(declared_namespaces(root)) if each.eager_of[ast.External]]
        self._blocks |= {each: _blocks_of(each) for each in namespaces if each not in self._blocks}
        return [block for each in namespaces for block in self._blocks[each]]


def _blocks_of(namespace: Namespace) -> list[DeclaredBlock]:
    space = Space(namespace.module, {})
    # Externals of one name, which no variant has both of, are one to the host.
    known: dict[tuple[str, int, int | None], Declared] = {}
    blocks = []
    for item in namespace.eager_of[ast.External]:
        declared = DeclaredBlock(namespace)
        for member in item.members:
            own: list[Declared] = []
            for block, is_vague in _forms(space, member):
                declared.is_exported |= bool(block.attributes.get(EXPORT))
                declared.is_sealed |= SEALED in block.attributes
                _note(member, block, is_vague, known, own)
            _number_parts(own)
            declared.externals += own
        blocks.append(declared)
    return blocks


def _forms(space: Space, member: Item) -> Iterator[tuple[ExternalBlock, bool]]:
    """What an external is under each choice of the options that it reads, and whether it reads others too."""
    waiting: list[Cube] = [{}]
    for _ in range(limits.VARIANT_CHECKS):
        if not waiting:
            return
        session = space.session(cube := waiting.pop())
        try:
            block = numbered_external(session, member)
        except Reported:
            block = None
        read = session.options_behind(key_of(numbered_external, member))
        if free := next((name for name in read if name in space.values and name not in cube), None):
            waiting += [{**cube, free: value} for value in space.values[free]]
        elif block:
            yield block, any(name not in space.values for name in read)


def _note(
    member: Item,
    block: ExternalBlock,
    is_vague: bool,
    known: dict[tuple[str, int, int | None], Declared],
    own: list[Declared],
) -> None:
    """Add one form of an external to what is known of it. `own` gets the parts that are new."""
    assert member.owner
    prefix = f"{block.name}_" if member.owner.external.name else ""
    for external in block.externals:
        set, length = bindings.demand(block, external)
        parts = [(each.name, each) for each in external.variables]
        removed = [(prefix + member.name.text, None)] if is_vague and not parts else []
        for name, variable in [*parts, *removed]:
            key = (name, set, external.attributes.get(BINDING))
            if key not in known:
                own.append(known.setdefault(key, Declared(*key)))
            declared = known[key]
            declared.is_vague |= is_vague
            declared.variables += [variable] if variable else []
            needed = bindings.number_count(block, variable.type) if variable and length else length
            declared.length = max(declared.length, needed)


def _number_parts(parts: list[Declared]) -> None:
    """The parts of a `block[T]` with a `binding` follow each other from there."""
    taken: dict[tuple[int, int], int] = {}
    for part in parts:
        if (start := part.binding) is not None:
            part.binding = taken.get((part.set, start), start)
            taken[part.set, start] = part.binding + part.length
