"""`shc compile --dump-ir`."""

import re
import subprocess
import sys

import pytest

from shaderlang.cli import main
from shaderlang.targets import TARGETS
from tests.support.long import long

SOURCE = "[entry(frag)] fn Main(uv: vec2) -> vec4 { return vec4(uv, 0, 1); }"
LINKED = """// after link

[entry(frag)] fn Main(uv: vec2[f32]) -> vec4[f32] {
    return vec4[f32](uv, 0.0, 1.0);
}

// after """
LINKS = 2000
#: A chain, and what its dump has once for each link.
CHAINS = {
    "else if": ("".join(f"if (x == {i}) x = 1; else " for i in range(LINKS)) + "x = 0;", "if (x == "),
    "operators": ("x = x" + " ^ x" * LINKS + ";", " ^ x)"),
    "conditionals": ("x = " + "".join(f"x == {i} ? 1 : " for i in range(LINKS)) + "0;", " ? 1 : "),
}


@pytest.fixture
def shc(tmp_path, monkeypatch, capsysbinary):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "shader.sl").write_text(SOURCE)

    def run(line):
        status = main(["compile", "shader.sl", *line.split()])
        printed = capsysbinary.readouterr()
        return status, printed.out, printed.err.decode()

    return run


@pytest.mark.parametrize("target", TARGETS)
def test_the_dump_goes_to_standard_error_and_leaves_the_code_as_it_is(shc, target):
    status, code, errors = shc(f"-t {target} -o -")
    assert (status, errors) == (0, "") and code
    status, dumped_code, dump = shc(f"-t {target} -o - --dump-ir")
    assert (status, dumped_code) == (0, code)
    assert dump.startswith(LINKED)


def test_each_target_is_dumped_from_the_start_and_the_files_are_written(shc, tmp_path):
    status, printed, dump = shc("-t spv -t wgsl --dump-ir")
    assert (status, printed, dump.count(LINKED)) == (0, b"", 2)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["shader.sl", "shader.spv", "shader.wgsl"]


def test_a_program_with_an_error_gets_that_and_no_dump(shc, tmp_path):
    (tmp_path / "shader.sl").write_text(SOURCE.replace("(uv,", "(st,"))
    status, _, errors = shc("--dump-ir")
    assert status == 1
    assert errors.startswith("error[unknown-name]") and "// after" not in errors


@pytest.mark.full
@pytest.mark.parametrize("target", ["spv", "wgsl", long("hlsl")])
@pytest.mark.parametrize("chain", CHAINS)
def test_a_long_chain_is_dumped_whole(chain, target):
    """In a process of its own, since an overflow of the stack would take the interpreter with it."""
    body, link = CHAINS[chain]
    source = (
        f"external {{ data: storage[i32] }} [entry(comp), workgroup(1)] fn Main() {{ let x = data; {body} data = x; }}"
    )
    command = [sys.executable, "-m", "shaderlang", "compile", "-", "-t", target, "-o", "-", "--dump-ir"]
    result = subprocess.run(command, input=source.encode(), capture_output=True)
    assert result.returncode == 0 and result.stdout, result.stderr[-500:]
    assert re.split(r"(?m)^// after ", result.stderr.decode())[1].count(link) == LINKS
