"""Waits until a build would come out differently."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import closing, suppress

import watchfiles

from shaderlang.project.builder import Builder
from shaderlang.project.inputs import existing_folder

#: An editor's save is several events. They count as one once there has been none for this long.
_QUIET_MILLISECONDS = 30


def turns(builder: Builder) -> Iterator[None]:
    """Yields at once, and again whenever what the builder last saw has changed. The caller runs it in between."""
    while True:
        yield
        while builder.is_current():
            with suppress(FileNotFoundError):  # A folder went away before it was watched.
                _wait(builder)


def _wait(builder: Builder) -> None:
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
                if is_replaced or not builder.is_current() or _folders(builder) != folders:
                    return


def _folders(builder: Builder) -> set[str]:
    """Folders and not files, since many editors save by putting a new file in the old one's place."""
    folders = builder.folders()
    folders += [os.path.dirname(each) for path in builder.files() for each in (path, os.path.realpath(path))]
    return {os.path.realpath(existing_folder(folder)) for folder in folders}
