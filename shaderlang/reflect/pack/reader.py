"""Reads a pack. The Python bindings hold a copy of this module, so it imports nothing of the package."""

import bisect
import collections
import struct
import typing
import zlib

MAGIC = b"SHCPACK\0"
VERSION = 1
#: The magic, the version, the checksum, the size and the number of shaders.
HEADER = struct.Struct("<8s4I")
CHECKED_FROM = 16
#: The start and size of a shader's section, and its interface digest.
DIRECTORY_ROW = struct.Struct("<3I")
#: Stands for no number.
SHC_NONE = 0xFFFFFFFF

#: The fields of each table of a section. A run of rows is always in a later table.
TABLES = {
    "variant": """key:u64 options:text files:file[] resources:resource[] entry_points:entry_point[] sets:set[]
        push_constant_size push_constant_stages web:text""",
    "file": "entry_point:text stage:text target:text emitted_name:text code:code digest:u64",
    "resource": "name:text kind:text set binding count size dynamic stages used target_slots:slot[]",
    "slot": "target:text key:text number text:text",
    "set": "descriptors:descriptor[]",
    "descriptor": "binding descriptor_type count bindless stages",
    "entry_point": """name:text stage:text vulkan_name:text vulkan_stage workgroup_x workgroup_y workgroup_z
        payload_size hit_attribute_size control_points samplers storage_textures storage_buffers uniform_buffers
        readwrite_storage_textures readwrite_storage_buffers vertex_buffers:vertex_buffer[] attributes:attribute[]
        states:state[] attachments:attachment[]""",
    "vertex_buffer": "name:text binding stride rate divisor",
    "attribute": "name:text location binding offset format:text vulkan_format used",
    "state": """topology polygon_mode cull_mode front_face depth_clamp depth_bias depth_bias_constant:f32
        depth_bias_slope:f32 depth_test depth_store depth_compare stencil_test front_fail front_pass front_depth_fail
        front_compare back_fail back_pass back_depth_fail back_compare alpha_to_coverage""",
    "attachment": "blend color_src color_dst color_op alpha_src alpha_dst alpha_op write_mask",
    "output": "offset size",
}
#: What starts a section: the number of rows in each table, and of bytes in its strings.
COUNTS = struct.Struct(f"<{len(TABLES) + 1}I")


class ShcTable:
    def __init__(self, name: str, fields: str) -> None:
        self.name = name
        self.type_name = "Shc" + name.title().replace("_", "")
        #: The mark of each field, which is empty for a plain word.
        self.marks = dict(field.partition(":")[::2] for field in fields.split())
        formats = {"u64": "Q", "f32": "f"}
        #: A run is read as one number, whose high word is the count.
        self.row = struct.Struct("<" + "".join(formats.get(m, "Q" if "[" in m else "I") for m in self.marks.values()))
        self.record: typing.Any = collections.namedtuple(self.type_name, self.marks)  # type: ignore[misc]


SCHEMA = {name: ShcTable(name, fields) for name, fields in TABLES.items()}


class ShcPackError(ValueError):
    """The bytes are no pack that this reader can use."""


class ShcVariant(SCHEMA["variant"].record):  # type: ignore[misc]
    def file(self, entry_point: str, target: str) -> typing.Any:
        """The first file for this target of the entry point of this name, or of this stage ("vert"); else `None`."""
        return next((f for f in self.files if entry_point in (f.entry_point, f.stage) and f.target == target), None)

    def slot(self, resource: str, target: str, key: str = "slot") -> typing.Any:
        """Where a target has a resource; else `None`."""
        slots = [slot for each in self.resources if each.name == resource for slot in each.target_slots]
        return next((slot for slot in slots if (slot.target, slot.key) == (target, key)), None)

    @property
    def bindings(self) -> "dict[str, tuple[int, int]]":
        """The set and binding of each resource that has them, by name."""
        return {each.name: (each.set, each.binding) for each in self.resources if each.set != SHC_NONE}


class ShcShader:
    """One section of a pack, all of whose offsets have been checked."""

    def __init__(self, pack: memoryview, start: int, size: int, interface: int) -> None:
        self.interface = interface
        self._pack = pack
        _expect(size >= COUNTS.size and start + size <= len(pack))
        *counts, string_bytes = COUNTS.unpack_from(pack, start)
        sizes = [count * table.row.size for count, table in zip(counts, SCHEMA.values())]
        _expect(COUNTS.size + sum(sizes) + string_bytes == size and string_bytes > 0)
        self._rows: dict[str, list[tuple[typing.Any, ...]]] = {}
        start += COUNTS.size
        for table, size in zip(SCHEMA.values(), sizes):
            self._rows[table.name] = list(table.row.iter_unpack(pack[start : start + size]))
            start += size
        self._strings = bytes(pack[start : start + string_bytes])
        self._records: dict[tuple[str, int], typing.Any] = {}
        self._check()
        self.encoded_name = self._strings[: self._strings.index(0)]
        #: Of its variants, in order.
        self.keys: list[int] = [row[0] for row in self._rows["variant"]]
        _expect(self.keys == sorted(set(self.keys)))

    def _check(self) -> None:
        _expect(self._strings[-1] == 0)
        limits = {"text": len(self._strings), "code": len(self._rows["output"])}
        for name, table in SCHEMA.items():
            for mark, column in zip(table.marks.values(), zip(*self._rows[name])):
                if mark in limits:
                    _expect(max(column) < limits[mark])
                elif mark.endswith("[]"):
                    _expect(max(_run(each).stop for each in column) <= len(self._rows[mark[:-2]]))
        for offset, size in self._rows["output"]:
            _expect(offset % 16 == 0 and offset + size < len(self._pack) and self._pack[offset + size] == 0)

    def variant(self, key: int) -> "ShcVariant | None":
        index = bisect.bisect_left(self.keys, key)
        return ShcVariant(*self._record("variant", index)) if self.keys[index : index + 1] == [key] else None

    def variants(self) -> "list[ShcVariant]":
        return [ShcVariant(*self._record("variant", index)) for index in range(len(self.keys))]

    def _record(self, name: str, index: int) -> typing.Any:
        if (name, index) not in self._records:
            table = SCHEMA[name]
            self._records[name, index] = table.record(*map(self._field, table.marks.values(), self._rows[name][index]))
        return self._records[name, index]

    def _field(self, mark: str, number: int) -> object:
        if mark == "text":
            return self._text(number)
        if mark == "code":
            offset, size = self._rows["output"][number]
            return self._pack[offset : offset + size]
        return tuple(self._record(mark[:-2], index) for index in _run(number)) if mark.endswith("[]") else number

    def _text(self, offset: int) -> str:
        return self._strings[offset : self._strings.index(0, offset)].decode(errors="replace")


def shc_pack_open(data: "bytes | bytearray | memoryview") -> "dict[str, ShcShader]":
    """The shaders of a pack by name. Their code is a view of `data`. Raises `ShcPackError`."""
    pack = memoryview(data).cast("B")
    if len(pack) < HEADER.size or pack[: len(MAGIC)] != MAGIC:
        raise ShcPackError("it is not a pack")
    _, version, checksum, size, count = HEADER.unpack_from(pack)
    if version != VERSION:
        raise ShcPackError(f"the pack has version {version}, and only {VERSION} can be read")
    end = HEADER.size + count * DIRECTORY_ROW.size
    _expect(end <= size == len(pack) and zlib.crc32(pack[CHECKED_FROM:]) == checksum)
    shaders = []
    for start, size, interface in DIRECTORY_ROW.iter_unpack(pack[HEADER.size : end]):
        _expect(start >= end and start % 4 == 0)
        shaders.append(ShcShader(pack, start, size, interface))
        end = start + size
    names = [shader.encoded_name for shader in shaders]
    _expect(names == sorted(set(names)))
    return {name.decode(errors="surrogateescape"): shader for name, shader in zip(names, shaders)}


def shc_pack_find(pack: "dict[str, ShcShader]", shader: str, key: int) -> "ShcVariant | None":
    """`None` if the pack has no such variant."""
    return pack[shader].variant(key) if shader in pack else None


def _run(number: int) -> range:
    count, first = divmod(number, 2**32)
    return range(first, first + count)


def _expect(condition: bool) -> None:
    if not condition:
        raise ShcPackError("the pack is damaged")
