"""Depfiles, in the part of Make's syntax that Ninja and CMake read too."""

import errno
import os
import re
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from shaderlang import version

# Windows has colons after drive letters, where every reader expects them.
_SPECIAL = r"(\\*)([ \t#|])" if os.name == "nt" else r"(\\*)([ \t#|:])"
#: Make ends a rule at a `;` however it is escaped, and Ninja cannot read the variable that would hide one.
_UNWRITABLE = "\n\r;"
#: A file's time comes from a clock that may lag ours by a tick, and FAT keeps only every other second.
_TICK_NS, _COARSEST_NS = 20_000_000, 2_000_000_000


def depfile(targets: Sequence[str], dependencies: Sequence[str]) -> bytes:
    """Raises `OSError` for a path that the syntax cannot hold."""
    needed = [_escaped(path) for path in dict.fromkeys(dependencies)]
    if needed and "=" in needed[0]:
        # Make would take the rule for an assignment, unless another name comes first.
        needed.insert(0, _escaped(version.__file__))
    rule = " \\\n  ".join([" ".join(map(_as_target, map(_escaped, targets))) + ":", *needed])
    # With a rule of its own, a dependency that has been deleted makes Make build again instead of giving up.
    return os.fsencode("".join([f"{rule}\n", *(f"{_as_target(path)}:\n" for path in needed if "=" not in path)]))


def date_outputs(
    outputs: Sequence[str], dependencies: Sequence[str], started_ns: int, is_current: Callable[[], bool]
) -> None:
    """Give the outputs a time by which Make and Ninja rightly tell whether to run us again.

    Left alone, an output is newer than a source that was saved while we ran, and older than one that changed nothing.
    """
    times = []
    for path in dependencies:
        with suppress(FileNotFoundError):
            times.append(os.stat(path).st_mtime_ns)
    newest = max(times, default=0)
    # Only after those times are taken, so that a save shows either here or in a later time.
    is_fresh = is_current()
    stamp = max(newest, started_ns - _TICK_NS) if is_fresh else max(newest - _COARSEST_NS, 0)
    stamp = min(stamp, time.time_ns())  # A source from the future must not hide the edits until then.
    for path in filter(os.path.isfile, outputs):
        if not (is_fresh and newest <= os.stat(path).st_mtime_ns <= stamp):
            os.utime(path, ns=(stamp, stamp))


def _escaped(path: str) -> str:
    path = path.replace(os.sep, "/")
    if odd := [each for each in _UNWRITABLE if each in path] or (["\\"] if path.endswith("\\") else []):
        raise OSError(errno.EINVAL, f"a depfile cannot hold this name, for its {odd[0]!r}", path)
    return re.sub(_SPECIAL, r"\1\1\\\2", path).replace("$", "$$")


def _as_target(escaped: str) -> str:
    return escaped.replace("\\|", "|")
