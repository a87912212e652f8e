"""Which externals take binding numbers. The linker gives the numbers."""

from __future__ import annotations

from contextlib import suppress

from shaderlang.check import names
from shaderlang.check.declarations import top_level
from shaderlang.check.expressions import checking
from shaderlang.check.origins import BlockVariable
from shaderlang.diagnostics import Reported
from shaderlang.ir.program import External, ExternalBlock
from shaderlang.modules.index import Item
from shaderlang.query import Session, query
from shaderlang.source import Span


@query
def numbered_block(session: Session, item: Item, used: frozenset[Span] | None) -> ExternalBlock:
    """The part of an external block that takes binding numbers. `used` names some members; `None` stands for all."""
    if used is None or names.is_exported(session, item) or item.has_attribute("sealed"):
        return block_of(session, item, tuple(item.members))
    return block_of(session, item, tuple([member for member in item.members if member.name in used]))


@query
def block_of(session: Session, item: Item, members: tuple[Item, ...]) -> ExternalBlock:
    """A block with only these of its members."""
    externals = []
    for member in members:
        with suppress(Reported):
            externals.append(_external(session, member))
    name = item.external.name.text if item.external.name else item.namespace.name
    return ExternalBlock(top_level.attributes_of(session, item), item.namespace.mode, externals, name)


@query
def numbered_external(session: Session, member: Item) -> ExternalBlock | None:
    """One external as if it were all of its block, if that exists."""
    assert member.owner
    return block_of(session, member.owner, (member,)) if names.exists(session, member.owner) else None


def _external(session: Session, member: Item) -> External:
    node = member.field
    assert node.type
    if names.exists(session, member):
        variable = top_level.external(session, member)
        parts = variable.parts if isinstance(variable, BlockVariable) else None
        return External(variable, variable.type, variable.attributes, node.name, parts)
    # What `cond` removes is only parsed, so whatever goes wrong in finding its number is no error.
    type = parts = None
    with session.quietly():
        written = top_level.attributes_of(session, member)
        with suppress(Reported):
            type = checking.Checker(session, member.namespace).type(node.type)
            stand_in = top_level.resource_variable(node.name.text, type, node.name)
            parts = stand_in.parts if isinstance(stand_in, BlockVariable) else None
    return External(None, type, written, node.name, parts)
