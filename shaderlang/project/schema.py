"""The keys of `shc.toml`, and the shape of each one's value."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from shaderlang.project.mistakes import Document, Key, suggestion

#: A test of a value, and the words for what passes it.
Shape = tuple[Callable[[Any], bool], str]

_MOST_NAME_BYTES = 200
#: Windows takes these for devices in every folder, whatever extension follows.
DEVICE_NAME = r"(?i:con|prn|aux|nul|(?:com|lpt)[0-9¹²³])"


def _is_text(value: object) -> bool:
    return isinstance(value, str) and "\0" not in value


def _is_texts(value: object) -> bool:
    return isinstance(value, list) and all(map(_is_text, value))


def _is_table(value: object) -> bool:
    return isinstance(value, dict)


def _is_tables(value: object) -> bool:
    return isinstance(value, list) and all(map(_is_table, value))


def _is_name(value: Any) -> bool:
    return _is_text(value) and 0 < len(value.encode(errors="replace")) <= _MOST_NAME_BYTES


def is_file_name(value: Any) -> bool:
    """Whether every system can hold a file of this name, in the folder itself and in plain sight."""
    return _is_name(value) and not re.search(rf'[\0-\x1f/\\:*?"<>|]|^\.|[. ]$|^{DEVICE_NAME}(\.|$)', value)


def _is_target_name(value: Any) -> bool:
    return _is_name(value) and bool(re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,31}", value))


def is_option_value(value: object, depth: int = 0) -> bool:
    if isinstance(value, list):
        return depth < 8 and all(is_option_value(each, depth + 1) for each in value)
    return abs(value) < 2**64 if isinstance(value, int) else isinstance(value, (float, str))


OPTION_VALUE = "a boolean, a number, a name in a string, or a list of these"
_FLAG: Shape = (lambda value: isinstance(value, bool), "`true` or `false`")
_LIMITS: Shape = (_is_table, "a table, such as `{ instructions = 4000 }`")

#: What decides an output, and so may differ by target. The compiler has the defaults.
OUTPUT_SETTINGS: dict[str, Shape] = {
    "target_env": (_is_text, 'a string, such as `"vulkan1.1"`'),
    "glsl_version": (lambda value: type(value) is int and 0 < value < 1000, "a version, such as `450`"),
    "flip_y": _FLAG,
    "depth_range": (lambda value: value == "gl", '`"gl"`, or left out'),
    "origin": (lambda value: value == "bottom-left", '`"bottom-left"`, or left out'),
    "profile": (_is_text, 'a string, such as `"webgpu"`'),
    "features": (_is_texts, 'a list of names, such as `["shaderFloat16"]`'),
    "binding_model": (_is_text, 'a string, such as `"stable"`'),
}

#: The keys of `[build]` that a `[[shader]]` may override.
_SHARED: dict[str, Shape] = {
    "include": (_is_texts, 'a list of folders, such as `["modules"]`'),
    "targets": (lambda value: _is_texts(value) and bool(value), 'a list of targets, such as `["spv"]`'),
    "bindings": (_is_texts, 'a list of languages, such as `["c"]`'),
    "embed": _FLAG,
    "reflection": _FLAG,
    "link": _FLAG,
    **OUTPUT_SETTINGS,
}

FILE, BUILD, SHADER, TARGET, STEP = "the file", "`[build]`", "`[[shader]]`", "`[target.NAME]`", "`[[step]]`"

_TABLES: dict[str, dict[str, Shape]] = {
    FILE: {
        "build": (_is_table, "a table, written `[build]`"),
        "shader": (_is_tables, "a list of tables, each written `[[shader]]`"),
        "target": (
            lambda value: _is_table(value) and _is_tables(list(value.values())),
            "a table for each target, such as `[target.wgsl]`",
        ),
        "limits": (_is_table, "a table, written `[limits]`"),
        "step": (_is_tables, "a list of tables, each written `[[step]]`"),
    },
    BUILD: {
        "out": (_is_text, 'a folder, such as `"build/shaders"`'),
        "pack": (is_file_name, 'the name of a file in the output folder, such as `"shaders.pak"`'),
        **_SHARED,
    },
    SHADER: {
        "source": (_is_text, 'a path or a pattern, such as `"materials/*.sl"`'),
        "name": (_is_name, f'a string of at most {_MOST_NAME_BYTES} bytes, such as `"brick"`'),
        "options": (_is_table, "a table, such as `{ MaxLights = 8 }`"),
        "variants": (
            lambda value: value == "all" or _is_table(value) or _is_tables(value),
            '`"all"` or a table, such as `{ Fog = [false, true] }`, or a list, such as `[{ Fog = true }]`',
        ),
        "variants_from": (_is_name, 'the path of a JSON file, such as `"used.json"`'),
        "where": (_is_text, 'a condition in a string, such as `"Fog || !Rain"`'),
        "limits": _LIMITS,
        **_SHARED,
    },
    TARGET: {**OUTPUT_SETTINGS, "limits": _LIMITS},
    STEP: {
        "from": (_is_target_name, 'a target, such as `"hlsl"`'),
        "to": (_is_target_name, 'a short name of letters and digits, such as `"dxil"`'),
        "run": (
            lambda value: _is_texts(value) and bool(value) and bool(value[0]),
            'a program and its arguments in a list, such as `["dxc", "{input}"]`; there is no shell',
        ),
    },
}
_REQUIRED = {
    SHADER: {"source": '"lit.sl"'},
    STEP: {"from": '"hlsl"', "to": '"dxil"', "run": '["dxc", "{input}", "-Fo", "{output}"]'},
}


def check_table(document: Document, key: Key, table: dict[str, Any], title: str) -> None:
    shapes = _TABLES[title]
    for name, value in table.items():
        if name not in shapes:
            raise document.mistake((*key, name), f"unknown key `{name}` in {title}", _help(name, title))
        fits, wanted = shapes[name]
        if not fits(value):
            raise document.mistake((*key, name), f"`{name}` must be {wanted}")
    for name, example in _REQUIRED.get(title, {}).items():
        if name not in table:
            raise document.mistake(key, f"this {title} has no `{name}`", f"add one, such as `{name} = {example}`")
    for name, value in table.get("limits", {}).items():
        if type(value) is not int or not 0 <= value < 2**64:
            raise document.mistake((*key, "limits", name), f"the limit `{name}` must be a whole number, from 0 up")


def _help(name: str, title: str) -> str | None:
    if name == "limits":
        return "write it as a table of its own, `[limits]`"
    homes = [other for other, keys in _TABLES.items() if name in keys and other != FILE]
    return f"it belongs in {homes[0]}" if homes else suggestion(name, _TABLES[title])
