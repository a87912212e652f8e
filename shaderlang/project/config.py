"""Reads `shc.toml`. What only the compiler can judge, such as the name of a target, is left to `planning`."""

from __future__ import annotations

import os
import re
import tomllib
from collections.abc import Callable, Collection, Iterable
from typing import Any, NamedTuple

from shaderlang.project.mistakes import Document, Key, ProjectError, suggestion

_MOST_BYTES = 2**20
_MOST_KEY_PARTS = 200


def _is_text(value: object) -> bool:
    return isinstance(value, str) and "\0" not in value


def _is_texts(value: object) -> bool:
    return isinstance(value, list) and all(map(_is_text, value))


def _is_option_value(value: object, depth: int = 0) -> bool:
    if isinstance(value, list):
        return depth < 8 and all(_is_option_value(each, depth + 1) for each in value)
    return abs(value) < 2**64 if isinstance(value, int) else isinstance(value, (float, str))


#: A test of a value, and the words for what passes it.
Shape = tuple[Callable[[Any], bool], str]

_FLAG: Shape = (lambda value: isinstance(value, bool), "`true` or `false`")

#: The keys of `[build]` that a `[[shader]]` may override, with their defaults.
_SETTINGS: dict[str, tuple[Shape, object]] = {
    "include": ((_is_texts, 'a list of folders, such as `["modules"]`'), []),
    "targets": ((lambda value: _is_texts(value) and bool(value), 'a list of targets, such as `["spv"]`'), ["spv"]),
    "bindings": ((_is_texts, 'a list of languages, such as `["c"]`'), []),
    "embed": (_FLAG, False),
    "link": (_FLAG, False),
    "target_env": ((_is_text, 'a string, such as `"vulkan1.1"`'), None),
    "glsl_version": ((lambda value: type(value) is int and 0 < value < 1000, "a version, such as `450`"), None),
    "flip_y": (_FLAG, None),
    "depth_range": ((lambda value: value == "gl", '`"gl"`, or left out'), None),
    "origin": ((lambda value: value == "bottom-left", '`"bottom-left"`, or left out'), None),
}
#: Those that are fields of `targets.Settings`, which has their defaults.
_TARGET_SETTINGS = [name for name, (_, default) in _SETTINGS.items() if default is None]
_SHARED = {name: shape for name, (shape, _) in _SETTINGS.items()}

_TABLES: dict[str, dict[str, Shape]] = {
    "the file": {
        "build": (lambda value: isinstance(value, dict), "a table, written `[build]`"),
        "shader": (
            lambda value: isinstance(value, list) and all(isinstance(each, dict) for each in value),
            "a list of tables, each written `[[shader]]`",
        ),
    },
    "`[build]`": {"out": (_is_text, 'a folder, such as `"build/shaders"`'), **_SHARED},
    "`[[shader]]`": {
        "source": (_is_text, 'a path or a pattern, such as `"materials/*.sl"`'),
        "options": (lambda value: isinstance(value, dict), "a table, such as `{ MaxLights = 8 }`"),
        "variants": (
            lambda value: value == "all" or isinstance(value, dict),
            '`"all"` or a table, such as `{ Fog = [false, true] }`',
        ),
        "where": (_is_text, 'a condition in a string, such as `"Fog || !Rain"`'),
        **_SHARED,
    },
}


class Recipe(NamedTuple):
    """All that decides what is made of a source file, besides the files that it imports."""

    targets: list[str]
    link: bool
    #: Fields of `targets.Settings`.
    settings: dict[str, Any]
    options: dict[str, Any]
    #: `None` for all of them.
    variants: dict[str, list[Any]] | None
    where: str | None


class ShaderTable(NamedTuple):
    key: Key
    #: The keys that it sets itself, and does not take from `[build]`.
    own_keys: frozenset[str]
    source: str
    include: list[str]
    bindings: list[str]
    embed: bool
    recipe: Recipe

    def key_of(self, name: str) -> Key:
        return (*self.key, name) if name in self.own_keys else ("build", name)


class Project(NamedTuple):
    """Its paths start where the path of its file did, not at its own folder."""

    document: Document
    folder: str
    out: str
    include: list[str]
    shaders: list[ShaderTable]

    def path(self, relative: str) -> str:
        return _within(self.folder, relative)

    def relative(self, path: str) -> str:
        """A path as `shc.toml` would give it, and so the same wherever the project is, or is built from."""
        try:
            return os.path.relpath(path or os.curdir, self.folder).replace(os.sep, "/")
        except ValueError:  # It is on another drive.
            return path

    def expect(self, shader: ShaderTable, name: str, values: Iterable[str], choices: Collection[str]) -> None:
        for value in values:
            if value not in choices:
                raise self.document.unknown(
                    shader.key_of(name), f"unknown value `{value}` for `{name}`", value, choices
                )

    def sources(self, shader: ShaderTable) -> list[str]:
        if os.path.isfile(path := self.path(shader.source)):
            return [path]
        return [path for path in self._matches(shader.source) if os.path.isfile(path)]

    def source_folders(self, shader: ShaderTable) -> list[str]:
        """Where a new file could add to `sources`."""
        parts = shader.source.split("/")
        patterns = [n for n, part in enumerate(parts) if is_pattern(part)] or [len(parts) - 1]
        found = [self.path("/".join(parts[: patterns[0]]))]
        for length in range(patterns[0] + 1, len(parts) + (parts[-1] == "**")):
            found += self._matches("/".join([*parts[:length], ""]))
        return found

    def _matches(self, pattern: str) -> list[str]:
        from glob import iglob

        found = {self.path(each) for each in iglob(pattern, root_dir=self.folder, recursive=True)}
        return sorted(found, key=self.relative)


def is_pattern(source: str) -> bool:
    return any(character in source for character in "*?[")


def read_project(path: str) -> Project:
    """Raises `ProjectError` for a mistake, and another `OSError` if the file cannot be read."""
    with open(path, "rb") as stream:
        document, data = _parse(path, stream.read(_MOST_BYTES + 1))
    folder = os.path.dirname(path) or os.curdir
    if (real := os.path.realpath(folder)) != os.path.abspath(folder):
        folder = real  # Or `..` in the file would be taken from the link's place.

    _check(document, (), data, "the file")
    build = data.get("build", {})
    _check(document, ("build",), build, "`[build]`")
    shared = {name: default for name, (_, default) in _SETTINGS.items()} | build
    shaders = [_shader(document, folder, ("shader", n), each, shared) for n, each in enumerate(data.get("shader", []))]
    if not any(shader.bindings for shader in shaders):
        for shader in shaders:
            if shader.embed:
                message = "`embed` puts the code into the bindings, but there are none"
                raise document.mistake(shader.key_of("embed"), message, 'add `bindings = ["c"]`')
    include = [_within(folder, each) for each in shared["include"]]
    return Project(document, folder, _within(folder, build.get("out", "build/shaders")), include, shaders)


def _within(folder: str, relative: str) -> str:
    return os.path.normpath(os.path.join(folder, relative))


def _parse(path: str, content: bytes) -> tuple[Document, dict[str, Any]]:
    if len(content) > _MOST_BYTES:
        raise ProjectError(path, "", 0, 0, f"this file is larger than the limit of {_MOST_BYTES >> 20} MiB")
    try:
        text = _decoded(content)
    except UnicodeDecodeError as error:
        text = _decoded(content[: error.start])
        message = f"this file is not valid UTF-8: it has the byte 0x{content[error.start]:02X} here"
        raise ProjectError(path, text, len(text), len(text), message) from None
    # The time that `tomllib` takes grows with the square of a key's length.
    if text.count(".") > _MOST_KEY_PARTS and (long := re.search(rf"(?:\.[^.,\n]+){{{_MOST_KEY_PARTS}}}", text)):
        raise ProjectError(path, text, *long.span(), f"this has more parts than the limit of {_MOST_KEY_PARTS}")
    try:
        return Document(path, text), tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        problem, _, place = str(error).rpartition(" (at ")
        start = len(text.rstrip())
        if found := re.match(r"line (\d+), column (\d+)", place):
            start = sum(len(line) + 1 for line in text.split("\n")[: int(found[1]) - 1]) + int(found[2]) - 1
        message = f"this is not valid TOML: {problem[:1].lower()}{problem[1:]}"
        raise ProjectError(path, text, start, start, message) from None
    except RecursionError:
        raise ProjectError(path, text, 0, 0, "a value in this file nests too deeply") from None
    except ValueError:
        raise ProjectError(path, text, 0, 0, "a number in this file has too many digits") from None


def _decoded(content: bytes) -> str:
    return content.decode().removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _check(document: Document, key: Key, table: dict[str, Any], title: str) -> None:
    shapes = _TABLES[title]
    for name, value in table.items():
        if name not in shapes:
            homes = [f"it belongs in {other}" for other, keys in _TABLES.items() if name in keys and other[0] == "`"]
            help = homes[0] if homes else suggestion(name, shapes)
            raise document.mistake((*key, name), f"unknown key `{name}` in {title}", help)
        fits, wanted = shapes[name]
        if not fits(value):
            raise document.mistake((*key, name), f"`{name}` must be {wanted}")


def _shader(document: Document, folder: str, key: Key, own: dict[str, Any], shared: dict[str, Any]) -> ShaderTable:
    _check(document, key, own, "`[[shader]]`")
    if "source" not in own:
        raise document.mistake(key, "this `[[shader]]` has no `source`", 'add one, such as `source = "lit.sl"`')
    options, variants = own.get("options", {}), own.get("variants", {})
    for name, value in options.items():
        if not _is_option_value(value):
            message = f"the value of `{name}` must be a boolean, a number, a name in a string, or a list of these"
            raise document.mistake((*key, "options", name), message)
    for name, values in {} if variants == "all" else variants.items():
        if not (isinstance(values, list) and values and _is_option_value(values)):
            message = f"`{name}` must be a list of the values to build, such as `[false, true]`"
            raise document.mistake((*key, "variants", name), message)
        if name in options:
            raise document.mistake((*key, "variants", name), f"`{name}` is in both `options` and `variants`")

    table = shared | own
    recipe = Recipe(
        list(dict.fromkeys(table["targets"])),
        table["link"],
        {name: table[name] for name in _TARGET_SETTINGS if table[name] is not None},
        options,
        None if variants == "all" else variants,
        own.get("where"),
    )
    include = [_within(folder, each) for each in table["include"]]
    return ShaderTable(key, frozenset(own), own["source"], include, table["bindings"], table["embed"], recipe)
