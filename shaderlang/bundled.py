"""Where the grammars and the standard library are: inside the package when installed, beside it in a checkout."""

import os

_PACKAGE = os.path.dirname(os.path.abspath(__file__))
_ROOT = _PACKAGE if os.path.isdir(os.path.join(_PACKAGE, "stdlib")) else os.path.dirname(_PACKAGE)

GRAMMAR = os.path.join(_ROOT, "grammar", "sl.lark")
PARSE_TABLES = os.path.join(_ROOT, "grammar", "sl.tables")
GLSL_GRAMMAR = os.path.join(_ROOT, "grammar", "glsl.lark")
GLSL_PARSE_TABLES = os.path.join(_ROOT, "grammar", "glsl.tables")
SPIRV_GRAMMAR = os.path.join(_ROOT, "grammar", "spirv.json")
STANDARD_LIBRARY = os.path.join(_ROOT, "stdlib")
