"""`shc explain` knows every code, and its examples do what they say."""

import ast
import json
import re
from pathlib import Path

import pytest

import shaderlang
from shaderlang.cli import main
from shaderlang.diagnostics.catalogue import explanations
from shaderlang.modules import loading
from tests.support.marked import split_files

EXPLANATIONS = explanations()
# A step starts a program.
CODES = [pytest.param(code, marks=[pytest.mark.full] * (code == "step-failed")) for code in EXPLANATIONS]
REPORTERS = {"error", "warning", "Failure", "Undefined"}


def codes_in_the_source():
    codes = set()
    for path in Path(shaderlang.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] in REPORTERS:
                first = node.args[:1]
            elif isinstance(node, ast.Tuple) and len(node.elts) == 2 and path.name == "source.py":
                # A defect is a code and a message.
                first = node.elts[:1]
            else:
                continue
            codes |= {each.value for each in first if isinstance(each, ast.Constant)}
    return {code for code in codes if re.fullmatch(r"[a-z]+(-[a-z]+)*", str(code))}


@pytest.fixture
def codes_of(tmp_path, monkeypatch, capsys):
    """Runs an example as its comments say."""

    def run(example):
        monkeypatch.chdir(tmp_path)
        for heading, text in split_files(example, "shader.sl").items():
            name, _, remark = heading.partition(", ")
            encoding = re.match(r"// saved as (\S+)", text)
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text, encoding=encoding[1] if encoding else "utf-8")
            if remark == "without permission to read":
                forbid(name)
        command = re.match(r"// shc (.*)", example)
        status = main([*(command[1] if command else "check shader.sl").split(), "--diagnostics", "json"])
        found = [json.loads(line) for line in capsys.readouterr().err.splitlines()]
        assert (status != 0) == any(each["severity"] == "error" for each in found)
        return {each["code"] for each in found}

    def forbid(name, read_file=loading.read_file):
        # Permissions would not stop a superuser.
        def refusing(path):
            if path == name:
                raise PermissionError(13, "Permission denied", path)
            return read_file(path)

        monkeypatch.setattr(loading, "read_file", refusing)

    return run


def test_the_catalogue_has_just_the_codes_of_the_source():
    assert set(EXPLANATIONS) == codes_in_the_source()


@pytest.mark.parametrize("code", CODES)
def test_the_wrong_example_gives_its_code_and_no_other(code, codes_of):
    assert codes_of(EXPLANATIONS[code].wrong) == {code}


@pytest.mark.parametrize("code", CODES)
def test_the_mended_example_is_clean(code, codes_of):
    assert codes_of(EXPLANATIONS[code].mended) == set()


@pytest.mark.parametrize("spelling", ["invalid-swizzle", "error[invalid-swizzle]:"])
def test_explains_a_code(spelling, capsys):
    assert main(["explain", spelling]) == 0
    assert re.fullmatch(r"invalid-swizzle\n\nA swizzle.*Wrong:.*uv.xyz.*Mended:.*", capsys.readouterr().out, re.S)


def test_lists_the_codes(capsys):
    assert main(["explain"]) == 0
    assert capsys.readouterr().out.split() == sorted(EXPLANATIONS)


@pytest.mark.parametrize(
    ("code", "advice"), [("type-missmatch", "`type-mismatch`?"), ("swizzle", "`invalid-swizzle`?"), ("", "lists them")]
)
def test_an_unknown_code_is_wrong_usage(code, advice, capsys):
    assert main(["explain", code]) == 2
    assert advice in capsys.readouterr().err
