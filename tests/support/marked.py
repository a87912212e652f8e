"""Programs whose lines say which diagnostics they get, many to a `.test` file.

    === the name of a case
    // options: Name=value
    // include: folder
    let x: i32 = 1.5;      // error: type-mismatch
    let y = mix(a, b);     // error: unknown-name "SL spells it `lerp`"  // warning: unused-name
    // file: Other.sl
    ...

A case starts as `main.sl`. Text in quotes must be part of the diagnostic as it is printed. Any diagnostic without a
mark fails the case, but for `unused-name` on a top-level declaration. A case without errors that has an entry point
must give valid SPIR-V.
"""

import re
from pathlib import Path

import attrs
import pytest

import shaderlang
from tests.judges import spirv

MAIN = "main.sl"

_MARK = re.compile(r'// (error|warning): ([a-z-]+)(?: "(.*?)"(?=$| +//))?')


@attrs.frozen
class Program:
    name: str
    files: dict[str, str]
    options: dict[str, str]
    include: list[str]

    def write(self, folder):
        for name, text in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")

    @property
    def is_judged(self):
        """Whether it should compile, and so goes to `spirv-val`."""
        return all(key[2] == "warning" for key, _ in self.marks()) and "[entry(" in "".join(self.files.values())

    def marks(self):
        return [
            ((name, number, severity, code), words)
            for name, text in self.files.items()
            for number, line in enumerate(text.split("\n"), 1)
            for severity, code, words in _MARK.findall(line)
        ]


def split_files(text, first=MAIN):
    pieces = [first, *re.split(r"^// file: (.*)\n", text, flags=re.M)]
    return dict(zip(pieces[::2], pieces[1::2]))


def read_programs(path):
    pieces = re.split(r"^=== (.*)\n", path.read_text(encoding="utf-8"), flags=re.M)[1:]
    return [
        Program(
            f"{path.stem}: {name}",
            split_files(text),
            dict(word.split("=", 1) for word in _header(text, "options")),
            _header(text, "include"),
        )
        for name, text in zip(pieces[::2], pieces[1::2])
    ]


def _header(text, key):
    return " ".join(re.findall(rf"^// {key}: (.*)", text, flags=re.M)).split()


def each_program_beside(test_file):
    """Parametrises `program` over the `.test` files in the folder of a test."""
    programs = [each for path in sorted(Path(test_file).parent.glob("*.test")) for each in read_programs(path)]
    assert programs
    cases = [pytest.param(each, id=each.name, marks=[pytest.mark.full] if each.is_judged else []) for each in programs]
    return pytest.mark.parametrize("program", cases)


def diagnose(program, folder, monkeypatch):
    """The diagnostics of a program, with its marks cut off so that they cannot pass for the text that they ask for."""
    bare = {name: re.sub(r" *// (error|warning): .*", "", text) for name, text in program.files.items()}
    attrs.evolve(program, files=bare).write(folder)
    monkeypatch.chdir(folder)
    found = shaderlang.Compiler(include=program.include).check(MAIN, options=program.options)
    marked = {key for key, _ in program.marks()}
    return [each for each in found if _key(each) in marked or not _is_unused_declaration(each)]


def _is_unused_declaration(diagnostic):
    return diagnostic.code == "unused-name" and "[export]" in diagnostic.help


def _key(diagnostic):
    return Path(diagnostic.path).as_posix(), diagnostic.line, diagnostic.severity, diagnostic.code


def check_marks(program, folder, monkeypatch):
    found, marks = diagnose(program, folder, monkeypatch), program.marks()
    keys = [key for key, _ in marks]
    faults = [f"unmarked:\n{each}" for each in found if [*map(_key, found)].count(_key(each)) > keys.count(_key(each))]
    faults += [
        f"a Python object is in:\n{each}" for each in found if re.search(r" at 0x|<class '|<shaderlang\.", str(each))
    ]
    for key, words in marks:
        texts = [str(each) for each in found if _key(each) == key]
        if len(texts) < keys.count(key):
            faults.append(f"no {key[3]} at {key[0]}:{key[1]}: {program.files[key[0]].splitlines()[key[1] - 1]}")
        elif not any(words in text for text in texts):
            faults.append(f'"{words}" is not in:\n' + "\n".join(texts))
    if faults:
        pytest.fail("\n".join([program.name, *faults]), pytrace=False)

    if program.is_judged:
        code = shaderlang.compile_file(MAIN, options=program.options, include=program.include).code
        spirv.validate(code, scalar_layout="layout(scalar)" in program.files[MAIN])
    return found
