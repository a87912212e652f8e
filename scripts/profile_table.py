"""Writes the table of limits in docs/profiles.md: `python -m scripts.profile_table`."""

import re
from pathlib import Path

from shaderlang.targets import LIMITS
from shaderlang.targets.profiles.table import PROFILES

PAGE = Path(__file__).parent.parent / "docs" / "profiles.md"
_TABLE = re.compile(r"(?<=<!-- Made by scripts/profile_table.py. -->\n).*?(?=<!-- End of the table. -->)", re.S)


def updated(page: str) -> str:
    # All versions of Vulkan have the same limits.
    columns = {"Vulkan" if name.startswith("vulkan") else f"`{name}`": each.limits for name, each in PROFILES.items()}
    rows = [["Limit", "Counts", *columns], ["---"] * (len(columns) + 2)]
    for name, meaning in LIMITS.items():
        rows.append([f"`{name}`", meaning, *[str(limits.get(name, "")) for limits in columns.values()]])
    return _TABLE.sub("\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows) + "\n", page)


if __name__ == "__main__":
    PAGE.write_text(updated(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
