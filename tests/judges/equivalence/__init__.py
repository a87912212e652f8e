"""Judges whether a shader is equivalent to a GLSL file, against `glslc`. It shares no code with the compiler.

    assert_equivalent("blur.frag", "out/blur_frag.sl", include=["inc"], defines={"TAPS": 5})
    verdict = compare("blur.frag", code)        # `verdict.differences`, `verdict.untold`

The candidate must pass `spirv-val` and have the reference's interface (`interface.py`). A vertex, fragment or compute
shader must also give the same values on lavapipe (`values.py`). `scripts/judge_import.py` does this for whole folders.
"""

from pathlib import Path
from typing import NamedTuple

from ..spirv import validate
from .interface import Difference, interface_differences
from .module import Module
from .opengl import renumbered
from .reference import references

__all__ = ["Difference", "Verdict", "assert_equivalent", "compare", "judge"]


class Verdict(NamedTuple):
    """`untold` says why values were not compared, or why their agreement shows nothing. It is empty if it counts."""

    differences: list[Difference]
    untold: str = ""


def compare(glsl, candidate, *, include=(), defines=None, rounds=2):
    """The `Verdict` on a module's bytes, or on an SL file whose imports are beside it.

    `include` and `defines` are for `glslc`. `rounds` is the number of seeds, and with 0 no values are compared. If the
    GLSL is for OpenGL, a module needs its debug names.
    """
    glsl = Path(glsl)
    reference = references([glsl], include, defines)[glsl]
    assert reference.code, f"glslc does not compile {glsl}: {reference.error}"
    if not isinstance(candidate, bytes):
        import shaderlang

        candidate = shaderlang.compile_file(candidate, debug=reference.is_opengl).code
    return judge(reference.code, candidate, glsl.read_text(errors="replace") if reference.is_opengl else None, rounds)


def assert_equivalent(glsl, candidate, *, rounds=2, **options):
    """As `compare`, but fail on any difference, and if values were asked for and are not telling."""
    differences, untold = compare(glsl, candidate, rounds=rounds, **options)
    assert not differences, "\n".join(map(str, differences))
    assert not (rounds and untold), untold


def judge(reference, candidate, opengl_source=None, rounds=0, cached=False):
    """The `Verdict` on two modules. With `cached`, the reference's outputs are kept between processes."""
    if error := _invalidity(candidate, reference):
        return Verdict([Difference("spirv-val", error)], "the module is invalid")
    reference, candidate = Module(reference), Module(candidate)
    if opengl_source is not None:
        reference = renumbered(reference, candidate, opengl_source)
    if differences := interface_differences(reference, candidate):
        return Verdict(differences, "the interfaces differ")
    if not rounds:
        return Verdict([], "values were not asked for")
    from .values import value_differences  # numpy's generators and the Vulkan loader are slow to import

    return Verdict(*value_differences(reference, candidate, rounds, cached))


def _invalidity(candidate, reference):
    """spirv-val's complaint. The scalar layout is permitted only if the reference needs it too."""
    error = _complaint(candidate)
    return _complaint(candidate, scalar_layout=True) if error and _complaint(reference) else error


def _complaint(code, scalar_layout=False):
    try:
        validate(code, scalar_layout=scalar_layout)
    except AssertionError as error:
        return str(error).partition("\n")[0].removeprefix("spirv-val: ")
    return None
