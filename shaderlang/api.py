"""Compiling from Python."""

from __future__ import annotations

import gc
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import product
from threading import RLock
from typing import Any, TypedDict, Unpack

from shaderlang import limits
from shaderlang.check.declarations.options import python_value, spell
from shaderlang.compiler import Driver, Unit, glsl_version_problem, select
from shaderlang.diagnostics import CompileError, Diagnostic
from shaderlang.diagnostics.wording import quoted
from shaderlang.ir.stages import STAGE_WORDS
from shaderlang.modules.loading import Content, Loader
from shaderlang.option_text import OptionValue, option_texts
from shaderlang.targets import ENVIRONMENTS, PROFILE_TARGETS, TARGETS, Settings
from shaderlang.targets.settings import problem as settings_problem

Path = str | os.PathLike[str]


class CheckArguments(TypedDict, total=False):
    options: Mapping[str, OptionValue] | None
    include: Iterable[Path]
    profile: str | None
    features: Iterable[str]
    limits: Mapping[str, int] | None
    binding_model: str | None


class CompileArguments(CheckArguments, total=False):
    target: str | None
    entry: str | None
    stage: str | None
    debug: bool
    link: bool
    target_env: str | None
    glsl_version: int | None
    flip_y: bool
    depth_range: str | None
    origin: str | None


class Shader:
    """A compiled shader."""

    def __init__(
        self,
        code: bytes | str,
        warnings: list[Diagnostic],
        dependencies: list[str],
        reflect: Callable[[], dict[str, Any]],
    ) -> None:
        #: `bytes` for the target `spv`, else `str`.
        self.code = code
        self.warnings = warnings
        #: The path of the file, and those of all that it imports.
        self.dependencies = dependencies
        self._reflect = reflect

    @cached_property
    def reflection(self) -> dict[str, Any]:
        """What `shc compile --reflect` writes, as Python's data."""
        return self._reflect()


class Compiler:
    """Keeps what it has learnt for the next variant, sees edited files, and can be shared between threads."""

    def __init__(self, include: Iterable[Path] = (), loader: Loader | None = None) -> None:
        self._include = _folders(include)
        self._driver = Driver(loader)
        self._lock = RLock()

    def compile_file(self, path: Path, **arguments: Unpack[CompileArguments]) -> Shader:
        """Raises `CompileError` for errors in the shader, and `OSError` if the file cannot be read."""
        return self._compile(os.fspath(path), None, **arguments)

    def compile_source(
        self, text: str | bytes, name: Path = "shader.sl", **arguments: Unpack[CompileArguments]
    ) -> Shader:
        """Compile text as if it were the file `name`, beside which its imports are looked for."""
        return self._compile(os.fspath(name), text, **arguments)

    def check(
        self,
        path: Path,
        *,
        options: Mapping[str, OptionValue] | None = None,
        include: Iterable[Path] = (),
        profile: str | None = None,
        features: Iterable[str] = (),
        limits: Mapping[str, int] | None = None,
        binding_model: str | None = None,
    ) -> list[Diagnostic]:
        """The errors and warnings of a file, which needs no entry point."""
        settings = _with_device(Settings(), profile, features, limits, binding_model)
        with self._lock, _collector_paused():
            unit = self._driver.load(os.fspath(path), [*_folders(include), *self._include])
            return self._driver.check(unit, option_texts(options), settings)

    def variants(
        self, path: Path, *, options: Mapping[str, OptionValue] | None = None, include: Iterable[Path] = ()
    ) -> Iterator[dict[str, OptionValue]]:
        """The options of every variant that `requires` permits. Those given stay as they are."""
        fixed = option_texts(options)
        with self._lock:
            unit = self._driver.load(os.fspath(path), [*_folders(include), *self._include])
            ranges = self._driver.option_ranges(unit, fixed)
            if unit.root.file.errors:
                raise CompileError(unit.root.file.errors)

        values = {name: {spell(one): one for one in each.values} for name, each in ranges.items()}
        axes = {name: list(each) for name, each in values.items()}
        found = self._permitted(unit, fixed, axes) if unit.may_forbid else product(*axes.values())
        return (
            {**(options or {}), **{name: python_value(values[name][text]) for name, text in zip(axes, texts)}}
            for texts in found
        )

    def _permitted(self, unit: Unit, fixed: dict[str, str], axes: dict[str, list[str]]) -> Iterator[tuple[str, ...]]:
        from shaderlang.variants.combinations import Combinations

        with self._lock:
            sessions = partial(self._driver.session, unit)
            candidates = iter(limits.on_deep_stack(Combinations)(sessions, unit.root, fixed, axes))
        advance = limits.on_deep_stack(lambda: next(candidates, None))
        while True:
            with self._lock:
                if (texts := advance()) is None:
                    return
                is_permitted = self._driver.permits(unit, fixed | dict(zip(axes, texts)))
            if is_permitted:
                yield texts

    def _compile(
        self,
        path: str,
        content: Content | None,
        *,
        options: Mapping[str, OptionValue] | None = None,
        include: Iterable[Path] = (),
        target: str | None = None,
        entry: str | None = None,
        stage: str | None = None,
        debug: bool = False,
        link: bool = False,
        target_env: str | None = None,
        glsl_version: int | None = None,
        flip_y: bool = False,
        depth_range: str | None = None,
        origin: str | None = None,
        profile: str | None = None,
        features: Iterable[str] = (),
        limits: Mapping[str, int] | None = None,
        binding_model: str | None = None,
    ) -> Shader:
        target = PROFILE_TARGETS.get(profile or "", "spv") if target is None else target
        _expect("target", target, TARGETS)
        _expect("target_env", ENVIRONMENTS[0] if target_env is None else target_env, ENVIRONMENTS)
        _expect("stage", stage or "vert", STAGE_WORDS)
        _expect("depth_range", depth_range or "gl", ["gl"])
        _expect("origin", origin or "bottom-left", ["bottom-left"])
        if problem := glsl_version_problem([target], glsl_version):
            raise ValueError(f"`glsl_version` {problem}")
        settings = Settings(bool(debug), target_env, glsl_version, bool(flip_y), depth_range, origin)
        settings = _with_device(settings, profile, features, limits, binding_model)
        driver = self._driver
        with self._lock, _collector_paused():
            unit = driver.load(path, [*_folders(include), *self._include], content)
            analysis = driver.analyse(unit, option_texts(options), bool(link))
            program = analysis.program
            if program is None:
                raise CompileError(analysis.diagnostics)
            entry_points = select(program, entry, stage)
            if TARGETS[target].is_per_entry and len(entry_points) > 1:
                names = quoted(f"{each.name} ({each.stage})" for each in entry_points)
                raise ValueError(f"`{target}` has one entry point a file; choose among {names} with `entry` or `stage`")
            code = driver.emit(program, entry_points, target, settings)

        def reflect() -> dict[str, Any]:
            with self._lock:
                return driver.reflection(program, entry_points, [target], settings)

        return Shader(code, analysis.diagnostics, unit.paths[content is not None :], reflect)


def compile_file(path: Path, **arguments: Unpack[CompileArguments]) -> Shader:
    """As `Compiler().compile_file`."""
    return Compiler().compile_file(path, **arguments)


def compile_source(text: str | bytes, name: Path = "shader.sl", **arguments: Unpack[CompileArguments]) -> Shader:
    """As `Compiler().compile_source`."""
    return Compiler().compile_source(text, name, **arguments)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A compile makes few cycles of garbage, and searching its trees for them again and again doubles its time."""
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def _folders(include: Path | Iterable[Path]) -> list[str]:
    return [os.fspath(each) for each in ([include] if isinstance(include, (str, os.PathLike)) else include)]


def _with_device(
    settings: Settings,
    profile: str | None,
    features: Iterable[str],
    limits: Mapping[str, int] | None,
    binding_model: str | None,
) -> Settings:
    names = (features,) if isinstance(features, str) else tuple(features)
    numbers = tuple((limits or {}).items())
    settings = settings._replace(profile=profile, features=names, limits=numbers, binding_model=binding_model)
    if problem := settings_problem(settings):
        raise ValueError(f"`{problem[0]}` {problem[1]}")
    return settings


def _expect(name: str, value: str, choices: Iterable[str]) -> None:
    if value not in choices:
        raise ValueError(f"`{name}` is {quoted(choices, 'or')}, not {value!r}")
