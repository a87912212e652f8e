import ctypes
import runpy

import pytest
from tree_sitter import Language

from tests.editor.programs import ROOT, output_of


@pytest.fixture(scope="session", autouse=True)
def library(tmp_path_factory):
    """The parser, generated as the manual says and compiled as an editor would."""
    runpy.run_path(str(ROOT / "editors" / "tree-sitter" / "generate.py"), run_name="__main__")
    path = tmp_path_factory.mktemp("parser") / "sl.so"
    output_of("cc", "-shared", "-fPIC", "-Wall", "-Werror", "-o", path, *ROOT.glob("editors/tree-sitter/src/*.c"))
    return path


@pytest.fixture(scope="session")
def language(library):
    entry = ctypes.CDLL(str(library)).tree_sitter_sl
    entry.restype = ctypes.c_void_p
    signature = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p)
    return Language(signature(("PyCapsule_New", ctypes.pythonapi))(entry(), b"tree_sitter.Language", None))
