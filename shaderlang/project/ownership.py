"""Keeps a build from overwriting what is not its own: a person's file, another tool's, or another project's."""

from __future__ import annotations

import errno
import json
import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress

from shaderlang.files import decode, write_files
from shaderlang.project import cache
from shaderlang.project.config import Project, read_project, relative_path
from shaderlang.project.discovery import nearest_project
from shaderlang.project.manifest import MANIFEST, Json, parse_manifest

#: How much of a file's start may hold the banner of the bindings.
_HEAD_BYTES = 200


def content_of(path: str) -> bytes | None:
    try:
        with open(path, "rb", buffering=0) as stream:
            return stream.read()
    except OSError:
        return None


def is_generated(path: str) -> bool:
    """Whether a file is bindings or a pack."""
    from shaderlang.reflect.host.writer import BANNER
    from shaderlang.reflect.pack.reader import MAGIC

    with open(path, "rb") as stream:
        head = stream.read(_HEAD_BYTES)
    return head.startswith(MAGIC) or BANNER.encode() in head


def not_ours(path: str) -> OSError:
    return OSError(errno.EEXIST, "this file was not written by `shc build`; move it, or choose another folder", path)


def earlier_manifest(out: str) -> Json | None:
    """`None` if there is none, or it is damaged. Raises `OSError` for the manifest of something else."""
    path = os.path.join(out, MANIFEST)
    if os.path.isfile(path):
        with open(path, "rb") as stream:
            text = stream.read()
        if manifest := parse_manifest(text):
            return manifest
        if text.strip() and (_is_json(text) or not _has_been_built(out)):
            raise not_ours(path)
    return None


def _is_json(text: bytes) -> bool:
    try:
        json.loads(decode(text).removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        return False
    return True


def _has_been_built(out: str) -> bool:
    names = (name for entry in os.scandir(out) if entry.is_dir() for name in os.listdir(entry))
    return os.path.isfile(_record_path(out)) or any(re.fullmatch(cache.CONTENT_NAME, name) for name in names)


def _record_path(out: str) -> str:
    """Beside the cache, since all else in the folder is the same wherever its project lies."""
    return os.path.join(out, cache.FOLDER, cache.OWNER)


def _record(project: Project, out: str) -> bytes:
    path = os.path.join(os.path.realpath(project.folder), os.path.basename(project.document.path))
    record = {"project": relative_path(path, os.path.realpath(out)), "out": project.relative(project.out)}
    return json.dumps(record).encode()


def claim(project: Project, out: str) -> None:
    if content_of(_record_path(out)) != (record := _record(project, out)):
        with suppress(OSError):
            write_files({_record_path(out): record})


def check_owner(project: Project, out: str, sources: Collection[str]) -> None:
    """Raises `OSError` if the folder holds the build of another project, which still builds there."""
    record = content_of(_record_path(out))
    if record == _record(project, out) or not (manifest := earlier_manifest(out)):
        return
    for other in _recorded(record, out) if record else _likely(project, out, manifest, sources):
        if not os.path.samefile(other.document.path, project.document.path):
            advice = "give each project a folder of its own, or remove this one to hand it over"
            name = relative_path(other.document.path, os.curdir)
            raise OSError(errno.EEXIST, f"`{name}` builds into this folder; {advice}", out)


def _recorded(record: bytes, out: str) -> Iterator[Project]:
    with suppress(OSError, *cache.MISSHAPEN):
        said = json.loads(record)
        other = read_project(os.path.normpath(os.path.join(os.path.realpath(out), said["project"])))
        # If its `out` is elsewhere and was so then, it came here by `-o`, and will again.
        if _is_same(other.out, out) or other.relative(other.out) == said["out"]:
            yield other


def _likely(project: Project, out: str, manifest: Json, sources: Collection[str]) -> Iterator[Project]:
    """A build without a cache leaves no record. Its project may be beside ours, a folder away, or above the outputs."""
    built = {shader["source"] for shader in manifest["shaders"]}
    if built <= set(sources):
        return
    from glob import escape, glob

    folder, name = escape(project.folder), escape(os.path.basename(project.document.path))
    near = [*glob(os.path.join(folder, "*.toml")), *glob(os.path.join(folder, os.pardir, "*", name))]
    for path in filter(None, [*sorted(near), nearest_project(out)]):
        with suppress(OSError):
            other = read_project(path)
            if _is_same(other.out, out):
                if built <= {other.relative(each) for table in other.shaders for each in other.sources(table)}:
                    yield other


def _is_same(first: str, second: str) -> bool:
    return os.path.realpath(first) == os.path.realpath(second)
