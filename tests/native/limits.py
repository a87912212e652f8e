"""The limits that bound the C stack, through each way into the compiler. Only `scripts/test-compiled` runs these."""

import subprocess
import sys

import pytest

import shaderlang
from shaderlang import limits
from tests.check.test_limits import CHAINS, LINKS, compile_apart, lines, shader

NEGATIONS = "~ - " * (limits.CHAIN_LINKS // 2 - 10)


def shc(*arguments, folder):
    command = [sys.executable, "-m", "shaderlang", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize("target", ["glsl", "hlsl", "msl", "wgsl"])
def test_a_long_chain_reaches_every_target(target):
    assert shaderlang.compile_source(shader(f"x = {'~' * LINKS}x;"), target=target).code.count("~") == LINKS


def test_the_longest_chain_of_declarations_compiles(tmp_path):
    code, diagnostics = compile_apart(CHAINS["constants"](limits.CHAIN_LINKS // 2 - 100), tmp_path)
    assert code and not diagnostics


def test_chains_that_start_at_the_bottom_of_each_other_are_refused(tmp_path):
    text = shader(
        "x += C0;", lines(f"const C{{i}} = {'~' * (limits.CHAIN_LINKS - 10)}C{{next}};", 30) + "const C30 = 0;"
    )
    code, (error,) = compile_apart(text, tmp_path)
    assert not code and error["code"] == "limit-exceeded" and "add up" in error["message"]


def test_workers_of_a_build_compile_long_chains_and_send_their_warnings(tmp_path):
    for name in "ab":
        # So much source is worth a process.
        (tmp_path / f"{name}.sl").write_text(shader(f"let unused = 1; x = {NEGATIONS}x;") + "//" + "." * 400_000)
    (tmp_path / "shc.toml").write_text('[[shader]]\nsource = "*.sl"')
    done = shc("build", "-j2", folder=tmp_path)
    assert done.returncode == 0 and done.stderr.count("warning[unused") == 2, done.stderr


@pytest.mark.parametrize("command", [["fmt"], ["check", "--all-variants"], ["test"], ["reflect"], ["stats"]])
def test_other_commands_take_a_long_chain(command, tmp_path):
    test = f"[test] fn Chain() {{ let x = 0; assert({'~ ' * LINKS}x == 0); }}"
    (tmp_path / "long.sl").write_text(shader(f"x = {NEGATIONS}x;", test))
    done = shc(*command, "long.sl", folder=tmp_path)
    assert done.returncode == 0, done.stderr
