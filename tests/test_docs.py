"""The examples of the manual work, its links lead somewhere, and the reference names all that the compiler knows."""

import inspect
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import shaderlang
from shaderlang import limits
from shaderlang.api import CompileArguments
from shaderlang.cli import COMMANDS, main
from shaderlang.diagnostics import WARNINGS
from shaderlang.project import schema
from shaderlang.syntax.lexer import KEYWORDS
from tests.judges import spirv

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]

_FENCED = re.compile(r"^( *)```(.*?)\n(.*?)^\1```$", re.M | re.S)


def read(page):
    return page.read_text(encoding="utf-8")


def blocks(language):
    return [
        pytest.param(textwrap.dedent(found[3]), id=f"{page.name}:{len(found.string[: found.start()].splitlines()) + 1}")
        for page in PAGES
        for found in _FENCED.finditer(read(page))
        if found[2] == language
    ]


@pytest.mark.parametrize("source", blocks("sl"))
def test_a_shader_is_clean(source, tmp_path):
    path = tmp_path / "example.sl"
    path.write_text(source, encoding="utf-8")
    assert "\n\n".join(map(str, shaderlang.Compiler().check(path))) == ""
    if re.search(r"\bentry\(|^pipeline ", source, re.M):
        spirv.validate(shaderlang.compile_file(path).code, scalar_layout="layout(scalar)" in source)


@pytest.mark.parametrize("source", blocks("python"))
def test_a_script_runs(source, tmp_path):
    shutil.copytree(ROOT / "samples", tmp_path / "samples")
    (tmp_path / "example.py").write_text(source, encoding="utf-8")
    result = subprocess.run([sys.executable, "example.py"], cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def prose(page):
    return _FENCED.sub("", read(page))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    broken = []
    for target, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", re.sub(r"`[^`]*`", "", prose(page))):
        path = page.parent / target if target else page
        if not path.exists() or (anchor and anchor not in anchors(path)):
            broken.append(f"{target}#{anchor}")
    assert not broken


def test_the_reference_names_every_word():
    reference = "".join(read(page) for page in PAGES if page.name.startswith(("language", "pipelines")))
    words = set(re.findall(r"\w+(?:-\w+)*", reference))
    assert {*KEYWORDS, *WARNINGS} - words == set()


def test_the_reference_gives_the_limits():
    table = read(ROOT / "docs" / "language.md").partition("## Limits")[2]
    numbers = {name: value for name, value in vars(limits).items() if name[0] != "_" and type(value) is int}
    sizes = {"SOURCE_BYTES": f"{limits.SOURCE_BYTES >> 20} MiB", "TYPE_BYTES": f"{limits.TYPE_BYTES >> 30} GiB"}
    assert [name for name, value in numbers.items() if f"| {sizes.get(name, f'{value:,}')} " not in table] == []


def test_the_manual_names_every_flag_and_public_name(capsys):
    manual = "".join(map(read, PAGES))
    for command in COMMANDS:
        main([command, "--help"])
    flags = set(re.findall(r"(?<![\w-])--?[A-Za-z][\w-]*", capsys.readouterr().out)) - {"-h"}
    assert len(flags) > 25
    assert [word for word in [*flags, *shaderlang.__all__] if not re.search(rf"(?<![\w-]){word}\b", manual)] == []


def test_every_flag_of_an_example_exists(capsys):
    examples = re.findall(r"(?:`|^(?:\$ )?)shc (pack \w+|[a-z]+) ([^`#\n]*)", "".join(map(read, PAGES)), re.M)
    assert len(examples) > 50
    for command, arguments in examples:
        assert main([*command.split(), "--help"]) == 0, command
        known = {"--help", "--debug", *re.findall(r"--?\w[\w-]*", capsys.readouterr().out)}
        assert set(re.findall(r"(?<!\S)--?[A-Za-z][\w-]*", arguments)) <= known, command


def code_words(*pages):
    spans = [span for page in pages for span in re.findall(r"`([^`]+)`", prose(ROOT / "docs" / page))]
    return set(re.findall(r"\w+", " ".join(spans)))


def test_the_manual_names_every_key_of_a_project():
    assert {key for table in schema._TABLES.values() for key in table} - code_words("build.md") == set()


def test_the_manual_names_every_argument_of_the_api():
    methods = {name: each for name, each in vars(shaderlang.Compiler).items() if not name.startswith("_")}
    functions = [shaderlang.Compiler, shaderlang.build, shaderlang.import_glsl, *methods.values()]
    arguments = {name for each in functions for name in inspect.signature(each).parameters} - {"self", "arguments"}
    assert {*methods, *arguments, *CompileArguments.__annotations__} - code_words("api.md", "build.md") == set()


def test_the_commands_of_the_tutorial_work(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = read(ROOT / "docs" / "tutorial.md")
    for name, text in re.findall(r"ave (?:this as )?`(\S+)`:\n\n```\w+\n(.*?)```", page, re.S):
        Path(name).write_text(text)
    commands = [line for line in re.findall(r"`shc ([^`]+)`", page) if "--watch" not in line]
    assert len(commands) > 7
    assert [line for line in commands if main(line.split())] == []


def test_the_readme_shows_the_sample_as_it_is():
    assert read(ROOT / "samples" / "sprites.sl") in read(ROOT / "README.md")
