"""The output folder, which holds a whole build at every moment.

Files are named by their content, so new ones can go in beside the old. The manifest then switches from one set to
the other, and only after that do the old ones go. A journal names both sets meanwhile, so that the next build can
clear up after one that was killed.
"""

from __future__ import annotations

import errno
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress

from shaderlang.files import Content, parts_of, write_files
from shaderlang.project.cache import CONTENT_NAME
from shaderlang.project.manifest import MANIFEST, named_files
from shaderlang.project.ownership import content_of, earlier_manifest, is_generated, not_ours
from shaderlang.project.schema import is_file_name

_JOURNAL = ".shc-journal"
_PARTIAL = ".shc-partial"
OUTPUT_PATH = rf"[\w-]+/{CONTENT_NAME}"

if sys.platform == "win32":
    import msvcrt

    @contextmanager
    def locked(folder: str) -> Iterator[None]:
        os.makedirs(folder, exist_ok=True)
        with open(os.path.join(folder, ".shc-lock"), "ab") as stream:
            while True:
                try:
                    msvcrt.locking(stream.fileno(), msvcrt.LK_LOCK, 1)
                    break
                except OSError as error:
                    if error.errno != errno.EDEADLOCK:  # It gives up after ten seconds.
                        raise
            yield

else:
    import fcntl

    @contextmanager
    def locked(folder: str) -> Iterator[None]:
        """Wait until no other build uses the folder. The system lets go of the lock if this process dies."""
        refuse_file(folder)
        os.makedirs(folder, exist_ok=True)
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            with suppress(OSError):  # Some network file systems have no locks.
                fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield
        finally:
            with suppress(OSError):  # Closing is not enough while a forked worker has the descriptor too.
                fcntl.flock(descriptor, fcntl.LOCK_UN)
            os.close(descriptor)


def refuse_file(folder: str) -> None:
    if os.path.isfile(folder):
        raise NotADirectoryError(errno.ENOTDIR, os.strerror(errno.ENOTDIR), folder)


def replace_file(path: str, content: bytes) -> None:
    """Whole or not at all, with the few system calls that the lock makes enough."""
    partial = os.path.join(os.path.dirname(path), _PARTIAL)
    try:
        with open(partial, "wb") as stream:
            stream.write(content)
        os.replace(partial, path)
    except OSError as error:
        with suppress(OSError):
            os.unlink(partial)
        raise OSError(error.errno, error.strerror, path) from None


def publish(folder: str, files: Mapping[str, bytes], indexes: Mapping[str, Content]) -> tuple[list[str], list[str]]:
    """Make the folder hold these, and give the names of what was written and of what was removed.

    `indexes` name the other files, and the manifest is the last of them.
    """
    start = os.path.join(folder, "")
    new_files = [name for name, content in files.items() if not _holds(start + name, content)]
    new_indexes = [name for name, content in indexes.items() if not _holds(start + name, content)]
    journal = content_of(start + _JOURNAL)
    if not new_files and not new_indexes and journal is None:
        return [], []

    manifest = earlier_manifest(folder)
    earlier = set(named_files(manifest) if manifest else ())
    for name in set(new_indexes) - earlier - {MANIFEST}:
        if os.path.isfile(start + name) and os.path.getsize(start + name) and not _is_own(start, name):
            raise not_ours(start + name)
    unfinished = (journal or b"").decode(errors="replace").split("\n")
    stale = sorted(name for name in {*earlier, *unfinished} - {*files, *indexes} if _is_own(start, name))
    stale = _without_aliases(start, stale, [*files, *indexes])
    replace_file(start + _JOURNAL, "\n".join([*stale, *files, *indexes]).encode())
    if journal is not None:
        _remove(start, _leftovers(start, unfinished))
    try:
        for name in {os.path.dirname(name) for name in new_files}:
            os.makedirs(start + name, exist_ok=True)
        for name in new_files:
            replace_file(start + name, files[name])
        write_files({start + name: indexes[name] for name in new_indexes})
    except OSError:
        _remove(start, set(new_files) - earlier)
        raise
    removed = _remove(start, stale)
    # What could not be removed, as on Windows while the host has it open, is for the next build to try again.
    if not any(os.path.isfile(start + name) for name in stale):
        os.unlink(start + _JOURNAL)
    return [*new_files, *new_indexes], removed


def _holds(path: str, content: Content) -> bool:
    with suppress(OSError), open(path, "rb") as stream:
        return all(stream.read(len(part)) == part for part in parts_of(content)) and not stream.read(1)
    return False


def _is_own(start: str, name: str) -> bool:
    """Nothing else is ever removed, whatever a damaged manifest says."""
    if re.fullmatch(OUTPUT_PATH, name):
        return True
    return is_file_name(name) and os.path.isfile(start + name) and is_generated(start + name)


def _without_aliases(start: str, stale: list[str], current: list[str]) -> list[str]:
    """Where the case of a name does not count, the old files of a renamed shader may be its new ones."""
    by_name = {os.path.basename(name).casefold(): name for name in current}

    def is_alias(name: str) -> bool:
        with suppress(KeyError, OSError):
            return os.path.samefile(start + name, start + by_name[os.path.basename(name).casefold()])
        return False

    return [name for name in stale if not is_alias(name)]


def _leftovers(start: str, unfinished: list[str]) -> list[str]:
    """The temporary files that a killed build may have left."""
    folders = {os.path.dirname(name) for name in unfinished if re.fullmatch(OUTPUT_PATH, name)}
    staged = [name for name in os.listdir(start) if re.fullmatch(r"\.shc-\w+\.tmp", name)]
    return [*staged, *(os.path.join(folder, _PARTIAL) for folder in folders)]


def _remove(start: str, names: Iterable[str]) -> list[str]:
    removed = []
    for name in names:
        with suppress(OSError):
            os.unlink(start + name)
            removed.append(name)
    for folder in {os.path.dirname(name) for name in removed} - {""}:
        with suppress(OSError):  # Unless it holds more.
            os.rmdir(start + folder)
    return removed
