"""Answers the page's questions about a shader. Any thread may ask."""

from __future__ import annotations

import json
import threading
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import attrs
from attrs.validators import deep_iterable, deep_mapping, in_, instance_of, optional

from shaderlang.compiler import Driver
from shaderlang.diagnostics import CompileError, Diagnostic, render
from shaderlang.gpu import GpuError, conventions, meshes
from shaderlang.gpu.conventions import SETTINGS
from shaderlang.gpu.plan import Request, StageCode, plan
from shaderlang.gpu.roles import Json
from shaderlang.gpu.scene import Camera
from shaderlang.gpu.stages import shown_output, stages_to_draw
from shaderlang.ir.attributes import PIPELINE
from shaderlang.ir.stages import FRAGMENT, VERTEX
from shaderlang.link.program import EntryPoint, Program
from shaderlang.live import BadRequest, bindings, listings
from shaderlang.live.blobs import SCRIPT, Blob, Blobs
from shaderlang.live.files import Files
from shaderlang.live.probe import probe
from shaderlang.live.sources import Sources
from shaderlang.live.staging import Staging, staging
from shaderlang.reflect import web
from shaderlang.targets import TARGETS, Settings

#: How many recent plans are kept, and how many answers' blobs.
_KEPT_PLANS, _KEPT_BLOBS = 4, 16
_TEXT = instance_of(str)
_TEXTS: Any = deep_mapping(_TEXT, _TEXT, instance_of(dict))


@attrs.frozen
class Choice:
    """What a page wants drawn. Files go by their keys."""

    target: str = attrs.field(default="wgsl", validator=in_(web.TARGETS))
    options: Mapping[str, str] = attrs.field(factory=dict, validator=_TEXTS)
    entries: Sequence[str] = attrs.field(factory=list, validator=deep_iterable(_TEXT, instance_of(list)))
    mesh: str | None = attrs.field(default=None, validator=optional(_TEXT))
    textures: Mapping[str, str] = attrs.field(factory=dict, validator=_TEXTS)
    tab: str = attrs.field(default="wgsl", validator=in_(list(listings.TABS)))


@attrs.frozen
class Start:
    """The command line."""

    path: str
    include: Sequence[str]
    options: Mapping[str, str]
    entries: Sequence[str]
    request: Request
    #: Whether the picture has the size of the request, and not that of the window.
    has_size: bool


class Session:
    def __init__(self, start: Start, folder: Path) -> None:
        """Dropped files are kept in `folder`."""
        self._start = start
        self._driver = Driver()
        self._sources = Sources(self._driver, start.path, start.include)
        self.files = Files(folder)
        self._mesh = self.files.given(start.request.mesh) if start.request.mesh else None
        self._textures = {name: self.files.given(path) for name, path in start.request.textures}
        self._stamps = self.files.stamps()
        self._entries_seen: set[str] = set()
        self._staged = lru_cache(_KEPT_PLANS)(self._stage)
        self._blobs: deque[Blobs] = deque(maxlen=_KEPT_BLOBS)
        self._lock = threading.Lock()

    def check(self) -> list[Diagnostic]:
        """Raises `GpuError` for a flag that the still preview would refuse. Errors in the shader can be mended."""
        analysis = self._sources.analyse(self._start.options)
        if not (program := analysis.program):
            return analysis.diagnostics
        try:
            refusal = self._refusal(program, self._start.entries, self._start.request)
        except CompileError as error:
            return [*analysis.diagnostics, *error.diagnostics]
        if refusal and not self._is_of_the_shader(program, refusal):
            raise GpuError(refusal)
        return analysis.diagnostics

    def _is_of_the_shader(self, program: Program, refusal: str) -> bool:
        """Whether it comes without the flags too."""
        with suppress(CompileError):
            return refusal == self._refusal(program, [], Request(self._start.request.size, None, [], [], Camera()))
        return False

    def _refusal(self, program: Program, entries: Sequence[str], request: Request) -> str | None:
        """Why the still preview would not draw this. Raises `CompileError`."""
        try:
            reflection = self._driver.reflection(program, self._stages(program, entries), [], Settings())
            stages = {entry["stage"]: StageCode("", entry) for entry in reflection["entry_points"]}
            plan(stages.get(VERTEX.name), stages[FRAGMENT.name], reflection["resources"], request, "wgsl")
        except GpuError as error:
            return str(error)
        return None

    def refresh(self) -> bool:
        """Whether a file has changed since the last call."""
        with self._lock:
            before, self._stamps = self._stamps, self.files.stamps()
            if before != self._stamps:
                self._staged.cache_clear()
            return self._sources.refresh() or before != self._stamps

    def blob(self, address: str) -> Blob | None:
        return next((each[address] for each in list(self._blobs) if address in each), None)

    def answer(self, question: str, asked: object) -> Json:
        """Raises `BadRequest`."""
        try:
            choice = Choice(**asked)  # type: ignore[arg-type]
        except (TypeError, ValueError) as error:
            raise BadRequest(str(error.args[0])) from None
        if question == "start":
            return self._opening()
        if question == "presenter":
            with self._lock:
                return self._presenter(choice.target)
        answering = {"scene": self._scene, "probe": self._probe, "listing": self._listing}
        if question not in answering:
            raise BadRequest(f"there is no question `{question}`")
        with self._lock:
            answer = self._with_problems(answering[question], choice)
        for each in answer.get("listings", []):
            each["runs"] = listings.highlighted(each.pop("text"), choice.tab)
        return answer

    def _with_problems(self, answering: Callable[[Program, Choice], Json], choice: Choice) -> Json:
        problems: list[Json] = []
        answer: Json = {}
        try:
            analysis = self._sources.analyse(choice.options)
            problems += _problems(analysis.diagnostics)
            answer = answering(analysis.program, choice) if analysis.program else {}
        except CompileError as error:
            problems += _problems(error.diagnostics)
        except GpuError as error:
            problems.append({"severity": "error", "message": str(error)})
        return answer | {"problems": problems}

    def _opening(self) -> Json:
        start = self._start
        return {
            "path": start.path,
            "include": start.include,
            "options": start.options,
            "entries": start.entries,
            "mesh": self._mesh,
            "textures": self._textures,
            "size": start.request.size if start.has_size else None,
            "camera": start.request.camera._asdict(),
            "usualCamera": Camera()._asdict(),
            "shapes": list(meshes.SHAPES),
            "tabs": {tab: title for tab, (title, _) in listings.TABS.items()},
            "conventions": conventions.FOR_THE_PAGE,
        }

    def _presenter(self, target: str) -> Json:
        source = files(__package__).joinpath("present.sl").read_bytes()
        program = self._driver.analyse(self._driver.load("<present>", content=source), {}).program
        assert program
        settings = SETTINGS[target]._replace(origin="bottom-left")
        reflection = self._driver.reflection(program, program.entry_points, [target], settings)
        return {
            "bindings": self._module(reflection),
            "code": self._code(program, program.entry_points, target, settings),
        }

    def _scene(self, program: Program, choice: Choice) -> Json:
        stages = self._stages(program, choice.entries)
        code = self._code(program, stages, choice.target, SETTINGS[choice.target])
        staged = self._staging(program, stages, choice)
        self._keep(staged.blobs)
        fragments = [each for each in program.entry_points if each.stage is FRAGMENT and each.outputs]
        return {
            "staging": staged.address,
            "code": {VERTEX.name: staged.plan.vertex.code} | code,
            "entries": [_entry_word(each) for each in fragments],
            "named": self._named(program, choice.entries),
            "entry": _entry_word(stages[-1]),
        }

    def _probe(self, program: Program, choice: Choice) -> Json:
        stages, target = self._stages(program, choice.entries), choice.target
        staged = self._staging(program, stages, choice)
        planned = staged.plan
        made = probe(program, stages, shown_output(planned.fragment.entry)["location"])
        code = self._code(made.program, made.program.entry_points, target, SETTINGS[target])
        reflection = self._driver.reflection(made.program, made.program.entry_points, [target], SETTINGS[target])
        *own_vertex, fragment = reflection["entry_points"]
        # A target of integers has no alpha to cover by.
        points = [each | {"alpha_to_coverage": False} for each in [*(own_vertex or [planned.vertex.entry]), fragment]]
        return {
            "bindings": self._module(bindings.as_previewed(reflection, *points)),
            "code": {VERTEX.name: planned.vertex.code} | code,
            "staging": staged.address,
            "window": made.window,
            "prints": made.prints,
        }

    def _listing(self, program: Program, choice: Choice) -> Json:
        texts = listings.texts(self._driver, program, choice.tab)
        return {"listings": [{"title": title, "text": text} for title, text in texts.items()]}

    def _stages(self, program: Program, names: Sequence[str]) -> list[EntryPoint]:
        return stages_to_draw(program, self._named(program, names))

    def _named(self, program: Program, names: Sequence[str]) -> list[str]:
        """A name that an edit has removed is left out."""
        present = {word for each in program.entry_points for word in (each.name, _entry_word(each))}
        self._entries_seen |= present
        return [name for name in names if name in present or name not in self._entries_seen]

    def _code(self, program: Program, stages: Sequence[EntryPoint], target: str, settings: Settings) -> Json:
        """By the stage."""
        is_apart = TARGETS[target].is_per_entry
        return {
            each.stage.name: self._driver.emit(program, [each] if is_apart else stages, target, settings)
            for each in stages
        }

    def _staging(self, program: Program, stages: Sequence[EntryPoint], choice: Choice) -> Staging:
        text = self._driver.reflection_text(program, stages, [choice.target], SETTINGS[choice.target])
        textures = tuple((name, self.files.path(key)) for name, key in choice.textures.items())
        return self._staged(text, choice.target, choice.mesh and self.files.path(choice.mesh), textures)

    def _stage(self, reflection: str, target: str, mesh: str | None, textures: tuple[tuple[str, str], ...]) -> Staging:
        return staging(json.loads(reflection), target, attrs.evolve(self._start.request, mesh=mesh, textures=textures))

    def _module(self, reflection: Json) -> str:
        blobs = Blobs()
        address = blobs.add(bindings.module_of(reflection), SCRIPT)
        self._keep(blobs)
        return address

    def _keep(self, blobs: Blobs) -> None:
        self._blobs = deque([*(each for each in self._blobs if each.keys() != blobs.keys()), blobs], _KEPT_BLOBS)


def _entry_word(entry: EntryPoint) -> str:
    """What `--entry` calls it: its pipeline, if it has one."""
    return entry.attributes.get(PIPELINE) or entry.name


def _problems(diagnostics: Iterable[Diagnostic]) -> list[Json]:
    """The `excerpt` of each is what a terminal shows under its first line, as runs of text after their styles."""

    def problem(diagnostic: Diagnostic) -> Json:
        # `render` lets no control character of the source through.
        marked = render.human(diagnostic, lambda style, text: f"\0{style}\0{text}\0\0")
        pieces = ["", *marked.partition("\n")[2].split("\0")]
        runs = list(zip(pieces[::2], pieces[1::2]))
        return {
            "severity": diagnostic.severity,
            "message": diagnostic.message,
            "code": diagnostic.code,
            "excerpt": runs,
        }

    return [problem(each) for each in diagnostics]
