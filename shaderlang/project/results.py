"""What is made of a shader, as plain data that goes between processes and into the cache."""

import os
from contextlib import suppress
from typing import Any, NamedTuple

from shaderlang.project.cache import MISSHAPEN, Cache, Entry
from shaderlang.project.config import Project, ShaderTable
from shaderlang.project.inputs import Inputs

#: A name, a stage, and the name of a file for each target.
EntryFiles = tuple[str, str, dict[str, str]]
#: A diagnostic, as `causes.pack` gives it.
Packed = tuple[Any, ...]


class Variant(NamedTuple):
    #: Those that vary, with their values as JSON has them.
    options: dict[str, Any]
    #: `None` for a variant that an earlier release published.
    key: int | None
    #: The name of its file.
    reflection: str
    entry_points: list[EntryFiles]
    #: For `shc stats`: what `figures.measure` gives for each entry point.
    figures: list[dict[str, Any]] | None = None

    @property
    def names(self) -> list[str]:
        return [*(name for _, _, files in self.entry_points for name in files.values()), self.reflection]


class Compiled(NamedTuple):
    variants: list[Variant]
    #: By name, which is made of the content.
    files: dict[str, bytes]
    #: Each with the words for the variants that have it, unless all do. Their paths are relative to the project.
    diagnostics: list[tuple[Packed, str | None]]
    #: The options that the file and its imports declare.
    declared: list[str]
    #: The options that `where` names, but only other files declare.
    foreign: list[str]

    def has_errors(self, counting_warnings: bool = False) -> bool:
        return any(counting_warnings or packed[0] == "error" for packed, _ in self.diagnostics)

    def store(self, cache: Cache, key: str) -> None:
        cache.put(key, [self.variants, self.diagnostics, self.declared, self.foreign], self.files)


def stored(entry: Entry | None) -> Compiled | None:
    """What `Compiled.store` wrote, unless it has another shape or names a file that it lacks."""
    if entry:
        with suppress(*MISSHAPEN):
            rows, diagnostics, declared, foreign = entry.data
            variants = [
                Variant(dict(options), key, reflection, [(str(a), str(b), dict(c)) for a, b, c in entries], figures)
                for options, key, reflection, entries, figures in rows
            ]
            files = {name: entry.files[name] for variant in variants for name in variant.names}
            found = [(_as_tuples(packed), words) for packed, words in diagnostics]
            if found:
                from shaderlang.project.causes import merge

                merge([("", found)], str)  # Which takes each apart.
            return Compiled(variants, files, found, list(map(str, declared)), list(map(str, foreign)))
    return None


def _as_tuples(data: Any) -> Any:
    return tuple(map(_as_tuples, data)) if isinstance(data, list) else data


class Shader:
    """One source file of one `[[shader]]`, and how far the build has come with it."""

    def __init__(self, project: Project, table: ShaderTable, path: str) -> None:
        self.table = table
        self.path = path
        #: As the manifest gives it.
        self.source = project.relative(path)
        self.name = table.name or os.path.splitext(os.path.basename(path))[0]
        #: Empty until it is loaded.
        self.inputs = Inputs({}, [])
        #: In the cache: of what is asked for, and of that together with the files that it resolves to.
        self.request = self.key = ""
        self.compiled: Compiled | None = None
        self.is_cached = False

    def take(self, entry: Entry | None) -> None:
        self.compiled = stored(entry)
        self.is_cached = self.compiled is not None
