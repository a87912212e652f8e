"""The compiler of the SL shading language."""

from importlib import import_module

from shaderlang.version import __version__

# `typing` is not imported for this, since a build with nothing to do would spend much of its time on that.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from shaderlang.api import Compiler, Shader, compile_file, compile_source
    from shaderlang.diagnostics import CompileError, Diagnostic
    from shaderlang.glsl.importer import import_glsl
    from shaderlang.project.builder import Build, build
    from shaderlang.project.mistakes import ProjectError

__all__ = [
    "Build",
    "CompileError",
    "Compiler",
    "Diagnostic",
    "ProjectError",
    "Shader",
    "__version__",
    "build",
    "compile_file",
    "compile_source",
    "import_glsl",
]

_HOMES = {
    "CompileError": "diagnostics",
    "Diagnostic": "diagnostics",
    "import_glsl": "glsl.importer",
    "build": "project.builder",
    "Build": "project.builder",
    "ProjectError": "project.mistakes",
}


def __getattr__(name: str) -> object:
    """Import the compiler only when it is asked for."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'api')}"), name)
