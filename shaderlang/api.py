"""Compiling from Python."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from threading import RLock
from typing import TypedDict, Unpack

from shaderlang.check.loading import Content, Loader
from shaderlang.compiler import Driver, select
from shaderlang.diagnostics import CompileError, Diagnostic
from shaderlang.diagnostics.wording import quoted
from shaderlang.ir.stages import STAGE_SYNONYMS, STAGES
from shaderlang.targets import ENVIRONMENTS, TARGETS, Settings

Path = str | os.PathLike[str]
OptionValue = bool | int | float | str | Sequence["OptionValue"]


class CheckArguments(TypedDict, total=False):
    options: Mapping[str, OptionValue] | None
    include: Iterable[Path]


class CompileArguments(CheckArguments, total=False):
    target: str
    entry: str | None
    stage: str | None
    debug: bool
    target_env: str


class Shader:
    """A compiled shader."""

    def __init__(self, code: bytes | str, warnings: list[Diagnostic], dependencies: list[str]) -> None:
        #: `bytes` for the target `spv`, else `str`.
        self.code = code
        self.warnings = warnings
        #: The path of the file, and those of all that it imports.
        self.dependencies = dependencies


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
        self, path: Path, *, options: Mapping[str, OptionValue] | None = None, include: Iterable[Path] = ()
    ) -> list[Diagnostic]:
        """The errors and warnings of a file, which needs no entry point."""
        with self._lock:
            unit = self._driver.load(os.fspath(path), [*_folders(include), *self._include])
            return self._driver.analyse(unit, option_texts(options)).diagnostics

    def _compile(
        self,
        path: str,
        content: Content | None,
        *,
        options: Mapping[str, OptionValue] | None = None,
        include: Iterable[Path] = (),
        target: str = "spv",
        entry: str | None = None,
        stage: str | None = None,
        debug: bool = False,
        target_env: str = "vulkan1.1",
    ) -> Shader:
        _expect("target", target, TARGETS)
        _expect("target_env", target_env, ENVIRONMENTS)
        _expect("stage", stage or "vert", [*STAGES, *STAGE_SYNONYMS])
        with self._lock:
            unit = self._driver.load(path, [*_folders(include), *self._include], content)
            analysis = self._driver.analyse(unit, option_texts(options))
            program = analysis.program
            if program is None:
                raise CompileError(analysis.diagnostics)
            code = self._driver.emit(program, select(program, entry, stage), target, Settings(bool(debug), target_env))
        return Shader(code, analysis.diagnostics, unit.paths[content is not None :])


def compile_file(path: Path, **arguments: Unpack[CompileArguments]) -> Shader:
    """As `Compiler().compile_file`."""
    return Compiler().compile_file(path, **arguments)


def compile_source(text: str | bytes, name: Path = "shader.sl", **arguments: Unpack[CompileArguments]) -> Shader:
    """As `Compiler().compile_source`."""
    return Compiler().compile_source(text, name, **arguments)


def option_texts(options: Mapping[str, OptionValue] | None) -> dict[str, str]:
    """The values as `-D` would give them."""
    return {name: _text(value) for name, value in (options or {}).items()}


def _text(value: OptionValue) -> str:
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ",".join(map(_text, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def _folders(include: Path | Iterable[Path]) -> list[str]:
    return [os.fspath(each) for each in ([include] if isinstance(include, (str, os.PathLike)) else include)]


def _expect(name: str, value: str, choices: Iterable[str]) -> None:
    if value not in choices:
        raise ValueError(f"`{name}` is {quoted(choices, 'or')}, not {value!r}")
