"""Waits until a build would come out differently."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import closing, suppress

import watchfiles

from shaderlang.project.builder import Builder
from shaderlang.project.inputs import Observer, existing_folder, file_digest, files_read, folders_searched

#: An editor's save is several events. They count as one once there has been none for this long.
_QUIET_MILLISECONDS = 30


def turns(builder: Builder) -> Iterator[None]:
    """Yields at once, and again whenever what the builder last saw has changed. The caller runs it in between."""
    while True:
        project_file = file_digest(builder.request.path)
        yield
        while not _is_stale(builder, project_file):
            with suppress(FileNotFoundError):  # A folder went away before it was watched.
                _wait(builder, project_file)


def _wait(builder: Builder, project_file: str | None) -> None:
    """Returns when the build is stale, or there are other folders to watch."""
    folders = _folders(builder)
    events = watchfiles.watch(
        *folders,
        watch_filter=None,
        step=_QUIET_MILLISECONDS,
        rust_timeout=100,
        yield_on_timeout=True,
        recursive=False,
        ignore_permission_denied=True,
    )
    with closing(events):
        for number, changed in enumerate(events):
            # The first look is for what changed while the watcher was starting.
            if changed or number == 0:
                is_replaced = any(path in folders for _, path in changed)
                if is_replaced or _is_stale(builder, project_file) or _folders(builder) != folders:
                    return


def _folders(builder: Builder) -> set[str]:
    """Folders and not files, since many editors save by putting a new file in the old one's place."""
    files, folders = [builder.request.path], []
    if project := builder.project:
        inputs = [shader.inputs for shader in builder.shaders]
        files, folders = files_read(project, inputs), folders_searched(project, inputs)
    folders += [os.path.dirname(each) for path in files for each in (path, os.path.realpath(path))]
    return {os.path.realpath(existing_folder(folder)) for folder in folders}


def _is_stale(builder: Builder, project_file: str | None) -> bool:
    if file_digest(builder.request.path) != project_file:
        return True
    if not (project := builder.project):
        return False
    sources = [path for table in project.shaders for path in project.sources(table)]
    observer = Observer(project)
    return sources != [shader.path for shader in builder.shaders] or not all(
        observer.is_current(shader.inputs) for shader in builder.shaders
    )
