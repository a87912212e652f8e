"""The Python API."""

import gc
import os
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import shaderlang
from shaderlang import compiler as driver_module
from tests.judges import spirv

UBER = Path(__file__).parents[1] / "benchmarks" / "uber" / "sl" / "uber.sl"
USER = "import Lib;\n[entry(frag)] fn Main() -> vec4 { let spare = 1; return vec4(Lib.Value); }"


def library(value):
    return f"[export] const Value = {value}.0;"


@pytest.fixture
def shader(tmp_path):
    (tmp_path / "Lib.sl").write_text(library(1))
    (tmp_path / "user.sl").write_text(USER)
    return tmp_path / "user.sl"


def test_a_shader_has_code_warnings_dependencies_and_reflection(shader):
    result = shaderlang.compile_file(shader)
    spirv.validate(result.code)
    assert [(each.severity, each.code, each.path, each.line, each.column) for each in result.warnings] == [
        ("warning", "unused-name", str(shader), 2, 39)
    ]
    assert result.dependencies == [str(shader), str(shader.with_name("Lib.sl"))]
    assert result.reflection["entry_points"][0]["name"] == "Main"
    assert "OpEntryPoint Fragment" in shaderlang.compile_file(shader, target="spv-asm").code


def test_an_error_holds_every_diagnostic_and_prints_nothing(capsys):
    with pytest.raises(shaderlang.CompileError) as caught:
        shaderlang.compile_source("[entry(frag)] fn Main() -> vec4 { return a + b; }", name="two.sl")
    assert [each.message for each in caught.value.diagnostics] == ["cannot find `a`", "cannot find `b`"]
    assert str(caught.value).startswith("error[unknown-name]: cannot find `a`\n --> two.sl:1:42\n")
    assert capsys.readouterr() == ("", "")


def test_check_returns_errors_too(shader):
    shader.with_name("Lib.sl").unlink()
    assert [each.code for each in shaderlang.Compiler().check(shader)] == ["unknown-module"]


@pytest.mark.parametrize(
    "arguments",
    [
        {"target": "dxil"},
        {"stage": "pixel"},
        {"target_env": "vulkan2"},
        {"depth_range": "d3d"},
        {"target": "glsl", "glsl_version": 120},
    ],
)
def test_wrong_arguments_are_value_errors(shader, arguments):
    with pytest.raises(ValueError, match=list(arguments)[-1]):
        shaderlang.compile_file(shader, **arguments)


def test_a_missing_file_is_an_os_error():
    with pytest.raises(FileNotFoundError):
        shaderlang.compile_file("no such file.sl")


def test_leaves_the_interpreter_as_it_was(shader):
    before = sys.getrecursionlimit(), gc.get_threshold(), gc.isenabled()
    shaderlang.compile_file(shader)
    assert (sys.getrecursionlimit(), gc.get_threshold(), gc.isenabled()) == before


def test_sees_an_edit_that_keeps_size_and_time(shader):
    compiler, path = shaderlang.Compiler(), shader.with_name("Lib.sl")
    first, stamp = compiler.compile_file(shader).code, path.stat().st_mtime_ns
    path.write_text(library(2))
    os.utime(path, ns=(stamp, stamp))
    assert first != compiler.compile_file(shader).code == shaderlang.compile_file(shader).code


def test_sees_a_new_file_that_an_import_now_prefers(shader, tmp_path):
    (tmp_path / "far").mkdir()
    shader.with_name("Lib.sl").rename(tmp_path / "far" / "Lib.sl")
    compiler = shaderlang.Compiler(include=[tmp_path / "far"])
    first = compiler.compile_file(shader).code
    shader.with_name("Lib.sl").write_text(library(2))
    assert compiler.compile_file(shader).code != first


def test_a_loader_stands_in_for_the_disk(shader):
    files = {"pack/user.sl": "import Std.Math;" + USER, "lib/Lib.sl": library(1).encode()}
    result = shaderlang.Compiler(include=["lib"], loader=files.get).compile_file("pack/user.sl")
    assert result.code == shaderlang.compile_file(shader).code
    with pytest.raises(FileNotFoundError):
        shaderlang.Compiler(loader=files.get).compile_file(shader)


def test_a_loader_finds_a_neighbour_by_its_header():
    files = {f"pack/{path.relative_to(UBER.parent)}": path.read_text() for path in UBER.parent.rglob("*.sl")}
    assert shaderlang.Compiler(loader=files.get).compile_file("pack/uber.sl").code == shaderlang.compile_file(UBER).code


def test_variants_from_many_threads_have_the_bytes_of_a_fresh_compile():
    compiler = shaderlang.Compiler()
    variants = list(compiler.variants(UBER))[::23]
    with ThreadPoolExecutor(4) as pool:
        shared = list(pool.map(lambda options: compiler.compile_file(UBER, options=options).code, variants))
    assert shared == [shaderlang.compile_file(UBER, options=options).code for options in variants]


def test_a_second_variant_checks_only_what_differs():
    driver = driver_module.Driver()
    unit = driver.load(str(UBER))
    before, after = (
        set(driver.analyse(unit, {"Wind": value}).program.functions.values()) for value in ("true", "false")
    )
    assert [function.signature.name for function in after - before] == ["vertexMain"]


def test_memory_stays_bounded_over_many_edits_and_files(monkeypatch):
    monkeypatch.setattr(driver_module, "_MOST_ANSWERS", 200)
    compiler = shaderlang.Compiler()

    def held_after(numbers):
        for number in numbers:
            compiler.compile_source(
                f"[entry(frag)] fn Main() -> vec4 {{ return vec4({number}); }}", name=f"{number // 2}.sl"
            )
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        early = max(held_after(range(first, first + 4)) for first in range(0, 32, 4))
        assert held_after(range(32, 300)) < 2 * early
    finally:
        tracemalloc.stop()


def test_help_on_a_diagnostic_does_not_break_the_next_warning():
    """pydoc reads every attribute of a class, so this runs where no diagnostic has been made yet."""
    script = """
import shaderlang
help(shaderlang.Diagnostic)
shader = shaderlang.compile_source("[entry(frag)] fn Main() -> vec4 { let spare = 1; return vec4(0); }")
print(*shader.warnings)
"""
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "class Diagnostic" in printed
    assert "warning[unused-name]" in printed and "let spare = 1;" in printed


@pytest.mark.parametrize("is_enabled", [True, False])
def test_a_compile_leaves_the_collector_as_it_was(is_enabled):
    (gc.enable if is_enabled else gc.disable)()
    try:
        with pytest.raises(shaderlang.CompileError):
            shaderlang.compile_source("fn")
        assert gc.isenabled() is is_enabled
    finally:
        gc.enable()
