import textwrap

import pytest

import shaderlang
from shaderlang.glsl.importer import Importer
from tests.support.marked import split_files


class Imported:
    """The files of a text, as `tests.support.marked` splits it, and what one import makes of their folder."""

    def __init__(self, folder, text, main, **arguments):
        self.output = folder / "sl"
        for name, content in split_files(textwrap.dedent(text).lstrip("\n"), main).items():
            if content.strip():
                (folder / "glsl" / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / "glsl" / name).write_text(content, encoding="utf-8")
        results = Importer(**arguments).run([str(folder / "glsl")])
        self.diagnostics = [each for result in results for each in result.diagnostics]
        self.files = {name: text for result in results for name, text in result.files.items()}
        for name, content in self.files.items():
            (self.output / name).parent.mkdir(parents=True, exist_ok=True)
            (self.output / name).write_text(content, encoding="utf-8")

    def said(self, code):
        return [each for each in self.diagnostics if each.code == code]

    def compile(self, name, **options):
        return shaderlang.compile_file(self.output / name, include=[self.output], options=options)


@pytest.fixture
def imported(tmp_path):
    return lambda text, main="a.frag", **arguments: Imported(tmp_path, text, main, **arguments)
