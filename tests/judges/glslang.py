"""Khronos's validator of GLSL, through its C API, which builds its tables of builtins only once."""

import ctypes
import functools
from contextlib import ExitStack
from ctypes import c_char_p, c_int, c_void_p

from .installation import installed
from .vulkan.worker import in_worker

# The numbers of glslang_c_shader_types.h.
STAGES = ["vert", "tess_control", "tess_eval", "geom", "frag", "comp"]
SOURCE_IS_GLSL, NO_PROFILE, DEFAULT_MESSAGES = 1, 1, 0


class _Input(ctypes.Structure):
    """`glslang_input_t`. With no client and no target, the rules are those of OpenGL."""

    _fields_ = (
        *[(name, c_int) for name in "language stage client client_version target target_version".split()],
        ("code", c_char_p),
        *[(name, c_int) for name in "default_version default_profile forces_default is_forward messages".split()],
        ("resource", c_void_p),
        ("include_callbacks", c_void_p * 3),
        ("include_context", c_void_p),
    )


@functools.cache
def _library():
    """It, and its default limits."""
    library = ctypes.CDLL(installed("lib/libglslang.so"))
    limits = ctypes.CDLL(installed("lib/libglslang-default-resource-limits.so")).glslang_default_resource
    limits.restype = library.glslang_shader_create.restype = library.glslang_program_create.restype = c_void_p
    library.glslang_shader_get_info_log.restype = library.glslang_program_get_info_log.restype = c_char_p
    library.glslang_initialize_process()
    return library, limits()


@in_worker
def validate(source, stage):
    """Fail with glslang's message unless the stage compiles and links. The worker has the C++ library that it needs."""
    glslang, limits = _library()
    given = _Input(SOURCE_IS_GLSL, STAGES.index(stage), code=source.encode(), resource=limits)
    given.default_version, given.default_profile = 100, NO_PROFILE
    with ExitStack() as made:
        shader = c_void_p(glslang.glslang_shader_create(ctypes.byref(given)))
        made.callback(glslang.glslang_shader_delete, shader)
        # The parser preprocesses too, and so sees the very text.
        glslang.glslang_shader_set_preprocessed_code(shader, given.code)
        is_parsed = glslang.glslang_shader_parse(shader, ctypes.byref(given))
        assert is_parsed, f"glslang: {glslang.glslang_shader_get_info_log(shader).decode(errors='replace')}"
        program = c_void_p(glslang.glslang_program_create())
        made.callback(glslang.glslang_program_delete, program)
        glslang.glslang_program_add_shader(program, shader)
        is_linked = glslang.glslang_program_link(program, DEFAULT_MESSAGES)
        assert is_linked, f"glslang: {glslang.glslang_program_get_info_log(program).decode(errors='replace')}"
