"""The fixed part of the bindings. Each `.js` file is its `.ts` file without the types, as a test holds and rewrites."""

from __future__ import annotations

import re
from collections.abc import Iterable
from importlib.resources import files

#: The files of the bindings, each after those that it imports.
ALWAYS = ["buffers", "stages", "webgpu_types", "webgpu", "webgl_types", "webgl", "variant"]
WITH_A_PACK = [*ALWAYS, "pack"]

#: What joins the files, which the bindings hold as one.
_LINKS = re.compile(r"^(import [^;]*;|declare .*|export \{\};)\n", re.M)


def text_of(modules: Iterable[str], is_typed: bool) -> list[str]:
    sources = [files(__name__).joinpath(f"{name}.{'ts' if is_typed else 'js'}").read_text("utf-8") for name in modules]
    return [_LINKS.sub("", source).strip() for source in sources]
