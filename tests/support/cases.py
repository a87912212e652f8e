"""Reads the case files, whose format tests/cases/README.md gives, and compares results with them on any target."""

import itertools
import math
import re
import struct
from pathlib import Path

import attrs

CASES = Path(__file__).parent.parent / "cases"
#: The folders that hold modules for cases to import, for a test that has only a case's text.
INCLUDE = sorted({str(folder.parent) for folder in CASES.glob("*/[A-Z]*/")})
TOLERANCE = 1e-4

_HEADER = re.compile(
    r"// *(?:(input|input-kind|output|options|says|never-says|unused|may-refuse|specialize|pipeline|lacks)"
    r"|pixel +(\d+) +(\d+)):(.*)"
)
_ERROR_MARK = re.compile(r"// *error\s*$")
_PACKING = {"i32": "<i", "u32": "<I", "f32": "<f", "padding": "<I"}


@attrs.frozen
class Word:
    """32 bits, as a case spells them."""

    text: str
    type: str  # a key of _PACKING
    value: int | float

    @classmethod
    def parse(cls, text):
        if text == "_":
            word = cls(text, "padding", 0)
        elif "." in text or text.lstrip("+-") in ("nan", "inf"):
            word = cls(text, "f32", float(text))
        elif text.endswith("u"):
            word = cls(text, "u32", int(text[:-1], 0))
        else:
            word = cls(text, "i32", int(text, 0))
        try:
            word.pack()
        except (struct.error, OverflowError):
            raise ValueError(f"{text} does not fit in {word.type}") from None
        return word

    def pack(self):
        return struct.pack(_PACKING[self.type], self.value)

    def mismatch(self, data):
        """What the four bytes hold if it is not this word, else None."""
        (actual,) = struct.unpack(_PACKING[self.type], data)
        if self.type == "padding" or (floats_match(actual, self.value) if self.type == "f32" else actual == self.value):
            return None
        shown = {"f32": f"{actual:.9g}", "u32": f"{actual}u", "i32": f"{actual}"}[self.type]
        return f"{shown} (0x{int.from_bytes(data, 'little'):08X})"


def floats_match(actual, expected):
    """Equal within the tolerance, which is relative above 1. A NaN matches only a NaN, an infinity only itself."""
    if math.isnan(expected):
        return math.isnan(actual)
    return math.isclose(actual, expected, rel_tol=TOLERANCE, abs_tol=TOLERANCE)


@attrs.frozen(eq=False)
class Case:
    path: Path
    name: str  # such as "core/precedence-and-grouping"
    source: str = attrs.field(repr=False)
    kind: str  # "run", "draw", "error" or "compile"
    options: dict[str, str]
    input: bytes
    input_kind: str  # "storage" or "uniform"
    expected: list[Word]
    pixels: dict[tuple[int, int], tuple[float, ...]]  # by (x, y)
    error_lines: list[int]  # ascending, from 1
    says: list[list[str]] = attrs.Factory(list)  # of each list, the diagnostics hold one
    never_says: list[str] = attrs.Factory(list)
    unused: list[str] = attrs.Factory(list)  # resources
    may_refuse: list[str] = attrs.Factory(list)  # targets
    addresses: dict[int, int] = attrs.Factory(dict)  # by offset in the input: the byte of the input that is pointed to
    specialization: dict[int, bytes] = attrs.Factory(dict)  # by constant id
    pipeline: str | None = None
    lacks: list[str] = attrs.Factory(list)  # SPIR-V capabilities

    @property
    def output_size(self):
        return 4 * len(self.expected)

    @property
    def scalar_layout(self):
        """Whether a validator must allow the scalar block layout."""
        return re.search(r"\blayout\(\s*scalar\s*\)", self.source) is not None

    def check_output(self, data):
        """Fail unless the output buffer starts with the expected words."""
        assert self.expected, f"{self.name} expects no output"
        assert len(data) >= self.output_size, f"{self.name}: {len(data)} bytes of output, expected {self.output_size}"
        self._report(
            f"word {index} (byte {4 * index}): expected {word.text}, got {actual}"
            for index, word in enumerate(self.expected)
            if (actual := word.mismatch(data[4 * index : 4 * index + 4]))
        )

    def check_pixels(self, image):
        """Fail unless the image, indexed `[y][x][channel]`, has the expected pixels."""
        assert self.kind == "draw", f"{self.name} is no draw case"
        drawn = {(x, y): tuple(map(float, image[y][x])) for x, y in self.pixels}
        self._report(
            f"pixel {x} {y}: expected {expected}, got {drawn[x, y]}"
            for (x, y), expected in self.pixels.items()
            if len(drawn[x, y]) != len(expected) or not all(map(floats_match, drawn[x, y], expected))
        )

    def check_words(self, diagnostics):
        """Fail unless the diagnostics, less the source that they quote, say what they should."""
        parts = [
            [each.message, each.label, each.help, *each.notes, *dict(each.related).values()] for each in diagnostics
        ]
        text = "\n".join(filter(None, itertools.chain(*parts)))
        assert all(any(phrase in text for phrase in choices) for choices in self.says), text
        assert not any(phrase in text for phrase in self.never_says), text

    def _report(self, faults):
        if lines := list(faults):
            raise AssertionError("\n  ".join([f"{self.name} gave wrong values:", *lines]))


def load_cases(*kinds):
    """Every case, or those of some kinds, in order of name. A folder that starts with a capital holds modules."""
    paths = [path for path in sorted(CASES.rglob("*.sl")) if not path.parent.name[0].isupper()]
    return [case for case in map(load_case, paths) if not kinds or case.kind in kinds]


def load_case(path):
    name = path.relative_to(CASES).with_suffix("").as_posix() if path.is_relative_to(CASES) else path.stem
    source = path.read_text(encoding="utf-8")
    options, inputs, input_kind, expected, pixels, error_lines = {}, [], "storage", [], {}, []
    lists = {"says": [], "never_says": [], "unused": [], "may_refuse": [], "lacks": []}
    addresses, specialization, pipeline = {}, {}, None
    for number, line in enumerate(source.split("\n"), 1):
        if _ERROR_MARK.search(line):
            error_lines.append(number)
        if not (header := _HEADER.fullmatch(line.strip())):
            continue
        key, x, y, values = header[1], header[2], header[3], header[4].split()
        try:
            match key, values:
                case "input", _:
                    for value in values:
                        if value.startswith("@"):
                            addresses[4 * len(inputs)] = int(value[1:], 0)
                        inputs += map(Word.parse, ["_", "_"] if value.startswith("@") else [value])
                case "specialize", [_, *_]:
                    pairs = (value.split("=") for value in values)
                    specialization |= {int(id): Word.parse(word).pack() for id, word in pairs}
                case "pipeline", [_]:
                    pipeline = values[0]
                case "output", _:
                    expected += map(Word.parse, values)
                case "options", _:
                    options |= dict(value.split("=", 1) for value in values)
                case "input-kind", ["storage" | "uniform"]:
                    input_kind = values[0]
                case "says", [_, *_]:
                    lists["says"].append([phrase.strip() for phrase in header[4].split(" | ")])
                case "never-says", [_, *_]:
                    lists["never_says"].append(header[4].strip())
                case "unused" | "may-refuse" | "lacks", [_, *_]:
                    lists[key.replace("-", "_")] += values
                case None, [_, _, _, _]:
                    pixels[int(x), int(y)] = tuple(map(float, values))
                case _:
                    raise ValueError("wrong values")
        except ValueError as error:
            raise ValueError(f"{path}:{number}: cannot read `{line.strip()}`: {error}") from None

    checked_words = [word for word in expected if word.type != "padding"]
    if error_lines and (checked_words or pixels):
        raise ValueError(f"{path}: a case with `// error` has no values")
    kind = "error" if error_lines else "draw" if pixels else "run" if checked_words else "compile"
    if kind == "compile" and (expected or not re.search(r"\bentry\(|^pipeline ", source, re.M)):
        raise ValueError(f"{path}: a case needs `// output:`, `// pixel X Y:`, `// error` or an entry point")
    data = b"".join(word.pack() for word in inputs)
    if not all(0 <= byte <= len(data) for byte in addresses.values()):
        raise ValueError(f"{path}: an `@` points outside the {len(data)} bytes of input")
    if pipeline and kind != "draw":
        raise ValueError(f"{path}: `// pipeline:` is for a draw")
    more = {"addresses": addresses, "specialization": specialization, "pipeline": pipeline, **lists}
    return Case(path, name, source, kind, options, data, input_kind, expected, pixels, error_lines, **more)
