"""The judge of MSL: clang compiles it as C++ against a stand-in for Metal's library, and runs kernels on the CPU.

    validate(source)
    output = Buffer(bytes(16))
    dispatch(source, "Main", {0: Buffer(data), 1: output})

Buffers are keyed by their `[[buffer(n)]]`. A threadgroup has one invocation, and cannot use a texture.

This is no Apple compiler. It has Metal's sizes, overloads and conversions, and refuses `double`, unknown attributes,
references to a vector's components, and arguments in the wrong address space. It also refuses, or gives a wrong value
for, the hazards of docs/metal.md that one file can show. It does not check which attribute suits which stage or type,
or that a reference names its address space at all. It has no `offsetof` but `__builtin_offsetof`, and cannot assign to
a swizzle of a swizzle.
"""

import atexit
import functools
import platform
import re
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

from ..vulkan import Buffer
from .hazards import check_hazards

__all__ = ["Buffer", "dispatch", "validate"]

INCLUDE = Path(__file__).parent / "include"
FLAGS = [
    *"-std=c++14 -O0 -nostdinc -fdeclspec -fno-exceptions -fno-rtti -fno-threadsafe-statics -fsigned-char".split(),
    *"-ffp-contract=off -cl-single-precision-constant -Wno-unknown-attributes".split(),
    *(f"-Werror={name}" for name in ("c++17-extensions", "missing-declarations", "return-type", "vla")),
    # A library can run no constructor, and two that export the same helper do not link.
    *(f"-Werror={name}" for name in ("global-constructors", "missing-prototypes")),
    *("-isystem", str(INCLUDE)),
    *(["-mf16c"] if platform.machine() == "x86_64" else []),
]
TIME_LIMIT = 20  # seconds

# The value of each built-in input of a kernel, in a dispatch of one invocation.
KERNEL_INPUTS = {
    **dict.fromkeys("thread_position_in_grid thread_position_in_threadgroup threadgroup_position_in_grid".split(), 0),
    **dict.fromkeys("thread_index_in_threadgroup thread_index_in_simdgroup simdgroup_index_in_threadgroup".split(), 0),
    **dict.fromkeys("threads_per_grid threads_per_threadgroup threadgroups_per_grid threads_per_simdgroup".split(), 1),
    **dict.fromkeys("simdgroups_per_threadgroup thread_execution_width".split(), 1),
}
ATTRIBUTES = {
    *KERNEL_INPUTS,
    *"""
    amplification_count amplification_id attribute barycentric_coord base_instance base_vertex buffer
    center_no_perspective center_perspective centroid_no_perspective centroid_perspective clip_distance color depth
    early_fragment_tests flat fragment front_facing function_constant id index instance_id invariant kernel
    max_total_threads_per_threadgroup maybe_unused point_coord point_size position primitive_id raster_order_group
    render_target_array_index sample_id sample_mask sample_no_perspective sample_perspective sampler stage_in stencil
    texture threadgroup user vertex vertex_id viewport_array_index
    """.split(),
}

# The buffers arrive on standard input and leave on standard output, as one block.
HARNESS = """
alignas(256) static char judge_memory[{size}];
extern "C" long judge_read(int, void*, size_t) __asm__("read");
extern "C" long judge_write(int, const void*, size_t) __asm__("write");
int main() {{
    for (long judge_at = 0; judge_at < {size};) judge_at += judge_read(0, judge_memory + judge_at, {size} - judge_at);
    for (unsigned judge_group = 0; judge_group < {groups}; judge_group++) ::{entry}({arguments});
    return judge_write(1, judge_memory, {size}) != {size};
}}
"""
ALIGNMENT = 256


def validate(source):
    """Fail with clang's message unless the source compiles."""
    _check_metal_rules(source)
    _compile(source, "-fsyntax-only")


def dispatch(source, entry, buffers, groups=1):
    """Validate, run a row of threadgroups of one invocation each, and leave the results in the buffers' `data`."""
    _check_metal_rules(source)
    memory, offsets = bytearray(ALIGNMENT), {}
    for slot, buffer in buffers.items():
        offsets[slot] = len(memory)
        memory += buffer.data + bytes(ALIGNMENT + -len(buffer.data) % ALIGNMENT)
    arguments = ", ".join(_argument(parameter, offsets, groups) for parameter in _parameters(source, entry))
    harness = HARNESS.format(size=len(memory), entry=entry, arguments=arguments, groups=groups)
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "kernel")
        _compile(source + harness, "-o", program, "-nostdlib++")
        result = subprocess.run([program], input=memory, capture_output=True, timeout=TIME_LIMIT)
    # The CPU traps on an integer division that Metal leaves undefined.
    assert result.returncode >= 0, f"the kernel crashed: {signal.strsignal(-result.returncode)}"
    assert len(result.stdout) == len(memory), "the kernel's buffers did not come back"
    for slot, buffer in buffers.items():
        buffer.data = result.stdout[offsets[slot] : offsets[slot] + len(buffer.data)]


def _without_comments(source):
    return re.sub(r"//[^\n]*|/\*.*?\*/", "", source, flags=re.DOTALL)


def _check_metal_rules(source):
    """What the compile as plain C++ cannot see."""
    text = _without_comments(source)
    assert re.search(r"#include\s*<metal_stdlib>", text), "the source does not include <metal_stdlib>"
    for attributes in re.findall(r"\[\[(.*?)\]\]", text):
        unknown = set(re.findall(r"\w+", re.sub(r"\(.*?\)", "", attributes))) - ATTRIBUTES
        assert not unknown, f"Metal has no attribute {', '.join(sorted(unknown))}"
    check_hazards(text)

    # With real address spaces, C++ cannot even copy a struct, so only the errors in calls of the shader's own
    # functions count. An argument that is reached through `array`'s or a matrix's `[]` escapes this check.
    if re.search(r"\b(thread|device|constant|threadgroup)\b[^;(){}\[=]*[&*]\s*\w+\s*[,)]", text):
        spaces = ("-DJUDGE_ADDRESS_SPACES", "-fsyntax-only", "-ferror-limit=0", "-fno-caret-diagnostics")
        messages = _clang(source, *spaces, "-include-pch", _precompiled_header()).stderr
        wrong = re.findall(r".*\n<stdin>.*candidate function not viable: cannot (?:bind ref|pass pointer).*", messages)
        assert not wrong, "\n".join(["clang: an argument is in the wrong address space:", *wrong])


def _parameters(source, entry):
    signature = rf"\bkernel\b[^;{{}}]*?\bvoid\s+{re.escape(entry)}\s*\(([^{{;]*)\)\s*\{{"
    found = re.search(signature, _without_comments(source))
    assert found, f"no kernel is called {entry!r}"
    return re.findall(r"\s*(.+?)\s*\b\w+\s*\[\[\s*(\w+)(?:\((\d+)\))?.*?\]\]\s*,?", found[1], re.DOTALL)


def _argument(parameter, offsets, groups):
    type, attribute, slot = parameter
    if type == "uint3" and attribute.endswith("_grid"):
        return "uint3(judge_group, 0u, 0u)" if "position" in attribute else f"uint3({groups}u, 1u, 1u)"
    if attribute in KERNEL_INPUTS:
        return f"({type}){KERNEL_INPUTS[attribute]}"
    if attribute != "buffer":
        return "{}"  # a texture or a sampler, any use of which fails to link
    assert int(slot) in offsets, f"nothing is bound to buffer({slot})"
    pointer = f"({type[:-1]}*)(judge_memory + {offsets[int(slot)]})"
    return f"*{pointer}" if type.endswith("&") else pointer


def _compile(source, *flags):
    result = _clang(source, "-include-pch", _precompiled_header(), *flags)
    assert result.returncode == 0, f"clang: {result.stderr}"


def _clang(source, *flags):
    # No function constant is ever set.
    source = re.sub(r"is_function_constant_defined\(\w+\)", "false", source)
    source = re.sub(r"\[\[function_constant\(\d+\)\]\]", "= {}", source)
    command = ["clang++", *_flags(), *flags, "-x", "c++", "-"]
    return subprocess.run(command, input=source, capture_output=True, encoding="utf-8", errors="replace")


@functools.cache
def _flags():
    version = subprocess.run(["clang++", "-dumpversion"], capture_output=True, text=True, check=True).stdout
    has_float16 = int(version.partition(".")[0]) >= 15
    return (
        FLAGS
        if has_float16
        else [*FLAGS, *"-Xclang -fnative-half-type -Xclang -fallow-half-arguments-and-returns".split()]
    )


@functools.cache
def _precompiled_header():
    folder = Path(tempfile.mkdtemp(prefix="metal-judge-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    header, precompiled = folder / "root.h", folder / "library.pch"
    header.write_text("#include <library.h>\n")
    command = ["clang++", *_flags(), "-fpch-instantiate-templates", "-x", "c++-header", header, "-o", precompiled]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode:
        raise RuntimeError(f"clang cannot compile the stand-in for Metal's library: {result.stderr}")
    return precompiled
