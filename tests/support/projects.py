"""A small project on disk, and ways to build it and to judge the result."""

import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
SHC = [sys.executable, "-m", "shaderlang"]

TINT = """
option Warm: bool = false;
[export] fn Tint() -> vec4 { const if (Warm) { return vec4(1, 0.5, 0, 1); } else { return vec4(0.25); } }
"""
LIT = """
import Tint from Colors;
option Lift: bool = false;
[values(1, 2, 4)] option Steps: u32 = 1;
struct Material { scale: f32 }
external { [binding(0)] material: uniform[Material] }
struct Varyings { [builtin(position)] clip: vec4 }
[entry(vert)] fn Vertex(place: vec2) -> Varyings { return Varyings(vec4(place, Lift ? 0.5 : 0.0, 1)); }
[entry(frag)] fn Fragment() -> vec4 { return Tint() * material.scale * f32(Steps); }
"""
FLAT = "[entry(frag)] fn Fragment() -> vec4 { return vec4(0.75); }\n"
PROJECT = """
[build]
out = "out"
include = ["modules"]

[[shader]]
source = "materials/*.sl"
variants = "all"
"""
#: 12 variants of `lit`, which come to 2 vertex and 6 fragment files, and 1 of `flat`.
FILES = {"shc.toml": PROJECT, "modules/Colors.sl": TINT, "materials/lit.sl": LIT, "materials/flat.sl": FLAT}


def with_switches(count):
    """A shader with this many boolean options, each combination of which is another output."""
    options = "".join(f"option S{n}: bool = false;\n" for n in range(count))
    total = " + ".join(f"(S{n} ? {2**n}.0 : 0.0)" for n in range(count))
    return (
        f"{options}[entry(frag)] fn Fragment() -> vec4 {{ return Tint() + vec4({total}); }}\nimport Tint from Colors;\n"
    )


def write(folder, files):
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new))


def environment(**more):
    """With this Python's `shc` first on the path."""
    return {**os.environ, "PATH": os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]]), **more}


def run(*command, status=0, **keywords):
    keywords.setdefault("env", environment())
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=120, **keywords)
    assert done.returncode == status, done.stdout + done.stderr
    return done


def contents(folder):
    """Every file but the cache."""
    paths = [path for path in Path(folder).rglob("*") if path.is_file() and ".shc-cache" not in path.parts]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def times(folder):
    return {name: os.stat(Path(folder, name)).st_mtime_ns for name in contents(folder)}


def assert_whole(folder):
    """The manifest names only files that are there, each with the content that its name promises."""
    for shader in json.loads(Path(folder, "manifest.json").read_text())["shaders"]:
        for variant in shader["variants"]:
            for name in [variant["reflection"], *(f for e in variant["entry_points"] for f in e["files"].values())]:
                path = Path(folder, name)
                assert hashlib.sha256(path.read_bytes()).hexdigest().startswith(path.name.partition(".")[0])
