"""Numbers that are the same in every variant, and for an exported block in every shader.

They go by all that a shader and its imports declare under any options, never by what a variant uses. Each external
*wishes* for a number that follows from its own module. One of an exported block always gets it. Any other gives way to
those before it, which are the same in every variant.

On a target without sets, the sets share each table from both ends and from the middle, so that two can fill it:

    set 0 ->          <- set 3 | set 2 ->          <- set 1 | push constant
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from shaderlang.diagnostics import Report, Reported
from shaderlang.ir.attributes import ALIASED, BINDING
from shaderlang.ir.images import sampler_type
from shaderlang.ir.tree import Variable
from shaderlang.ir.types import Array
from shaderlang.link.numbering import Numbering
from shaderlang.link.program import Program, Resource
from shaderlang.targets import SlotTables
from shaderlang.targets.binding_models import Arrangement, renumbered
from shaderlang.targets.text.slots import Runs, count

#: A bindless table has the register space of this many for each set up to its own, and its binding.
_SPACES_OF_A_SET = 1000
_HELP = "under the stable model an exported block cannot give way: give each its own `set`"


class Declared:
    """An external, with all that it is in any variant."""

    def __init__(self, name: str, set: int, binding: int | None) -> None:
        self.name = name
        self.set = set
        #: As it is written.
        self.binding = binding
        #: How many binding numbers it takes, which is none for a push constant.
        self.length = 0
        self.variables: list[Variable] = []
        #: Whether it depends on an option whose values are not listed, so that `variables` may lack some.
        self.is_vague = False

    @property
    def is_single(self) -> bool:
        """Whether it takes one slot of a table in every variant."""
        types = [each.type for each in self.variables]
        return bool(types) and not any(isinstance(each, Array) and each.is_resource for each in types)


class DeclaredBlock:
    def __init__(self, module: object) -> None:
        self.module = module
        self.is_exported = False
        self.is_sealed = False
        self.externals: list[Declared] = []


class _Wish:
    def __init__(
        self, external: Declared, table: tuple[str, int], first: int | None, length: int, is_firm: bool
    ) -> None:
        self.external = external
        self.table = table
        self.first = first
        self.length = length
        self.is_firm = is_firm


class Plan:
    """The numbers of all that one shader declares, on one target."""

    def __init__(
        self, blocks: Sequence[DeclaredBlock], tables: SlotTables | None, unforeseen: Sequence[Resource]
    ) -> None:
        """`unforeseen` are those of a variant that its declarations do not tell all of."""
        blocks = sorted([*blocks, _block_of(unforeseen, blocks)], key=lambda block: not block.is_exported)
        self._tables = tables
        self._seals = {
            each.set: block for block in blocks if block.is_sealed for each in block.externals if each.length
        }
        self._externals = _by_name(blocks)
        lengths = {each.variable.name: count(each.variable.type) for each in unforeseen}
        wishes = list(_binding_wishes(blocks))
        self._bindings = {wish.external: first for wish, first in _granted(wishes)}
        self._pins: defaultdict[Declared, dict[str, int]] = defaultdict(dict)
        if tables:
            wished = {wish.external: wish.first or 0 for wish in wishes}
            for wish, first in _granted(
                [each for block in blocks for each in _slot_wishes(block, wished, tables, lengths)]
            ):
                table, _ = wish.table
                is_mirrored = table == tables.from_top and first + wish.length <= tables.sizes[table]
                self._pins[wish.external][table] = tables.sizes[table] - first - wish.length if is_mirrored else first

    def arrange(self, program: Program, report: Report) -> Arrangement:
        """Raises `Reported` if two resources that cannot give way have one number."""
        resources = {variable: self._numbered(each) for variable, each in program.resources.items()}
        for kinds in ([None], self._tables.sizes if self._tables else ()):
            _check_apart(resources.values(), kinds, self._tables, report)
            if report.diagnostics:
                raise Reported
        return Arrangement(program, resources)

    def _numbered(self, resource: Resource) -> Resource:
        variable, type = resource.variable, resource.variable.type
        external = max(
            self._externals[variable.name, resource.set],
            key=lambda it: (any(each.span is variable.span for each in it.variables), it.binding == resource.binding),
        )
        binding, pins = self._bindings.get(external), self._pins[external]
        if self._tables and self._tables.has_sets and type.is_resource and type.is_unsized:
            pins = {**dict.fromkeys(pins, 0), "space": _SPACES_OF_A_SET * (external.set + 1) + (binding or 0)}
        if resource.set is None:
            # In WGSL it needs a group, and one that no variant has sealed against it.
            sealed = {set for set, block in self._seals.items() if external not in block.externals}
            pins = {
                **pins,
                "group": next(each for each in [external.set, *range(len(sealed) + 1)] if each not in sealed),
            }
        return renumbered(resource, resource.set, binding, pins)


def unforeseen(blocks: Sequence[DeclaredBlock], program: Program) -> list[Resource]:
    externals = _by_name(blocks)
    return [
        resource
        for variable, resource in program.resources.items()
        if all(each.is_vague for each in externals.get((variable.name, resource.set), ()))
    ]


def _by_name(blocks: Sequence[DeclaredBlock]) -> dict[tuple[str, int | None], list[Declared]]:
    found: dict[tuple[str, int | None], list[Declared]] = {}
    for each in [each for block in blocks for each in block.externals]:
        found.setdefault((each.name, each.set if each.length else None), []).append(each)
    return found


def _block_of(resources: Sequence[Resource], blocks: Sequence[DeclaredBlock]) -> DeclaredBlock:
    """A last block, of those among the resources that no other has."""
    block, known = DeclaredBlock(None), _by_name(blocks)
    for each in resources:
        if (each.variable.name, each.set) not in known:
            external = Declared(each.variable.name, each.set or 0, each.variable.attributes.get(BINDING))
            external.length, external.variables = int(each.set is not None), [each.variable]
            block.externals.append(external)
    return block


def _binding_wishes(blocks: Sequence[DeclaredBlock]) -> Iterator[_Wish]:
    """Each module is numbered as if it were alone."""
    sets: defaultdict[tuple[object, int], Numbering[None]] = defaultdict(Numbering)
    bound = [(block, each) for block in blocks for each in block.externals if each.length]
    for block, each in bound:
        if each.binding is not None:
            sets[block.module, each.set].claim(each.binding, each.length, None)
            yield _Wish(each, ("binding", each.set), each.binding, each.length, True)
    for block, each in bound:
        if each.binding is None:
            yield _Wish(
                each,
                ("binding", each.set),
                sets[block.module, each.set].take(each.length, None),
                each.length,
                block.is_exported,
            )


def _slot_wishes(
    block: DeclaredBlock, bindings: Mapping[Declared, int], tables: SlotTables, lengths: Mapping[str, int]
) -> Iterator[_Wish]:
    """A block's slots in a table start at its first binding number, which no other block of the set has."""
    taken: dict[tuple[str, int], int] = {}
    # Only the length of a vague array can differ from one variant to the next, so nothing should come after it.
    for each in sorted(block.externals, key=lambda each: (each.is_vague, bindings.get(each, 0))):
        neighbours = [bindings[other] for other in block.externals if other.set == each.set and other in bindings]
        for table, length in _lengths(each, tables, lengths.get(each.name, 1)).items():
            size, key = tables.sizes[table], (table, each.set)
            if not each.length:
                yield _Wish(each, (table, 0), size, length, False)
            elif tables.has_sets and each.is_single:
                yield _Wish(each, key, bindings[each], 1, block.is_exported)
            else:
                start = max(neighbours) + 1 if tables.has_sets else 0 if block.is_sealed else min(neighbours)
                index = taken.get(key, start)
                taken[key] = index + length
                if tables.has_sets:
                    yield _Wish(each, key, index, length, block.is_exported)
                else:
                    first = _position(each.set, index, length, size)
                    has_room = block.is_exported or first + length <= size
                    yield _Wish(each, (table, 0), first if has_room else None, length, block.is_exported)


def _lengths(external: Declared, tables: SlotTables, present: int) -> dict[str, int]:
    """The most slots that it takes in each table. `present` is its length in this variant, if it is vague."""
    lengths = dict.fromkeys(tables.sizes, present) if external.is_vague and not external.variables else {}
    for variable in external.variables:
        # The buffers of one binding may be bound as one, which is writable if any is.
        is_merged = ALIASED in variable.attributes and variable.space == "storage"
        twin = variable.replace()
        twin.access = "readwrite" if is_merged else variable.access
        for table in filter(None, [*_tables_of(variable, tables), tables.table_of(twin)]):
            lengths[table] = max(lengths.get(table, 0), count(variable.type), present)
    return lengths


def _tables_of(variable: Variable, tables: SlotTables) -> list[str | None]:
    return [tables.table_of(variable), tables.samplers if sampler_type(variable.type) else None]


def _position(set: int, index: int, length: int, size: int) -> int:
    """Where a run lies that is this far into its set's part of a table. What does not fit lies past the table."""
    middle = size // 2
    starts = [index, size - index - length, middle + index, middle - index - length]
    first = starts[set % len(starts)]
    return first if first >= 0 else size + 1 + index


def _granted(wishes: Sequence[_Wish]) -> Iterator[tuple[_Wish, int]]:
    """Firm wishes may overlap, since no variant need have both."""
    runs: defaultdict[object, Runs] = defaultdict(Runs)
    for wish in sorted(wishes, key=lambda wish: not wish.is_firm):
        if wish.is_firm and wish.first is not None:
            runs[wish.table].add(wish.first, wish.length)
            yield wish, wish.first
        else:
            yield wish, runs[wish.table].take(wish.first, wish.length)


def _check_apart(
    resources: Iterable[Resource], kinds: Iterable[str | None], tables: SlotTables | None, report: Report
) -> None:
    """`kinds` are tables, or `None` for the binding numbers."""
    for kind in kinds:
        taken: defaultdict[object, Numbering[Variable]] = defaultdict(Numbering)
        for each in resources:
            variable = each.variable
            if kind is None or tables is None:
                first, length, scope = each.binding, 1, each.set
            elif kind in _tables_of(variable, tables):
                first, length = each.pins.get(kind), count(variable.type)
                scope = each.pins.get("space", each.set or 0) if tables.has_sets else None
            else:
                continue
            clash = first is not None and taken[scope].claim(first, length, variable)
            if clash and not (ALIASED in variable.attributes and ALIASED in clash[1].attributes):
                subject = f"slot {clash[0]} of the table `{kind}`" if kind else f"binding {clash[0]} of set {each.set}"
                related = [(clash[1].span, "this has it too")]
                report.error(
                    "binding-collision", f"{subject} is already in use", variable.span, related=related, help=_HELP
                )
