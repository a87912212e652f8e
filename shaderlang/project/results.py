"""What is made of a shader, as plain data that goes between processes and into the cache as it is."""

from typing import Any, NamedTuple

from shaderlang.project.config import Project, ShaderTable
from shaderlang.project.inputs import Inputs

#: A name, a stage, and the name of a file for each target.
EntryFiles = tuple[str, str, dict[str, str]]
#: The options that vary, with their values as JSON has them; the name of the reflection's file; the entry points.
VariantFiles = tuple[dict[str, Any], str, list[EntryFiles]]
#: A diagnostic, as `causes.pack` gives it.
Packed = tuple[Any, ...]


class Compiled(NamedTuple):
    variants: list[VariantFiles]
    #: By name, which is made of the content.
    files: dict[str, bytes]
    #: Each with the words for the variants that have it, unless all do.
    diagnostics: list[tuple[Packed, str | None]]
    #: The options that the file and its imports declare.
    declared: list[str]
    #: The options that `where` names, but only other files declare.
    foreign: list[str]
    #: The project's folder, as the paths in the diagnostics spell it.
    folder: str


class Shader:
    """One source file of one `[[shader]]`, and how far the build has come with it."""

    def __init__(self, project: Project, table: ShaderTable, path: str) -> None:
        self.table = table
        self.path = path
        #: As the manifest gives it.
        self.source = project.relative(path)
        #: Empty until it is loaded.
        self.inputs = Inputs({}, [])
        #: In the cache: of what is asked for, and of that together with the files that it resolves to.
        self.request = self.key = ""
        self.compiled: Compiled | None = None
        self.is_cached = False

    def take(self, stored: Any, folder: str) -> None:
        """Use what the cache has, unless its warnings would name files as seen from another folder."""
        if stored and (not (compiled := Compiled(*stored)).diagnostics or compiled.folder == folder):
            self.compiled, self.is_cached = compiled, True
