"""Rewrites the table in docs/targets.md from what each target says it lacks: `python scripts/support_table.py`."""

from pathlib import Path

from shaderlang.ir.features import Feature
from shaderlang.targets import GLSL_VERSIONS
from shaderlang.targets.glsl.tables import SINCE
from shaderlang.targets.hlsl.backend import Hlsl
from shaderlang.targets.msl.backend import Msl
from shaderlang.targets.wgsl.backend import Wgsl

PAGE = Path(__file__).resolve().parent.parent / "docs" / "targets.md"
START, END = "<!-- Made by scripts/support_table.py. -->\n", "<!-- End of the table. -->\n"


def table() -> str:
    oldest = [versions[0] for versions in GLSL_VERSIONS.values()]
    lines = ["| | GLSL | GLSL ES | HLSL | MSL | WGSL |", "|---|---|---|---|---|---|"]
    for key in Feature:
        firsts = zip(SINCE.get(key, (None, None)), oldest)
        cells = ["no" if first is None else "yes" if first == least else str(first) for first, least in firsts]
        cells += ["no" if key in backend.support.lacks else "yes" for backend in (Hlsl, Msl, Wgsl)]
        lines.append(f"| {' | '.join([key.value, *cells])} |")
    return "\n".join(lines) + "\n"


def page() -> str:
    text = PAGE.read_text(encoding="utf-8")
    return f"{text.partition(START)[0]}{START}\n{table()}\n{END}{text.partition(END)[2]}"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
