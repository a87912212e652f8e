"""Finding and reading sources, and writing files so that each appears whole or not at all."""

import codecs
import errno
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress

from shaderlang import limits

EXTENSIONS = (".sl", ".nzsl")
#: A pattern for what `decode` makes of a byte that is no UTF-8.
STRAY_BYTE = "[\udc80-\udcff]"
#: Of a file to write: whole, or in parts.
Content = bytes | list[bytes]
#: A read first allocates all that it asks for, which for the largest source takes longer than to read a usual one.
_PIECE_BYTES = 2**16


def parts_of(content: Content) -> list[bytes]:
    return content if isinstance(content, list) else [content]


def read_file(path: str) -> bytes:
    """All of it, or enough to tell that it is too large for a source."""
    pieces: list[bytes] = []
    room = limits.SOURCE_BYTES + 1
    with open(path, "rb", buffering=0) as stream:
        while piece := stream.read(min(room, _PIECE_BYTES)):
            pieces.append(piece)
            room -= len(piece)
    return b"".join(pieces)


def decode(content: bytes) -> str:
    """UTF-16 if it has that mark, else UTF-8, in which a byte that is none becomes a lone surrogate.

    Raises `UnicodeDecodeError` for damaged UTF-16.
    """
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("UTF-16")
    return content.decode("UTF-8", "surrogateescape")


def is_source(name: str) -> bool:
    """macOS keeps the attributes of `a.sl` in `._a.sl`, on disks and in archives that have no room for them."""
    return name.lower().endswith(EXTENSIONS) and not name.startswith("._")


def list_sources(folder: str, recursive: bool, follows_links: bool = True) -> list[str]:
    """The shader files in a folder, sorted."""
    listed = walk(folder, follows_links) if recursive else [(folder, _files_in(folder))]
    return sorted(
        [os.path.normpath(os.path.join(parent, name)) for parent, names in listed for name in names if is_source(name)]
    )


def _files_in(folder: str) -> list[str]:
    """As `walk` has them, without its search for real paths."""
    return next(os.walk(folder or os.curdir), (folder, [], []))[2]


def walk(folder: str, follows_links: bool = True) -> Iterator[tuple[str, list[str]]]:
    """A folder and all below it that are not hidden, each with the names of its files.

    Each comes once, by its path with the fewest links. A link to a folder above the first is not followed.
    """
    top = os.path.join(os.path.realpath(folder), "")
    seen: set[str] = set()
    starts = [folder or os.curdir]
    for start in starts:
        for parent, folders, names in os.walk(start):
            real = os.path.join(os.path.realpath(parent), "")
            if real in seen or (seen and top.startswith(real)):
                folders.clear()
                continue
            seen.add(real)
            yield parent, names
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            if follows_links:
                starts += filter(os.path.islink, (os.path.join(parent, name) for name in folders))


def write_files(contents: Mapping[str, Content]) -> None:
    """Write every file beside its place, then move them all in, so that a failure leaves earlier files alone.

    An `OSError` names the file that was asked for.
    """
    staged: list[tuple[str, str]] = []
    path = ""
    try:
        for path, content in contents.items():
            if os.path.isdir(path):
                raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
            if os.path.exists(path) and not os.path.isfile(path):
                # A device or a pipe must be written to, not replaced.
                with open(path, "wb") as stream:
                    stream.writelines(parts_of(content))
                continue
            target = os.path.realpath(path)
            folder = os.path.dirname(target)
            os.makedirs(folder, exist_ok=True)
            temporary = os.path.join(folder, f".shc-{os.urandom(8).hex()}.tmp")
            staged.append((temporary, target))
            with open(temporary, "xb") as stream:
                stream.writelines(parts_of(content))
            with suppress(FileNotFoundError):
                os.chmod(temporary, os.stat(target).st_mode)
        for temporary, path in staged:
            os.replace(temporary, path)
    except BaseException as error:
        for temporary, _ in staged:
            with suppress(OSError):
                os.unlink(temporary)
        if isinstance(error, OSError):
            raise OSError(error.errno, error.strerror, path) from None
        raise
