"""Reflects shaders, and builds and runs programs that use their bindings."""

import functools
import json
import os
import subprocess
import types
from pathlib import Path

import jsonschema

from shaderlang.compiler import Driver
from shaderlang.reflect.bindings import Shader, Variant, generate
from shaderlang.reflect.model import Reflector
from tests.support.cases import load_cases

ROOT = Path(__file__).parent.parent.parent
STRICT = ["-Wall", "-Wextra", "-Werror", "-pedantic"]
COMPILERS = {
    "gcc": ["gcc", "-xc", "-std=c11", *STRICT],
    "clang": ["clang", "-xc", "-std=c11", *STRICT],
    "g++": ["g++", "-xc++", "-std=c++17", *STRICT],
    "clang++": ["clang++", "-xc++", "-std=c++17", *STRICT],
}


@functools.cache
def _validator():
    schema = json.loads((ROOT / "docs/schemas/reflection.schema.json").read_text())
    jsonschema.Draft202012Validator.check_schema(schema)
    return jsonschema.Draft202012Validator(schema)


def validate(reflection):
    _validator().validate(reflection)
    return reflection


def link(source, options=None, driver=None):
    """From a path, or from text."""
    driver = driver or Driver()
    unit = driver.load(str(source)) if isinstance(source, Path) else driver.load("shader.sl", content=source)
    analysis = driver.analyse(unit, options or {})
    assert analysis.program, [each.message for each in analysis.diagnostics]
    return analysis.program


def reflect(source, **options):
    program = link(source, options)
    return validate(Reflector().data(program, program.entry_points, {}))


@functools.cache
def corpus():
    """By name, the driver and program of every case that compiles, every sample, and the benchmark."""
    sources = {case.name: (case.path, case.options) for case in load_cases() if case.kind != "error"}
    others = [*sorted(ROOT.glob("samples/*.sl")), ROOT / "benchmarks/uber/sl/uber.sl"]
    sources |= {path.stem: (path, {}) for path in [*others, Path(__file__).parent / "round_trip/probe.sl"]}
    driver = Driver()
    return {name: (driver, link(path, options, driver)) for name, (path, options) in sources.items()}


def bindings(language, source, name="shader"):
    return generate(language, name, [Shader(name, [Variant({}, reflect(source))])])


def run(*command, **settings):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **settings)
    assert result.returncode == 0, f"{command[0]}: {result.stdout[-2000:]}{result.stderr[:6000]}"
    return result.stdout


def validated(folder):
    """The environment for a host on lavapipe, under validation layers that print all that they object to."""
    from tests.judges.vulkan.worker import driver_environment  # A quick test may not import the judge.

    settings = folder / "vk_layer_settings.txt"
    settings.write_text("khronos_validation.report_flags = error,warn,perf\n")
    return driver_environment() | {
        "SDL_VIDEO_DRIVER": "offscreen",
        "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
        "VK_LAYER_SETTINGS_PATH": str(settings),
        "XDG_CACHE_HOME": str(folder),
        "XDG_RUNTIME_DIR": str(folder),
    }


def run_c(folder, program, compiler="gcc"):
    """The output of a program, whose headers are in `folder`."""
    run(*COMPILERS[compiler], "-I", folder, "-o", folder / "program", "-", input=f"{program}\n")
    return run(folder / "program")


def run_rust(folder, program, module):
    """The output of a program that has `include!(env!("BINDINGS"))`."""
    (folder / "bindings.rs").write_text(module, encoding="utf-8")
    environment = os.environ | {"BINDINGS": str(folder / "bindings.rs")}
    run("rustc", "--edition=2021", "-Dwarnings", "-o", folder / "program", "-", input=program, env=environment)
    return run(folder / "program")


def load_python(text):
    module = types.ModuleType("bindings")
    exec(compile(text.encode(), "bindings.py", "exec"), vars(module))
    return module
