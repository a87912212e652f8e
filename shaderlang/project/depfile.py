"""Depfiles, in the part of Make's syntax that Ninja and CMake read too."""

import errno
import os
import re
from collections.abc import Sequence

from shaderlang import version

# Windows has colons after drive letters, where every reader expects them.
_SPECIAL = r"(\\*)([ \t#;|])" if os.name == "nt" else r"(\\*)([ \t#;|:])"


def depfile(targets: Sequence[str], dependencies: Sequence[str]) -> bytes:
    """Raises `OSError` for a path that the syntax cannot hold."""
    needed = [_escaped(path) for path in dict.fromkeys(dependencies)]
    if needed and "=" in needed[0]:
        # Make would take the rule for an assignment, unless another name comes first.
        needed.insert(0, _escaped(version.__file__))
    rule = " \\\n  ".join([" ".join(map(_as_target, map(_escaped, targets))) + ":", *needed])
    # With a rule of its own, a dependency that has been deleted makes Make build again instead of giving up.
    return os.fsencode("".join([f"{rule}\n", *(f"{_as_target(path)}:\n" for path in needed if "=" not in path)]))


def _escaped(path: str) -> str:
    path = path.replace(os.sep, "/")
    if "\n" in path or "\r" in path or path.endswith("\\"):
        raise OSError(errno.EINVAL, "a depfile cannot hold this name", path)
    return re.sub(_SPECIAL, r"\1\1\\\2", path).replace("$", "$$")


def _as_target(escaped: str) -> str:
    return escaped.replace("\\|", "|")
