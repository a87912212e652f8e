"""Which files are entry files, and what their results and their headers' modules are called."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence

import attrs

from shaderlang.diagnostics import Diagnostic
from shaderlang.glsl.casing import upper_camel
from shaderlang.glsl.ir.symbols import Module
from shaderlang.glsl.problems import note
from shaderlang.glsl.stages import stage_by_name
from shaderlang.glsl.write.context import BUILTINS_PACKAGE
from shaderlang.glsl.write.names import is_module_name
from shaderlang.source import Span

#: In a folder, these are looked into for a `#pragma shader_stage` or a `mainImage`, and take `--stage`.
_GLSL_EXTENSIONS = ("glsl", "vsh", "fsh", "gsh", "csh", "vp", "fp", "tcs", "tes", "cs", "shader")
_TAKEN_PACKAGES = ("Std", BUILTINS_PACKAGE)


@attrs.frozen
class Candidate:
    """A file that may be an entry file."""

    path: str
    #: Relative to the output folder, with `/`.
    output: str
    #: Whether it was named, and not found in a folder.
    is_named: bool


def candidates(paths: Iterable[str]) -> list[Candidate]:
    found: dict[str, Candidate] = {}
    for path in paths:
        for each in (
            _in_folder(path) if os.path.isdir(path) else [Candidate(path, _output(os.path.basename(path)), True)]
        ):
            found.setdefault(os.path.abspath(each.path), each)
    return list(found.values())


def _in_folder(root: str) -> Iterator[Candidate]:
    for parent, folders, names in os.walk(root):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            path = os.path.normpath(os.path.join(parent, name))
            is_glsl = stage_by_name(name) or name.rpartition(".")[2] in _GLSL_EXTENSIONS
            if is_glsl and not name.startswith(".") and os.path.isfile(path):
                yield Candidate(path, _output(os.path.relpath(path, root)), False)


def _output(relative: str) -> str:
    *folders, name = relative.split(os.sep)
    return "/".join([*folders, name.removesuffix(".glsl").replace(".", "_") + ".sl"])


class ModuleNamer:
    """A header's module is its path in CamelCase, from the first root that holds it."""

    def __init__(self, roots: Sequence[str], outputs: Iterable[str]) -> None:
        self._roots = [os.path.abspath(each) for each in roots]
        #: By real path.
        self.names: dict[str, str] = {}
        self.notes: dict[str, Diagnostic] = {}
        # In lower case, as some file systems compare names, and from each folder, where an import looks first.
        self._taken = {
            ".".join(parts[start:])
            for parts in [each.removesuffix(".sl").lower().split("/") for each in outputs]
            for start in range(len(parts))
        }

    def add(self, module: Module) -> None:
        if module.path in self.names:
            return
        source = module.unit.end.source
        path = os.path.abspath(source.path)
        root = next((each for each in self._roots if path.startswith(os.path.join(each, ""))), os.path.dirname(path))
        *folders, file = os.path.relpath(path, root).split(os.sep)
        stem, extension = os.path.splitext(file)
        wanted = [upper_camel(each) for each in [*folders, stem]]
        parts = [each if is_module_name(each) else f"M{each}" for each in wanted]
        if parts[0] in _TAKEN_PACKAGES and len(parts) > 1:
            parts[0] += "_"
        name = ".".join(parts)
        if self._is_taken(name):
            name += upper_camel(extension)
        while self._is_taken(name):
            name += "_"
        if name != ".".join(wanted):
            self.notes[module.path] = note(
                f"this file is the module `{name}`, since `{'.'.join(wanted)}` cannot be its name", Span(source, 0, 0)
            )
        self.names[module.path] = name
        self._taken.add(name.lower())

    def _is_taken(self, name: str) -> bool:
        return name.lower() in self._taken


def module_file(name: str) -> str:
    return f"{name.replace('.', '/')}.sl"
