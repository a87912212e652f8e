"""A load that is repeated reuses the last one, and must still see every change."""

import os

import pytest

import shaderlang
from shaderlang.modules import loading
from shaderlang.modules.loading import Load, ModuleCache

MAIN = "import Value from Lib.Values; [entry(frag)] fn Main() -> f32 { return Value; }"


def module(value, header="module Lib.Values;"):
    return f"{header} [export] const Value = {value};"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


@pytest.fixture
def code(tmp_path):
    """Compiles the main file again, by one compiler."""
    compiler, main = shaderlang.Compiler(), write(tmp_path / "main.sl", MAIN)
    return lambda include="include": compiler.compile_file(main, target="wgsl", include=tmp_path / include).code


def test_unchanged_files_are_not_resolved_again(tmp_path, monkeypatch):
    main = str(write(tmp_path / "main.sl", MAIN))
    write(tmp_path / "any.sl", module(1.25))
    cache = ModuleCache()
    first = Load(cache, ())
    root = first.root(main)
    monkeypatch.delattr(Load, "_find")
    again = Load(cache, ())
    assert again.root(main) is root
    assert (again.modules, again.reads, again.listings) == (first.modules, first.reads, first.listings)


def test_a_folder_that_is_no_longer_searched_is_no_dependency(tmp_path):
    main, cache = str(write(tmp_path / "main.sl", MAIN)), ModuleCache()
    write(tmp_path / "any.sl", module(1.25))
    Load(cache, ()).root(main)
    write(tmp_path / "Lib/Values.sl", module(2.25))
    again, fresh = Load(cache, ()), Load(ModuleCache(), ())
    again.root(main), fresh.root(main)
    assert (again.reads, again.listings) == (fresh.reads, fresh.listings)


def test_an_edit_is_seen_that_keeps_size_and_time(tmp_path, code):
    path = write(tmp_path / "Lib/Values.sl", module(1.25))
    assert "1.25" in code() and "1.25" in code()
    before = path.stat()
    path.write_text(module(2.25))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "2.25" in code()


def test_each_new_file_that_shadows_an_import_is_seen(tmp_path, code):
    ever_nearer = ["include/deep/any.sl", "any.sl", "include/Lib/Values.sl", "Lib/Values.nzsl", "Lib/Values.sl"]
    for number, name in enumerate(ever_nearer):
        write(tmp_path / name, module(number + 0.25))
        assert f"{number}.25" in code() and f"{number}.25" in code()
    for number, name in reversed(list(enumerate(ever_nearer))):
        assert f"{number}.25" in code()
        (tmp_path / name).unlink()
    with pytest.raises(shaderlang.CompileError, match="cannot find the module"):
        code()


def test_other_include_folders_are_seen(tmp_path, code):
    write(tmp_path / "a/any.sl", module(1.25))
    write(tmp_path / "b/any.sl", module(2.25))
    assert ["1.25" in code(folder) for folder in "aaba"] == [True, True, False, True]


def test_a_link_that_becomes_a_copy_is_seen(tmp_path, code):
    (tmp_path / "link.sl").symlink_to(write(tmp_path / "any.sl", module(1.25)))
    assert "1.25" in code()
    (tmp_path / "link.sl").unlink()
    write(tmp_path / "link.sl", module(1.25))
    with pytest.raises(shaderlang.CompileError, match="each declare the module"):
        code()


def test_a_file_that_becomes_readable_is_seen(tmp_path, code, monkeypatch):
    write(tmp_path / "include/any.sl", module(1.25))
    locked = write(tmp_path / "any.sl", module(2.25))

    def refusing(path, read_file=loading.read_file):
        if path == str(locked):
            raise PermissionError
        return read_file(path)

    with monkeypatch.context() as patch:
        patch.setattr(loading, "read_file", refusing)
        assert "1.25" in code()
    assert "2.25" in code()


def test_a_loader_is_asked_once_for_each_path_of_each_load():
    files, asked = {"main.sl": MAIN}, []
    compiler = shaderlang.Compiler(loader=lambda path: asked.append(path) or files.get(path))
    for value in (1.25, 1.25, 2.25):
        files["Values.sl"] = module(value)
        asked.clear()
        assert str(value) in compiler.compile_file("main.sl", target="wgsl").code
        assert "Values.sl" in asked and len(asked) == len(set(asked))


@pytest.mark.parametrize(
    "header",
    [
        "// A module; of values {\n/* module Other; */ module Lib.Values;",
        '[desc("module Other; {")] module /* ; */ Lib // ;\n. Values;',
        "\ufeffmodule\r\nLib.Values;",
    ],
)
def test_a_header_is_found_however_it_is_written(tmp_path, code, header):
    write(tmp_path / "any.sl", module(1.25, header))
    write(tmp_path / "embedding.sl", "const A = 1; module Lib.Values { }")
    assert "1.25" in code()
