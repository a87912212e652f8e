"""The attributes of an entry point, from the stage's `layout(...) in;` and `layout(...) out;`."""

from __future__ import annotations

from collections import defaultdict

from shaderlang.glsl.check.predeclared import PATCH_SIZE, PRIMITIVE_SIZES
from shaderlang.glsl.preprocess.conditions import NEVER, Condition
from shaderlang.glsl.stages import STAGES
from shaderlang.glsl.write.conditions import condition_text
from shaderlang.glsl.write.values import Values

#: For each word of a layout, the attribute and its argument.
_WORDS = {
    **{f"in {word}": ("input", word) for word in (*PRIMITIVE_SIZES, "quads", "isolines")},
    **{f"out {word}": ("output", word) for word in ("points", "line_strip", "triangle_strip", "lines", "triangles")},
    **{f"in {word}_spacing": ("spacing", word) for word in ("equal", "fractional_even", "fractional_odd")},
    **{f"in {word}": ("winding", word) for word in ("cw", "ccw")},
    **{f"out depth_{word}": ("depth_write", word) for word in ("greater", "less", "unchanged")},
    **{
        f"in {unit}_interlock_{order}": ("interlock", f"{unit}_{order}")
        for unit in ("pixel", "sample")
        for order in ("ordered", "unordered")
    },
    **{
        f"in derivative_group_{word}{vendor}": ("derivatives", word)
        for word in ("quads", "linear")
        for vendor in ("nv", "khr")
    },
    **{f"in {word}": (word, "true") for word in ("early_fragment_tests", "point_mode")},
}
_COUNTS = {"vertices": "output_vertices", **{word: word for word in ("max_vertices", "max_primitives", "invocations")}}
#: What holds on a side that says nothing.
_DEFAULTS = {
    "spacing": "equal",
    "winding": "ccw",
    "depth_write": "replace",
    "early_fragment_tests": "false",
    "point_mode": "false",
    "invocations": "1",
}


class Modes:
    def __init__(self, values: Values) -> None:
        self._values = values
        self._stage = values.context.entry.stage
        #: For each setting, its values and where each holds.
        self._given: defaultdict[str, dict[str, Condition]] = defaultdict(dict)
        for where, word, value in values.context.entry.modes:
            name, text = _WORDS.get(word) or (_COUNTS.get(word, word), values.count(value) if value else "true")
            sides = self._given["domain" if name == "input" and self._stage == "tese" else name]
            sides[text] = sides.get(text, NEVER) | where

    def __contains__(self, name: str) -> bool:
        return bool(self._given.get(name))

    def argument(self, name: str, default: str | None = None) -> str | None:
        return self._chosen(self._given.get(name, {}), default)

    def _chosen(self, sides: dict[str, Condition], default: str | None) -> str | None:
        covered = NEVER
        for where in sides.values():
            covered |= where
        choices = list(sides.items())
        text = choices.pop()[0] if choices and (default is None or covered.is_always) else default
        for choice, where in reversed(choices):
            text = (
                f"const_select({condition_text(self._values.context, where)}, {choice}, {text})"
                if choice != text
                else text
            )
        return text

    @property
    def vertex_count(self) -> str:
        """Of the stage's input."""
        sides = {str(PRIMITIVE_SIZES.get(word, 3)): where for word, where in self._given.get("input", {}).items()}
        return self._chosen(sides, None) or str(PATCH_SIZE)

    def attributes(self, writes_depth: bool) -> list[str]:
        words = [f"entry({STAGES[self._stage]})"]
        if self._stage in ("comp", "task", "mesh"):
            sizes = [
                self.argument(f"specialized {axis}") or self.argument(f"local_size_{axis}", "1") or "1"
                for axis in "xyz"
            ]
            while sizes[1:] and sizes[-1] == "1":
                sizes.pop()
            words.append(f"workgroup({', '.join(sizes)})")
        names = ["domain", *[name for name, _ in _WORDS.values()], *_COUNTS.values()]
        for name in dict.fromkeys(names):
            if name in self and (writes_depth or name != "depth_write"):
                argument = self.argument(name, _DEFAULTS.get(name))
                words.append(name if argument == "true" else f"{name}({argument})")
        return words
