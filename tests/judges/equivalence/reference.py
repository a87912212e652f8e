"""Finds the entry files of a folder, and has Khronos's compilers make the modules that conversions are held to.

`glslc` takes 0.2 s to start and a few milliseconds a file, so it is given many files at once. It refuses the loose
uniforms and the unnumbered varyings of OpenGL; `glslang -R` compiles such a file for Vulkan.
"""

import re
import subprocess
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from .. import spirv
from ..installation import installed
from . import cache

TARGET_ENV = "vulkan1.2"
STAGE_NAMES = "vert tesc tese geom frag comp task mesh rgen rchit rahit rmiss rint rcall".split()
#: glslang's stage for each extension, and for each word of `#pragma shader_stage`.
STAGES = {name: name for name in STAGE_NAMES} | {"vs": "vert", "gs": "geom", "fs": "frag"}
PRAGMA_WORDS = """
    vertex tesscontrol tesseval geometry fragment compute task mesh raygen closest anyhit miss intersect callable
"""
PRAGMA_STAGES = dict(zip(PRAGMA_WORDS.split(), STAGE_NAMES))
#: glslc names an output after its input, without the folder, and without any extension but these.
KEPT_EXTENSIONS = (".vert", ".tesc", ".tese", ".geom", ".frag", ".comp")
#: What `glslc` says of a shader that is written for OpenGL.
OPENGL_ERRORS = re.compile(
    "non-opaque uniforms outside a block|requires location for user input/output|requires? layout.binding=X"
    "|'gl_(Vertex|Instance)ID' : undeclared"
)


class Reference(NamedTuple):
    """Either a module or the first error. For OpenGL, glslang has chosen the numbers that the source leaves out."""

    code: bytes | None
    error: str = ""
    is_opengl: bool = False


def stage_of(path):
    """glslang's name for the stage of a file, or `None`."""
    name = path.name.removesuffix(".glsl")
    if stage := STAGES.get(Path(name).suffix[1:]):
        return stage
    pragma = name != path.name and re.search(rb"#\s*pragma\s+shader_stage\s*\(\s*(\w+)", path.read_bytes())
    return PRAGMA_STAGES.get(pragma[1].decode()) if pragma else None


def entry_files(folder):
    return [path for path in sorted(Path(folder).rglob("*")) if path.is_file() and stage_of(path)]


def references(paths, include=(), defines=None, optimize=False, cached=False):
    """The `Reference` of each path. `defines` maps a macro to its value, and `optimize` is `glslc -O`."""
    flags = [f"-I{Path(folder).resolve()}" for folder in include]
    flags += [f"-D{name}={value}" for name, value in (defines or {}).items()]
    found, batches, times_seen = {}, defaultdict(list), Counter()
    for path in paths:
        known = cached and cache.load((path.resolve(), flags, optimize))
        if known and all(cache.digest(source) == digest for source, digest in known[1].items()):
            found[path] = Reference(*known[0])
        else:
            name = path.name if path.suffix in KEPT_EXTENSIONS else path.stem
            batches[times_seen[name]].append(path)
            times_seen[name] += 1
    for batch in batches.values():
        for path, reference, sources in _compile_batch(batch, flags, optimize):
            found[path] = reference
            if cached and sources:
                digests = {source: cache.digest(source) for source in sources}
                cache.store((path.resolve(), flags, optimize), (tuple(reference), digests))
    return {path: found[path] for path in paths}


def _compile_batch(paths, flags, optimize):
    """Each path with its reference, and with the files that it was made from if it compiles."""
    command = [installed("bin/glslc"), f"--target-env={TARGET_ENV}", "-c", "-w", "-MD", *flags, *["-O"] * optimize]
    for path in paths:
        command += [f"-fshader-stage={stage_of(path)}", path.resolve()]
    with tempfile.TemporaryDirectory() as folder:
        messages = _run(command, folder).splitlines()
        rules = {rule.with_suffix(""): _prerequisites(rule) for rule in Path(folder).glob("*.d")}
        made = {sources[0]: (module.read_bytes(), sources) for module, sources in rules.items() if module.exists()}
    for path in paths:
        name = str(path.resolve())
        errors = [line.removeprefix(name).lstrip(": ") for line in messages if line.startswith(f"{name}:")]
        if name in made:
            code, sources = made[name]
            yield path, Reference(code), sources
        elif any(map(OPENGL_ERRORS.search, errors)):
            yield path, *_compile_opengl(path, flags, optimize)
        elif errors or len(paths) == 1:
            yield path, Reference(None, (errors or messages)[0]), []
        else:  # a header's error does not say which file included it
            yield from _compile_batch([path], flags, optimize)


def _compile_opengl(path, flags, optimize):
    options = ["--target-env", TARGET_ENV, "-R", "--auto-map-locations", "--auto-map-bindings", "-S", stage_of(path)]
    with tempfile.TemporaryDirectory() as folder:
        module, rule = Path(folder, "module.spv"), Path(folder, "module.d")
        output = _run(
            [installed("bin/glslang"), *options, *flags, "-o", module, "--depfile", rule, path.resolve()], folder
        )
        if module.exists():
            code = spirv.optimize(module.read_bytes()) if optimize else module.read_bytes()
            return Reference(code, is_opengl=True), _prerequisites(rule)
    error = next((line for line in output.splitlines() if "ERROR" in line), "glslang gives no module")
    return Reference(None, error.replace(f"ERROR: {path.resolve()}:", ""), is_opengl=True), []


def _prerequisites(rule):
    """The sources that a depfile lists, the entry file first. All are absolute, and may have spaces in them."""
    sources = re.split(r" (?=/)", rule.read_text().strip())[1:]
    return [source.replace("\\ ", " ") for source in sources]


def _run(command, folder):
    result = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=600)
    return (result.stderr + result.stdout).decode(errors="replace")
