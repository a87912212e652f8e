"""Puts a pack together from the sections of its shaders. All that it does for one is to say where its code is."""

from __future__ import annotations

import errno
import zlib
from collections.abc import Callable, Sequence
from typing import NamedTuple

from shaderlang.reflect.pack.reader import CHECKED_FROM, COUNTS, DIRECTORY_ROW, HEADER, MAGIC, SCHEMA, SHC_NONE, VERSION

_CODE_ALIGNMENT = 16
_OUTPUT = SCHEMA["output"].row


class Section(NamedTuple):
    name: str
    interface: int
    #: With zeros for its table of outputs.
    content: bytes
    #: The path of each row of that table.
    paths: Sequence[str]


def stored_name(name: str) -> str:
    """A shader's name as a pack has it: a file's name need not be Unicode, and a string cannot hold a 0."""
    return name.encode(errors="backslashreplace").decode().replace("\0", "\\x00")


def archive(sections: Sequence[Section], read: Callable[[str], bytes]) -> list[bytes]:
    """The parts of the file, which are not joined since that would hold all code twice. `read` gives that of a path."""
    sections = sorted(sections, key=lambda section: stored_name(section.name).encode())
    directory, size = [], HEADER.size + DIRECTORY_ROW.size * len(sections)
    for section in sections:
        directory.append(DIRECTORY_ROW.pack(size, len(section.content), section.interface))
        size += len(section.content)

    code = [bytes(-size % _CODE_ALIGNMENT)]
    size += len(code[0])
    rows = {}
    for path in dict.fromkeys(path for section in sections for path in section.paths):
        content = read(path)
        zeros = _CODE_ALIGNMENT - len(content) % _CODE_ALIGNMENT
        if size + len(content) + zeros > SHC_NONE:
            raise OSError(errno.EFBIG, "a pack holds at most 4 GiB")
        rows[path] = _OUTPUT.pack(size, len(content))
        code += [content, bytes(zeros)]
        size += len(content) + zeros

    parts = [HEADER.pack(MAGIC, VERSION, 0, size, len(sections))[CHECKED_FROM:], *directory]
    for section in sections:
        table = b"".join([rows[path] for path in section.paths])
        end = len(section.content) - COUNTS.unpack_from(section.content)[-1]
        parts += [section.content[: end - len(table)], table, section.content[end:]]
    parts += code
    checksum = 0
    for part in parts:
        checksum = zlib.crc32(part, checksum)
    return [HEADER.pack(MAGIC, VERSION, checksum, size, len(sections))[:CHECKED_FROM], *parts]
