"""The variants of one shader as literals, for bindings that go without a pack."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from shaderlang.reflect import Json, web
from shaderlang.reflect.bindings import File, Shader, Variant
from shaderlang.reflect.host.records import emitted_name
from shaderlang.reflect.host.writer import content_name, indented
from shaderlang.reflect.stage_flags import StagesOf
from shaderlang.reflect.typescript.words import literal
from shaderlang.reflect.web.common import given

#: The runtime's type for each part of a description.
_DESCRIPTIONS = {"webgpu": "ShcGpuDescription", "webgl": "ShcGlDescription"}


class Tables:
    def __init__(self, stages: StagesOf, is_typed: bool) -> None:
        self._stages, self._is_typed = stages, is_typed
        self._shared: dict[str, str] = {}

    def of(self, array_name: str, shader: Shader) -> list[list[str]]:
        """Paragraphs for the frame's one gap."""
        rows = indented(line for variant in shader.variants for line in self._variant(variant, shader.steps))
        array = "\n".join([f"export const {array_name}{': readonly ShcVariant[]' * self._is_typed} = [", *rows, "];"])
        return [[*self._shared.values(), array]]

    def _variant(self, variant: Variant, steps: Mapping[str, str]) -> list[str]:
        points = variant.reflection["entry_points"]
        # Without a build there are no files, but the host can still load code for the targets that were named.
        listed: Sequence[Mapping[str, File | None]]
        listed = variant.files or [dict.fromkeys(point.get("emitted_name", {})) for point in points]
        files = [self._file(point, *each, steps) for point, files in zip(points, listed) for each in files.items()]
        described = web.describe(variant.reflection, self._stages).items()
        parts = ", ".join(f"{api}: {self._share(_DESCRIPTIONS[api], each)}" for api, each in described)
        return ["new ShcVariant([", *indented(files), f"], {{{parts}}}),"]

    def _file(self, point: Json, target: str, file: File | None, steps: Mapping[str, str]) -> str:
        name = emitted_name(point, target, steps)
        texts = given(entryPoint=point["name"], stage=point["stage"], target=target, emittedName=name)
        fields = {key: literal(text) for key, text in (texts | given(path=file and file.path)).items()}
        if file and file.content is not None and target in web.TARGETS:
            fields["code"] = self._share("string", file.content.decode(errors="replace"))  # A step may write anything.
        return f"{{ {', '.join(f'{key}: {text}' for key, text in fields.items())} }},"

    def _share(self, type: str, data: object) -> str:
        text = literal(data)
        name = content_name("shcShared", text)
        self._shared[name] = f"const {name}{f': {type}' * self._is_typed} = {text};"
        return name
