"""Shaders that grow, in their source or in their variants."""

import re
import shutil

from benchmarks.processes import UBER


def copies(folder, count):
    """A shader that uses that many copies of the uber material, each with names and sets of its own."""
    imports = []
    for copy in range(count):
        for path in (UBER / "sl").rglob("*.sl"):
            text = path.read_text().replace("Bench.", f"Bench{copy}.").replace("module;", f"module Uber{copy};")
            for block in re.findall(r"external\s*\{.*?\}", text, re.DOTALL):
                for name in re.findall(r"(\w+):", block):
                    text = re.sub(rf"(?<![.\w]){name}\b", f"{name}{copy}", text)
            text = re.sub(r"set\((\d)\)", lambda found, copy=copy: f"set({int(found[1]) + 3 * copy})", text)
            text = re.sub(r"\[entry\((\w+)\)\]\nfn (\w+)", rf"[export, entry(\1)]\nfn \g<2>{copy}", text)
            target = folder / (f"Uber{copy}.sl" if path.stem == "uber" else f"Bench{copy}/{path.name}")
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_text(text)
        imports.append(f"import * from Uber{copy};\n")
    (folder / "all.sl").write_text("".join(imports))
    return ["compile", folder / "all.sl", "-I", folder]


def variants(folder, levels):
    """A project with 256 variants for each level of the shadow filter's radius."""
    shutil.copytree(UBER, folder)
    shadows = folder / "sl" / "Bench" / "Shadows.sl"
    option = f"[values({', '.join(map(str, range(1, levels + 1)))})] option FilterRadius: i32 = 1;"
    shadows.write_text(shadows.read_text().replace("const FilterRadius = 1;", option))
    return ["build", folder / "shc.toml", "-o", folder / "out", "-j", "1", "--no-cache"]
