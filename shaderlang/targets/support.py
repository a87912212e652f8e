"""What a target says of each row of the tables in `ir`. Targets opt in: a row that one does not name is refused."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import TypeAlias

from shaderlang.diagnostics import Report
from shaderlang.ir.attributes import ENTRY
from shaderlang.ir.builtins import BUILTINS, WORKGROUP_SIZE, Builtin
from shaderlang.ir.features import Feature
from shaderlang.ir.operation import Family, Operation
from shaderlang.ir.operations import OPERATIONS
from shaderlang.ir.stages import STAGES, Stage
from shaderlang.ir.types import SCALARS, Scalar
from shaderlang.link.program import EntryPoint
from shaderlang.source import Span

Row: TypeAlias = Operation | Scalar | Stage | Builtin


def features_of(row: Row) -> Sequence[Feature]:
    return row.features if isinstance(row, Operation) else [row.feature] if row.feature else []


class Support:
    def __init__(
        self,
        title: str,
        *,
        has: Collection[Feature],
        lacks: Collection[Feature],
        operations: Iterable[Operation | str],
        scalars: Iterable[Scalar],
        stages: Iterable[Stage],
        builtins: Iterable[Builtin | str],
        polyfilled: Collection[str] = (),
    ) -> None:
        """All after `lacks` are the keys of the tables by which the target spells, rewrites or polyfills rows."""
        #: As messages call the target.
        self.title = title
        self.has = has
        self.lacks = lacks
        #: The names of the operations that always take a function of `passes/polyfills.sl`.
        self.polyfilled = polyfilled
        # No entry point reaches an assertion: `shc test` replaces them before a target sees them.
        tables: list[tuple[Iterable[Row], Iterable[object]]] = [
            ([each for each in OPERATIONS.values() if each.family is not Family.ASSERTION], [*operations, *polyfilled]),
            (SCALARS, scalars),
            (STAGES.values(), stages),
            # A builtin of stages that the target refuses goes with them. `lower_stage_io` answers `workgroup_size`.
            (
                [each for each in BUILTINS.values() if any(map(self._may_run, [*each.input_of, *each.output_of]))],
                [*builtins, WORKGROUP_SIZE],
            ),
        ]
        #: The rows that the target neither spells nor refuses by a feature. A test holds that there are none.
        self.unanswered: list[Row] = []
        for rows, keys in tables:
            answered = set(keys)
            for row in rows:
                if (
                    row not in answered
                    and row.name not in answered
                    and not any(feature in lacks for feature in features_of(row))
                ):
                    self.unanswered.append(row)

    def _may_run(self, stage: Stage) -> bool:
        return stage.feature not in self.lacks

    def refuse_unanswered(self, entry_points: Sequence[EntryPoint], report: Report) -> None:
        """Raises `Reported` if the entry points use a row that the target has no answer for."""
        for entry in entry_points if self.unanswered else ():
            for row, span in _rows_of(entry):
                if row in self.unanswered:
                    raise report.error("unsupported-by-target", f"{self.title} has no `{row}`", span)


def _rows_of(entry: EntryPoint) -> Iterator[tuple[Row, Span]]:
    from shaderlang.ir.analysis.used_types import used_types

    yield entry.stage, entry.attributes.spans.get(ENTRY, entry.function.signature.span)
    yield from entry.operations.items()
    yield from ((each.builtin, each.span) for each in [*entry.inputs, *entry.outputs] if each.builtin)
    yield from ((type.scalar, span) for type, span in used_types(entry.functions).items() if type.scalar)
