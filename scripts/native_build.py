"""Compiles the hot modules with mypyc, for the wheel that `SHADERLANG_NATIVE=1` asks for.

They become one library, and a small shim for each, which Python prefers to the source file beside it.
`MYPYC_OPT_LEVEL` and `CC` choose the level of optimisation and the C compiler.
"""

import os
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir
from pathlib import Path

#: mypyc's output and its silent faults change with its version, so this is the one that the tests ran.
REQUIREMENTS = ["mypy~=2.5.0", "setuptools>=70", "attrs>=23.2"]

#: Files and folders of the package.
HOT = """
    source.py diagnostics/__init__.py diagnostics/wording.py document.py query.py outputs.py
    syntax ir modules check link passes targets
    reflect/model.py reflect/values.py reflect/json_text.py reflect/sampling.py project/jobs.py
""".split()

#: Those among them that stay interpreted, by the reason.
LEFT_OUT = {
    "tables, which run once and make the longest C functions": """
        targets/glsl/tables.py targets/hlsl/tables.py targets/msl/tables.py targets/wgsl/tables.py
        targets/spirv/spec.py
    """,
    "mypyc would convert the integers that their `float`s may be": "ir/evaluate/arithmetic.py ir/operations.py",
    "it explains a caller's value of the wrong type, where mypyc would raise `TypeError`": "targets/settings.py",
    "they run only for errors": """
        syntax/characters.py syntax/foreign.py syntax/mistakes.py syntax/recovery.py
        check/reporting.py check/suggestions.py
    """,
    "they run only for debugging": "ir/dump.py ir/typing_rules.py ir/validate.py passes/observers.py",
    "few compiles need them, and those not for long": """
        syntax/format ir/spirv_grammar.py link/blending.py link/polynomial.py
        targets/binding_models targets/profiles targets/spirv/by_name.py
    """,
}

# The checks of `--strict` are for the tests. A build should neither fail on them nor read the whole package.
MYPY_SETTINGS = """
[mypy]
check_untyped_defs = True
# Which types are inferred in time depends on where mypy enters a cycle of imports.
disable_error_code = has-type
follow_imports = silent
ignore_missing_imports = True
[mypy-shaderlang.api,shaderlang.glsl.*,shaderlang.project.builder]
follow_imports = skip
"""

#: Starts a module of the library. mypyc's own shim includes `Python.h`, which for all modules takes a minute.
SHIM = """
void *PyCapsule_Import(const char *name, int no_block);

__attribute__((visibility("default"))) void *PyInit_{name}(void) {{
    void *(*start)(void) = PyCapsule_Import("{library}.init_{exported}", 0);
    return start ? start() : 0;
}}
"""

#: The C of several modules is compiled at once, since each would spend most of its time on the header of all.
BATCH_BYTES = 5 * 2**20


def modules(root):
    """The source files to compile, relative to the root of the checkout."""

    def files(names):
        for path in (root / "shaderlang" / name for name in names):
            if not path.exists():
                raise FileNotFoundError(path)
            yield from path.rglob("*.py") if path.is_dir() else [path]

    chosen = set(files(HOT)) - set(files(" ".join(LEFT_OUT.values()).split()))
    # Most of a package's `__init__.py` are one line, which says what it is for.
    return sorted(path.relative_to(root) for path in chosen if path.read_bytes().count(b"\n") > 1)


def build(root, scratch):
    """Each file that the wheel gains, with its place there."""
    from setuptools import Extension

    compiler = _c_compiler(scratch)
    level = os.environ.get("MYPYC_OPT_LEVEL", "1")
    library, *shims = _generate_c(root, scratch, level)
    library.sources = _batches(library.sources, scratch)
    for shim in shims:
        _write_shim(shim, library)
    stack = Extension("shaderlang.stack", [str(root / "shaderlang" / "stack.c")], extra_compile_args=[f"-O{level}"])
    extensions = [library, stack, *shims]

    def compile_file(extension, source):
        flags = [*extension.extra_compile_args, "-fno-plt", "-g0", "-w"]
        return compiler.compile([source], str(scratch), include_dirs=extension.include_dirs, extra_postargs=flags)[0]

    def link(extension, objects):
        place = extension.name.replace(".", "/") + sysconfig.get_config_var("EXT_SUFFIX")
        path = str(scratch / "wheel" / place)
        compiler.link_shared_object([each.result() for each in objects], path)
        return path, place

    with ThreadPoolExecutor(_cores()) as pool:
        objects = [[pool.submit(compile_file, each, source) for source in each.sources] for each in extensions]
        return dict(pool.map(link, extensions, objects))


def _c_compiler(scratch):
    """Python's own, or that of `CC`. It is tried at once, since making the C takes a while."""
    from distutils import ccompiler, errors
    from distutils.sysconfig import customize_compiler

    if os.name != "posix" or sysconfig.get_config_var("Py_GIL_DISABLED"):
        _refuse("Linux or macOS, and a Python with the GIL")
    compiler = ccompiler.new_compiler()
    customize_compiler(compiler)
    compiler.add_include_dir(sysconfig.get_path("include"))
    (probe := scratch / "probe.c").write_text("#include <Python.h>\n")
    try:
        compiler.compile([str(probe)], str(scratch))
    except (errors.CompileError, OSError):
        _refuse(
            f"a C compiler and Python's headers, and `{compiler.compiler_so[0]}` could not compile `Python.h`; "
            "install them (on Debian, gcc and python3-dev), or name a compiler in CC"
        )
    return compiler


def _refuse(need):
    sys.exit(f"error: SHADERLANG_NATIVE=1 needs {need}. Without that variable, shaderlang installs as pure Python.")


def _generate_c(root, scratch, level):
    from mypyc.build import mypycify

    (settings := scratch / "mypy.ini").write_text(MYPY_SETTINGS)
    arguments = [f"--config-file={settings}", f"--cache-dir={os.devnull}", *map(str, modules(root))]
    # The paths of the sources end up in tracebacks, and so are relative.
    with chdir(root):
        return mypycify(arguments, opt_level=level, multi_file=True, target_dir=str(scratch), group_name="shaderlang")


def _write_shim(shim, library):
    from mypyc.namegen import exported_name

    module = shim.name.removesuffix(".__init__")
    text = SHIM.format(name=module.rpartition(".")[2], library=library.name, exported=exported_name(module))
    Path(*shim.sources).write_text(text)


def _batches(sources, scratch):
    """Files that each include a run of neighbouring modules, the longest to compile first."""
    runs, room = [], 0
    for source in sorted(each for each in sources if Path(each).name.startswith("__native_shaderlang___")):
        if room <= 0:
            runs.append([])
            room = BATCH_BYTES
        runs[-1].append(source)
        room -= os.path.getsize(source)
    batches = [scratch / f"batch{number}.c" for number in range(len(runs))]
    for batch, run in zip(batches, runs):
        # `-fvisibility` leaves out what is only declared, which would then be reached through a table.
        lines = ["#include <CPy.h>", "#pragma GCC visibility push(hidden)", *(f'#include "{each}"' for each in run)]
        batch.write_text("\n".join(lines) + "\n")
    return [*map(str, batches), *sorted(set(sources).difference(*runs))]


def _cores():
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
