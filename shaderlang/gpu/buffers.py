"""Fills a shader's buffers by its reflection: with the scene's values, defaults and guesses, then `--set`."""

from __future__ import annotations

import re
import struct
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import attrs
import numpy as np

from shaderlang.diagnostics.wording import count, nearest, quoted
from shaderlang.gpu import GpuError, guesses
from shaderlang.gpu.roles import NO_ROLE, UNIFORMS, Json
from shaderlang.gpu.scene import Floats
from shaderlang.ir.evaluate import arithmetic
from shaderlang.ir.stages import VERTEX
from shaderlang.ir.types import BOOL, Scalar
from shaderlang.reflect.scalars import HOST_SCALARS

_MOST_BYTES = 64 * 2**20
#: Past this, an array's elements repeat the one before, and `--set` does not reach them.
_MOST_ELEMENTS = 1024
#: For these roles, a default that the author wrote is a choice of look, and stays.
_MATTERS_OF_TASTE = ("light", "time")
_WHOLE_CAMERAS = ("viewProjection", "modelViewProjection")
_LATER_ELEMENT = re.compile(r"\[[1-9]")


@attrs.define
class Leaf:
    """A scalar, vector or matrix in a buffer."""

    path: str
    member: Json
    content: bytearray
    offset: int
    role: str | None = None
    is_written: bool = False
    #: Nothing in the source says what it holds.
    is_open: bool = False
    #: The role that its default stands in for.
    declined_role: str | None = None

    @property
    def buffer(self) -> str:
        return _buffer_of(self.path)

    @property
    def scalar(self) -> Scalar:
        return HOST_SCALARS[self.member["scalar"]]

    @property
    def shape(self) -> tuple[int, int]:
        """Columns and rows."""
        return self.member.get("columns", 1), self.member.get("rows") or self.member.get("components", 1)

    def parse(self, text: str) -> list[Any]:
        """The numbers of a `--set`."""
        try:
            numbers = _parse(text, self)
            self._packed(numbers)
        except (ValueError, OverflowError, struct.error):
            raise GpuError(f"`{self.path}` takes {_expectation(self)}, not `{text}`") from None
        return numbers

    def write(self, numbers: Sequence[Any]) -> None:
        """Column after column."""
        columns, rows = self.shape
        self.is_written = True
        if self.member.get("row_major"):
            numbers = [number for row in range(rows) for number in numbers[row::rows]]
            columns, rows = rows, columns
        for column in range(columns):
            start = self.offset + column * self.member.get("matrix_stride", 0)
            packed = self._packed(numbers[column * rows : (column + 1) * rows])
            memoryview(self.content)[start : start + len(packed)] = packed

    def _packed(self, numbers: Sequence[Any]) -> bytes:
        return arithmetic.to_bytes(self.scalar, [*map(float if self.scalar.is_float else int, numbers)])


class Buffers:
    def __init__(self, resources: Sequence[Json], scene: Mapping[str, Floats], is_of_material: bool) -> None:
        self._scene = scene
        self._is_of_material = is_of_material
        self._leaves: list[Leaf] = []
        #: By the resource's name. A `dyn_array` has one element.
        self.contents: dict[str, bytearray] = {}
        self._of_vertex: list[Leaf] = []
        #: Those of the buffers that are `needed`.
        self.used: list[Leaf] = []
        #: The inputs of each derived buffer, whose own bytes stay zero here.
        self._derived = {each["name"]: each["derived_from"] for each in resources if "derived_from" in each}
        stages = _stages_served(resources)
        #: The names of those that a stage reads, itself or by way of derived ones.
        self.needed = frozenset(name for name, own in stages.items() if own)
        for resource in resources:
            if "size" not in resource:
                continue
            size = resource["size"] + _unsized_stride(resource)
            if size > _MOST_BYTES:
                raise GpuError(f"`{resource['name']}` is larger than a preview's limit of {_MOST_BYTES >> 20} MiB")
            content = bytearray(size + -size % 16 if size == resource["size"] else size)
            self.contents[resource["name"]] = content
            if resource["name"] in self._derived:
                continue
            leaves = list(self._fill(resource, resource["name"], content, 0, None, ()))
            self._leaves += leaves
            self.used += leaves if resource["name"] in self.needed else []
            self._of_vertex += leaves if VERTEX.name in stages[resource["name"]] else []

    @property
    def has_camera(self) -> bool:
        return any(leaf.role in ("projection", *_WHOLE_CAMERAS) for leaf in self._of_vertex)

    def complete_camera(self) -> None:
        """Where the vertex stage's matrices do not make a whole camera, let one of them be what is missing."""
        by_role = {leaf.role: leaf for leaf in self._of_vertex}
        has_view, projection = "view" in by_role or "modelView" in by_role, by_role.get("projection")
        if (has_view and projection) or not by_role.keys().isdisjoint(_WHOLE_CAMERAS):
            return
        free = {leaf.path: leaf for leaf in self._of_vertex if leaf.is_open and leaf.shape == (4, 4)}
        if path := guesses.camera([path for path in free if "[" not in path]):
            self._give(free[path], "view" if projection else "projection" if has_view else "viewProjection")
        elif projection and not UNIFORMS.declared(projection.member):
            self._give(projection, "viewProjection")

    @property
    def light_reversed(self) -> list[tuple[str, str]]:
        """As for `set`: each light direction that is known only by its name, pointing the other way."""
        numbers = [str(-number) for number in self._scene["lightDirection"]]
        leaves = [leaf for leaf in self.used if leaf.role == "lightDirection" and leaf.scalar.is_float]
        return [
            (leaf.path, ",".join(numbers[: leaf.shape[1]])) for leaf in leaves if not UNIFORMS.declared(leaf.member)
        ]

    @property
    def unset(self) -> list[str]:
        return [leaf.path for leaf in self.used if not leaf.is_written]

    def _fill(
        self, member: Json, path: str, content: bytearray, offset: int, default: Any, owners: Sequence[str]
    ) -> Iterator[Leaf]:
        if member.get("array_lengths"):
            length, *inner = member["array_lengths"]
            stride = member["array_stride"]
            element = member | {"array_lengths": inner, "array_stride": stride // inner[0] if inner else 0}
            spelled = min(length or 1, max(_MOST_ELEMENTS, len(default or ())))
            for index in range(spelled):
                own = default[min(index, len(default) - 1)] if default else None
                yield from self._fill(element, f"{path}[{index}]", content, offset + index * stride, own, owners)
            if length > spelled:
                end = offset + spelled * stride
                content[end : offset + length * stride] = content[end - stride : end] * (length - spelled)
        elif "struct" in member:
            for field in member["members"]:
                own = default[field["name"]] if default else field.get("default")
                names = (member["name"], member["struct"]["name"])
                yield from self._fill(field, f"{path}.{field['name']}", content, offset + field["offset"], own, names)
        else:
            leaf = Leaf(path, member, content, offset)
            columns, rows = leaf.shape
            if role := self._role(leaf, owners, has_default=default is not None):
                self._give(leaf, role)
            elif default is not None:
                leaf.write([_members(member).get(each, each) for each in np.ravel(np.array(default, object))])
            else:
                leaf.is_open = not UNIFORMS.declared(member) and leaf.scalar.is_float
                if columns > 1:
                    leaf.write(np.eye(columns, rows).ravel().tolist())
                elif leaf.is_open and not _LATER_ELEMENT.search(path):
                    self._guess(leaf, owners)
            yield leaf

    def _give(self, leaf: Leaf, role: str) -> None:
        columns, rows = leaf.shape
        leaf.role = role
        leaf.write(np.atleast_2d(self._scene[role].T)[:columns, :rows].ravel().tolist())

    def _guess(self, leaf: Leaf, owners: Sequence[str]) -> None:
        guess = guesses.uniform(".".join([*owners, leaf.member["name"]]), leaf.shape[1], self._is_of_material)
        if isinstance(guess, str):
            self._give(leaf, guess)
        elif guess:
            leaf.write(guess)

    def _role(self, leaf: Leaf, owners: Sequence[str], has_default: bool) -> str | None:
        declared = UNIFORMS.declared(leaf.member)
        # The name of an external starts with that of its block.
        name = re.sub(r"^[A-Z][A-Za-z0-9]*_", "", leaf.path) if not owners else leaf.member["name"]
        role = declared or UNIFORMS.named(leaf.member["name"], owners) or UNIFORMS.named(name)
        if role is None or role == NO_ROLE:
            return None
        value = self._scene[role]
        columns, rows = leaf.shape
        scalar = leaf.scalar
        is_in_range = scalar.is_float or bool(scalar.least <= value.min() and value.max() <= scalar.greatest)
        if value.ndim != (columns > 1) + (rows > 1) or not is_in_range or "enum" in leaf.member:
            if declared:
                kind = ("a number", "a vector", "a matrix")[value.ndim]
                raise GpuError(f"the preview role `{role}` is {kind}, which `{leaf.path}` cannot hold")
            return None
        if role.startswith("light") and _LATER_ELEMENT.search(leaf.path):
            return None
        if has_default and not declared and role.startswith(_MATTERS_OF_TASTE):
            leaf.declined_role = role
            return None
        return role

    def find(self, name: str) -> Leaf:
        """`name` is a path, or an end of only one."""
        found = [leaf for leaf in self._leaves if leaf.path == name]
        found = found or [leaf for leaf in self._leaves if leaf.path.endswith(f".{name}")]
        if len(found) != 1:
            raise GpuError(f"in `--set {name}`, {self._why_not(name, found)}")
        return found[0]

    def set(self, name: str, text: str) -> None:
        leaf = self.find(name)
        leaf.write(leaf.parse(text))

    def _why_not(self, name: str, found: Sequence[Leaf]) -> str:
        if found:
            return f"the name fits {quoted([leaf.path for leaf in found], most=6)}; give more of it"
        if (buffer := _buffer_of(name)) in self._derived:
            inputs = self._derived[buffer]
            return f"`{buffer}` is derived" + (f"; set a value in {quoted(inputs, 'or')}" if inputs else "")
        paths = [leaf.path for leaf in self._leaves]
        if parts := [path for path in paths if re.search(rf"(^|\.){re.escape(name)}[.\[]", path)]:
            return f"set one part at a time, such as `{parts[0]}`"
        paths = [path for path in paths if not _LATER_ELEMENT.search(path)]
        if guess := nearest(name, [*paths, *(path.rpartition(".")[2] for path in paths)]):
            return f"there is no such value; did you mean `{guess}`?"
        return f"there is no such value; the shader has {quoted(paths) or 'none'}; options are set with `-D`"


def _buffer_of(path: str) -> str:
    return re.split(r"[.\[]", path)[0]


def _stages_served(resources: Sequence[Json]) -> dict[str, set[str]]:
    """For each resource, the stages that read it or a buffer that is derived from it."""
    inputs = {each["name"]: each.get("derived_from", ()) for each in resources}
    served: dict[str, set[str]] = {name: set() for name in inputs}
    waiting = [(each["name"], stage) for each in resources if each["used"] for stage in each["stages"]]
    while waiting:
        name, stage = waiting.pop()
        if stage not in served[name]:
            served[name].add(stage)
            waiting += [(each, stage) for each in inputs[name]]
    return served


def _unsized_stride(member: Json) -> int:
    """The stride of the `dyn_array` that this ends in, if any."""
    if lengths := member.get("array_lengths"):
        return 0 if lengths[0] else int(member["array_stride"])
    return _unsized_stride(member["members"][-1]) if member.get("members") else 0


def _members(member: Json) -> dict[str, int]:
    return {each["name"]: each["value"] for each in member.get("enum", {}).get("members", ())}


def _parse(text: str, leaf: Leaf) -> list[Any]:
    """Numbers between commas, bare or as in `vec3(...)`. One fills a vector, or the diagonal of a matrix."""
    inner = re.fullmatch(r"\s*[\w\[\]]*\((.*)\)\s*", text)
    numbers = [_scalar(word.strip(), leaf) for word in (inner[1] if inner else text).split(",")]
    columns, rows = leaf.shape
    if len(numbers) == 1:
        return list((np.eye(columns, rows) * numbers[0]).flat) if columns > 1 else numbers * rows
    if len(numbers) != columns * rows:
        raise ValueError(text)
    return numbers


def _scalar(word: str, leaf: Leaf) -> float:
    if names := _members(leaf.member) or (leaf.scalar is BOOL and {"false": 0, "true": 1}):
        if (bare := word.rpartition(".")[2]) not in names:
            raise ValueError(word)
        return names[bare]
    return float(word) if leaf.scalar.is_float else int(word, 16 if word.startswith("0x") else 10)


def _expectation(leaf: Leaf) -> str:
    columns, rows = leaf.shape
    if names := _members(leaf.member):
        return quoted(names, "or")
    values = count(columns * rows, f"`{leaf.scalar}` value")
    return f"{values} between commas, or one for all" if rows > 1 else values
