"""The bindings and the pack of a whole build.

Both are joined from pieces that are cached for each shader, so an edit costs what its own shader does. Only the frame
of the bindings is made from all shaders, and only from their interfaces, which most edits leave as they are. The
writers are imported where a piece is missing.
"""

from __future__ import annotations

import json
import marshal
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import chain
from typing import TYPE_CHECKING, Any

from shaderlang.files import Content
from shaderlang.project.cache import Cache
from shaderlang.project.config import ShaderTable
from shaderlang.project.inputs import digest
from shaderlang.project.manifest import Json, OutputFiles, code_files
from shaderlang.reflect import interface, splicing, stage_flags
from shaderlang.reflect.languages import LANGUAGES
from shaderlang.reflect.stage_flags import Uses

if TYPE_CHECKING:
    from shaderlang.reflect.bindings import Shader


_NAME = "shaders"
#: Stands for the folder of a file in a piece. A file lies in that of the first shader to have it, which an edit of
#: another shader can change.
_ANY_FOLDER = "@folder/"


def host_code(
    cache: Cache, layout: OutputFiles, tables: Sequence[ShaderTable], pack: str | None
) -> dict[str, tuple[str, Content]]:
    """The name and content of each language's file, and of the pack. `tables` has the `[[shader]]` of each shader."""
    shaders = [_Pieces(cache, layout, listed, table, bool(pack)) for listed, table in zip(layout.shaders, tables)]
    found: dict[str, tuple[str, Content]] = {}
    for language in dict.fromkeys(language for table in tables for language in table.bindings):
        chosen = [shader for shader, table in zip(shaders, tables) if language in table.bindings]
        found[language] = f"{_NAME}.{LANGUAGES[language]}", _bindings(cache, language, chosen, bool(pack))
    if pack:
        found["pack"] = pack, _pack(layout, shaders)
    return found


def _file_name(path: str) -> str:
    return path.rpartition("/")[2]


def _in_piece(path: str) -> str:
    """Only ASCII can be put in later, since each language escapes the rest in its own way."""
    return _ANY_FOLDER + _file_name(path) if path.isascii() else path


def _digest_of(data: list[Any]) -> str:
    """Several times faster than by way of JSON. Version 2 writes equal data alike, whatever objects it shares."""
    return digest(marshal.dumps(data, 2))


_parsed = lru_cache(maxsize=1)(json.loads)


class _Reflection(Mapping[str, Any]):
    """Parsed only while it is being read, since a shader may have thousands, each ten times the size of its text."""

    def __init__(self, text: bytes) -> None:
        self._text = text

    def __getitem__(self, key: str) -> Any:
        return _parsed(self._text)[key]

    def __iter__(self) -> Iterator[str]:
        yield from _parsed(self._text)

    def __len__(self) -> int:
        return len(_parsed(self._text))


class _Pieces:
    """What is made of one shader. The names of its files stand for their contents in the keys of the cache."""

    def __init__(self, cache: Cache, layout: OutputFiles, listed: Json, table: ShaderTable, is_packed: bool) -> None:
        self._cache, self._files, self._is_packed = cache, layout.files, is_packed
        self._embeds = table.embed and not is_packed
        self._steps: dict[str, str] = listed.get("steps", {})
        self._variants: list[Json] = listed["variants"]
        self.name: str = listed["name"]
        paths = [path for variant in self._variants for path in code_files(variant)]
        #: Of its code, by the path that its pieces have.
        self.paths = {_in_piece(path): path for path in paths}
        self._described = _digest_of([(each["options"], _file_name(each["reflection"])) for each in self._variants])
        self._digest = _digest_of([self.name, self._described, self._steps, list(map(_in_piece, paths))])
        summary = cache.data(("summary", self._described, is_packed), self._summarise)
        self.uses: Uses = summary["uses"]
        #: Of all that the frame takes from it.
        self.frame_digest: str = summary["frame_digest"]
        #: As the pack and the bindings have it.
        self.interface_digest: int = summary["interface_digest"]

    def _reflections(self) -> list[_Reflection]:
        return [_Reflection(self._files[each["reflection"]]) for each in self._variants]

    def _interfaces(self) -> Json:
        def make() -> object:
            folded = interface.folded(interface.interface_of(each, self._is_packed) for each in self._reflections())
            return {**folded, "options": [each["options"] for each in self._variants]}

        found: Json = self._cache.data(("interfaces", self._described, self._is_packed), make)
        return found

    def _summarise(self) -> Json:
        interfaces = self._interfaces()
        return {
            "uses": stage_flags.uses_in(self._reflections()),
            "frame_digest": digest(json.dumps(interfaces).encode()),
            "interface_digest": interface.digest(interface.unfolded(interfaces), interfaces["options"]),
        }

    def for_frame(self) -> Shader:
        from shaderlang.reflect.bindings import Shader, Variant

        interfaces = self._interfaces()
        return Shader(
            self.name, list(map(Variant, interfaces["options"], interface.unfolded(interfaces))), is_built=True
        )

    def _whole(self) -> Shader:
        from shaderlang.reflect.bindings import File, Shader, Variant

        def files(entry: Json) -> dict[str, File]:
            paths = entry["files"].items()
            return {
                target: File(_in_piece(path), self._files[path] if self._embeds else None) for target, path in paths
            }

        variants = [
            Variant(listed["options"], reflection, list(map(files, listed["entry_points"])))
            for listed, reflection in zip(self._variants, self._reflections())
        ]
        return Shader(self.name, variants, self._steps)

    def _own(self, uses: Uses) -> Uses:
        """All that other shaders have a say in."""
        return {identity: uses[identity] for identity in self.uses}

    def tables(self, language: str, array_name: str, uses: Uses) -> bytes:
        def make() -> bytes:
            from shaderlang.reflect.bindings import tables

            return tables(language, _NAME, array_name, self._whole(), stage_flags.stages_by(uses))

        return self._cache.content((language, array_name, self._digest, self._embeds, self._own(uses)), make)

    def section(self, uses: Uses) -> bytes:
        def make() -> bytes:
            from shaderlang.reflect.pack.section import section

            return section(self._whole(), stage_flags.stages_by(uses), list(self.paths))

        return self._cache.content(("section", self._digest, self._own(uses)), make)


def _bindings(cache: Cache, language: str, shaders: Sequence[_Pieces], is_packed: bool) -> bytes:
    parts = ("frame", language, is_packed, [(shader.name, shader.frame_digest) for shader in shaders])
    frame = cache.data(parts, partial(_frame, language, shaders, is_packed))
    pieces: Iterable[bytes] = ()
    if not is_packed:
        uses = stage_flags.united(shader.uses for shader in shaders)
        pieces = (shader.tables(language, name, uses) for shader, name in zip(shaders, frame["names"]))
    text = splicing.spliced(frame["texts"], chain([splicing.encoded(frame["tables"])], pieces))
    paths = {held.encode(): path.encode() for shader in shaders for held, path in shader.paths.items()}
    return re.sub(_ANY_FOLDER.encode() + rb"[\w.-]+", lambda found: paths.get(found[0], found[0]), text)


def _frame(language: str, shaders: Sequence[_Pieces], is_packed: bool) -> Json:
    from shaderlang.reflect.bindings import frame

    made = frame(language, _NAME, [shader.for_frame() for shader in shaders], is_packed)
    return {"texts": made.texts, "names": made.names, "tables": made.tables}


def _pack(layout: OutputFiles, shaders: Sequence[_Pieces]) -> list[bytes]:
    from shaderlang.reflect.pack.archive import Section, archive

    uses = stage_flags.united(shader.uses for shader in shaders)
    sections = [
        Section(each.name, each.interface_digest, each.section(uses), [*each.paths.values()]) for each in shaders
    ]
    return archive(sections, layout.files.__getitem__)
