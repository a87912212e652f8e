"""Keeps the judge's results in the user's cache folder. A change to the judges or to their tools starts afresh."""

import functools
import hashlib
import os
import pickle
from pathlib import Path

from ..installation import CACHE, PREFIX

FOLDER = CACHE.parent / "equivalence"


def _path(key):
    return FOLDER / hashlib.sha256(repr((PREFIX.name, key)).encode()).hexdigest()


def load(key):
    """What was stored under the key, or `None`."""
    path = _path(key)
    return pickle.loads(path.read_bytes()) if path.exists() else None


def store(key, value):
    FOLDER.mkdir(parents=True, exist_ok=True)
    partial = FOLDER / f"partial-{os.getpid()}"
    partial.write_bytes(pickle.dumps(value))
    partial.replace(_path(key))


def digest(path):
    return hashlib.sha256(Path(path).read_bytes()).hexdigest() if os.path.isfile(path) else None


@functools.cache
def _judges():
    here = Path(__file__).parent
    sources = sorted([*here.glob("*.py"), *here.with_name("vulkan").glob("*.py"), here.with_name("spirv.py")])
    return [digest(path) for path in sources if not path.name.startswith("test_")]


def remembered(function, *arguments):
    """`function(*arguments)`, which is called only the first time. Arguments are told apart by `repr`."""
    key = function.__name__, _judges(), arguments
    if (result := load(key)) is None:
        result = function(*arguments)
        store(key, result)
    return result
