"""What the output folder holds of a shader that no longer compiles, for `--keep-going`."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from shaderlang.project.cache import MISSHAPEN, Cache, has_name
from shaderlang.project.manifest import Json, code_files, identities
from shaderlang.project.output import OUTPUT_PATH
from shaderlang.project.ownership import content_of, earlier_manifest
from shaderlang.project.results import Compiled, Shader, Variant, stored
from shaderlang.project.schema import is_file_name
from shaderlang.reflect.pack.reader import shc_pack_open

if TYPE_CHECKING:
    from shaderlang.project.steps import Steps


class LastGood:
    def __init__(self, out: str, cache: Cache) -> None:
        self._out, self._cache = out, cache
        manifest = earlier_manifest(out)
        shaders = manifest["shaders"] if manifest else []
        self._pack: str | None = manifest.get("pack") if manifest else None
        self._shaders = dict(zip(identities(shader["source"] for shader in shaders), shaders))

    def of(self, failed: Mapping[Shader, str], steps: Steps | None) -> tuple[dict[Shader, Compiled], list[Shader]]:
        """`failed` gives identities. Of those that were ever published: what they had then, and which are lost."""
        found = {shader: self._results(identity) for shader, identity in failed.items() if identity in self._shaders}
        kept = {shader: compiled for shader, compiled in found.items() if compiled}
        kept = steps.run(self._cache, kept) if steps and kept else kept
        return kept, [shader for shader in found if shader not in kept or kept[shader].has_errors()]

    def _results(self, identity: str) -> Compiled | None:
        """The cache has what `reflection = false` keeps out of the folder."""
        with suppress(*MISSHAPEN):
            listed = self._shaders[identity]
            return self._from_cache(identity, listed) or self._from_folder(listed)
        return None

    def _from_cache(self, identity: str, listed: Json) -> Compiled | None:
        key = self._cache.published.get(identity)
        if not (compiled := stored(self._cache.get(key)) if key else None):
            return None
        # A build without the cache may have published others since.
        names = {os.path.basename(path) for variant in listed["variants"] for path in code_files(variant)}
        is_same = compiled.files.keys() - names <= {variant.reflection for variant in compiled.variants}
        return compiled._replace(diagnostics=[]) if is_same else None

    def _from_folder(self, listed: Json) -> Compiled:
        files: dict[str, bytes] = {}

        def read(path: str) -> str:
            name = os.path.basename(path)
            if name not in files:
                content = self._content(path) if re.fullmatch(OUTPUT_PATH, path) else None
                if content is None or not has_name(content, name):
                    raise LookupError(path)
                files[name] = content
            return name

        variants = []
        for variant in listed["variants"]:
            entries = [
                (entry["name"], entry["stage"], {target: read(path) for target, path in entry["files"].items()})
                for entry in variant["entry_points"]
            ]
            variants.append(Variant(variant["options"], variant.get("key"), read(variant["reflection"]), entries))
        return Compiled(variants, files, [], [], [])

    def _content(self, path: str) -> bytes | None:
        digest = int(os.path.basename(path).partition(".")[0], 16)
        return self._packed.get(digest) or content_of(os.path.join(self._out, path))

    @cached_property
    def _packed(self) -> dict[int, bytes]:
        """The code in the pack, by the digest that starts its name. A damaged pack raises a `ValueError`."""
        if not is_file_name(self._pack):
            return {}
        shaders = shc_pack_open(content_of(f"{self._out}/{self._pack}") or b"").values()
        views = {file.digest: file.code for shader in shaders for each in shader.variants() for file in each.files}
        return {digest: bytes(view) for digest, view in views.items()}
