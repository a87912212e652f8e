"""Finding and reading sources, and writing files so that each appears whole or not at all."""

import errno
import os
from collections.abc import Mapping
from contextlib import suppress

from shaderlang import limits

EXTENSIONS = (".sl", ".nzsl")


def read_file(path: str) -> bytes:
    with open(path, "rb") as stream:
        return stream.read(limits.SOURCE_BYTES + 1)


def list_sources(folder: str, recursive: bool) -> list[str]:
    """The shader files in a folder, sorted."""
    found = []
    for parent, folders, names in os.walk(folder or os.curdir):
        folders[:] = [name for name in folders if recursive and not name.startswith(".")]
        found += [os.path.normpath(os.path.join(parent, name)) for name in names if name.endswith(EXTENSIONS)]
    return sorted(found)


def write_files(contents: Mapping[str, bytes]) -> None:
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
                    stream.write(content)
                continue
            target = os.path.realpath(path)
            folder = os.path.dirname(target)
            os.makedirs(folder, exist_ok=True)
            temporary = os.path.join(folder, f".shc-{os.urandom(8).hex()}.tmp")
            staged.append((temporary, target))
            with open(temporary, "xb") as stream:
                stream.write(content)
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
