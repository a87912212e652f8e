"""Applies a binding model to each variant, and keeps what the variants share."""

from __future__ import annotations

from shaderlang.diagnostics import Report
from shaderlang.link.program import Program
from shaderlang.modules.index import SourceModule
from shaderlang.targets import Backend
from shaderlang.targets.binding_models import Arrangement, sdl3, stable
from shaderlang.variants.declared import Declarations


class Arranger:
    def __init__(self) -> None:
        self._sdl3 = sdl3.Sdl3()
        self._declarations = Declarations()
        self._plans: dict[tuple[object, ...], stable.Plan] = {}
        self._latest: Program | None = None
        self._arrangements: dict[Backend, Arrangement] = {}

    def arrange(
        self, program: Program, root: SourceModule | None, target: str, backend: Backend, report: Report
    ) -> Arrangement | None:
        """`None` where the model of the back end's settings does not apply to it. Raises `Reported`."""
        is_stable = backend.settings.binding_model == "stable"
        if not is_stable and target not in sdl3.TARGETS:
            return None
        if self._latest is not program:
            self._latest, self._arrangements = program, {}
        if backend not in self._arrangements:
            model = self._plan(program, root, backend) if is_stable else self._sdl3
            self._arrangements[backend] = model.arrange(program, report)
        return self._arrangements[backend]

    def _plan(self, program: Program, root: SourceModule | None, backend: Backend) -> stable.Plan:
        blocks = self._declarations.of(root) if root else []
        unforeseen = stable.unforeseen(blocks, program)
        key = (root, backend, *[(each.variable, each.set) for each in unforeseen])
        if key not in self._plans:
            self._plans[key] = stable.Plan(blocks, backend.slot_tables, unforeseen)
        return self._plans[key]
