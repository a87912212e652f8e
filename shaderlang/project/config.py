"""Reads `shc.toml`. What only the compiler can judge, such as the name of a target, is left to `choices`."""

import os
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

from shaderlang.project import schema
from shaderlang.project.mistakes import Document, Key
from shaderlang.project.patterns import matching_files, searched_folders
from shaderlang.project.toml_text import read_toml


class Recipe(NamedTuple):
    """All that decides what is made of a source file, besides the files that it imports."""

    #: `None` leaves them to the profile.
    targets: list[str] | None
    link: bool
    #: Keys of `schema.OUTPUT_SETTINGS`, and `limits`.
    settings: dict[str, Any]
    #: The same, whole, for each target that has a table of its own.
    target_settings: dict[str, dict[str, Any]]
    options: dict[str, Any]
    #: The values to combine; `"all"`; or `None` if only those of `listed` are built.
    variants: dict[str, list[Any]] | str | None
    listed: list[dict[str, Any]]
    where: str | None

    def settings_of(self, target: str) -> dict[str, Any]:
        return self.target_settings.get(target, self.settings)


class ShaderTable(NamedTuple):
    key: Key
    #: The keys that it sets itself, and does not take from `[build]`.
    own_keys: frozenset[str]
    source: str
    name: str | None
    include: list[str]
    bindings: list[str]
    embed: bool
    reflection: bool
    #: A file with more of the recipe's `listed`. Only a build reads it.
    variants_from: str | None
    recipe: Recipe

    def key_of(self, name: str) -> Key:
        return (*self.key, name) if name in self.own_keys else ("build", name)


class Step(NamedTuple):
    key: Key
    source: str
    target: str
    run: list[str]


class Project(NamedTuple):
    """Its paths start where the path of its file did, not at its own folder."""

    document: Document
    #: All that the file says, once it has been checked.
    data: dict[str, Any]
    folder: str
    out: str
    include: list[str]
    pack: str | None
    shaders: list[ShaderTable]
    steps: list[Step]

    def path(self, relative: str) -> str:
        return os.path.normpath(os.path.join(self.folder, relative))

    def relative(self, path: str) -> str:
        """A path as `shc.toml` would give it, and so the same wherever the project is, or is built from."""
        return relative_path(path, self.folder)

    def expect(self, key: Key, values: Iterable[str], choices: Collection[str]) -> None:
        for value in values:
            if value not in choices:
                raise self.document.unknown(key, f"unknown value `{value}` for `{key[-1]}`", value, choices)

    def sources(self, shader: ShaderTable) -> list[str]:
        if os.path.isfile(path := self.path(shader.source)):
            return [path]
        return sorted(set(matching_files(self.folder, shader.source)), key=self.relative)

    def source_folders(self, shader: ShaderTable) -> list[str]:
        """Where a new file could add to `sources`."""
        return searched_folders(self.folder, shader.source)


def relative_path(path: str, folder: str) -> str:
    try:
        return os.path.relpath(path or os.curdir, folder).replace(os.sep, "/")
    except ValueError:  # It is on another drive.
        return os.path.abspath(path)


def read_project(path: str, overrides: Mapping[str, Any] | None = None) -> Project:
    """Raises `ProjectError` for a mistake, and another `OSError` if the file cannot be read.

    `overrides` are output settings from the command line. Its `features` add to those of the file.
    """
    document, data = read_toml(path)
    folder = os.path.dirname(path) or os.curdir
    if (real := os.path.realpath(folder)) != os.path.abspath(folder):
        folder = real  # Or `..` in the file would be taken from the link's place.
    return make_project(document, data, folder, overrides or {})


def make_project(document: Document, data: dict[str, Any], folder: str, overrides: Mapping[str, Any]) -> Project:
    schema.check_table(document, (), data, schema.FILE)
    build = data.get("build", {})
    schema.check_table(document, ("build",), build, schema.BUILD)
    for name, table in data.get("target", {}).items():
        schema.check_table(document, ("target", name), table, schema.TARGET)
    shaders = [_shader(document, data, folder, number, overrides) for number in range(len(data.get("shader", [])))]
    if not any(shader.bindings for shader in shaders):
        for shader in shaders:
            if shader.embed:
                message = "`embed` puts the code into the bindings, but there are none"
                raise document.mistake(shader.key_of("embed"), message, 'add `bindings = ["c"]`')
    steps = []
    for number, table in enumerate(data.get("step", [])):
        schema.check_table(document, ("step", number), table, schema.STEP)
        steps.append(Step(("step", number), table["from"], table["to"], table["run"]))
    out = _within(folder, build.get("out", "build/shaders"))
    include = [_within(folder, each) for each in build.get("include", [])]
    return Project(document, data, folder, out, include, build.get("pack"), shaders, steps)


def _with_slashes(path: str) -> str:
    """A project that was written on Windows builds everywhere."""
    return path.replace("\\", "/")


def _within(folder: str, relative: str) -> str:
    return os.path.normpath(os.path.join(folder, _with_slashes(relative)))


def _shader(
    document: Document, data: dict[str, Any], folder: str, number: int, overrides: Mapping[str, Any]
) -> ShaderTable:
    key, own = ("shader", number), data["shader"][number]
    schema.check_table(document, key, own, schema.SHADER)
    _check_options(document, key, own)
    shared = {**data.get("build", {}), "limits": data.get("limits", {})}
    table = shared | own
    variants = own.get("variants", [] if "variants_from" in own else {})
    recipe = Recipe(
        list(dict.fromkeys(table["targets"])) if "targets" in table else None,
        table.get("link", False),
        _settings([shared, own], overrides),
        {name: _settings([shared, each, own], overrides) for name, each in data.get("target", {}).items()},
        own.get("options", {}),
        None if isinstance(variants, list) else variants,
        variants if isinstance(variants, list) else [],
        own.get("where"),
    )
    return ShaderTable(
        key,
        frozenset(own),
        _with_slashes(own["source"]),
        own.get("name"),
        [_within(folder, each) for each in table.get("include", [])],
        table.get("bindings", []),
        table.get("embed", False),
        table.get("reflection", True),
        _within(folder, own["variants_from"]) if "variants_from" in own else None,
        recipe,
    )


def _settings(tables: list[dict[str, Any]], overrides: Mapping[str, Any]) -> dict[str, Any]:
    """A later table wins, key by key and limit by limit."""
    found = {name: table[name] for name in schema.OUTPUT_SETTINGS for table in tables if name in table}
    if limits := {name: value for table in tables for name, value in table.get("limits", {}).items()}:
        found["limits"] = limits
    for name, value in overrides.items():
        found[name] = [*found.get(name, []), *value] if name == "features" else value
    return found


def _check_options(document: Document, key: Key, own: dict[str, Any]) -> None:
    options, variants = own.get("options", {}), own.get("variants", {})
    tables: dict[Key, dict[str, Any]] = {(*key, "options"): options}
    if isinstance(variants, list):
        if not variants and "variants_from" not in own:
            raise document.mistake((*key, "variants"), "this list has no variant", "`{}` is the one with all defaults")
        tables |= {(*key, "variants", number): each for number, each in enumerate(variants)}
    elif isinstance(variants, dict):
        tables[*key, "variants"] = variants
        for name, values in variants.items():
            if not (isinstance(values, list) and values and schema.is_option_value(values)):
                message = f"`{name}` must be a list of the values to build, such as `[false, true]`"
                raise document.mistake((*key, "variants", name), message)
    for place, table in tables.items():
        for name, value in table.items():
            if not schema.is_option_value(value):
                raise document.mistake((*place, name), f"the value of `{name}` must be {schema.OPTION_VALUE}")
            if table is not options and name in options:
                raise document.mistake((*place, name), f"`{name}` is in both `options` and `variants`")
