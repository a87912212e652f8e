"""What a command line or a caller asks of a build."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from concurrent.futures import Executor

#: The environment variable that stands for `--cache-dir`.
CACHE_VARIABLE = "SHC_CACHE_DIR"


class Request(NamedTuple):
    path: str
    out: str | None
    options: dict[str, str]
    debug: bool
    cache: bool
    #: `None` for one on every core.
    jobs: int | None
    executor: Executor | None = None
    progress: Callable[[int, int], None] | None = None
    warnings_are_errors: bool = False
    keep_going: bool = False
    #: A cache that others share, in place of the output folder's own.
    cache_dir: str | None = None
    #: Keys of `schema.OUTPUT_SETTINGS`, over those of the project.
    settings: Mapping[str, Any] = MappingProxyType({})
    #: Whether each variant gets the figures of `shc stats`.
    measures: bool = False


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
