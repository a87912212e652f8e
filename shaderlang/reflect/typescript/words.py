"""What TypeScript keeps for itself, and users' text as its strings and comments."""

from __future__ import annotations

import json
import re

from shaderlang.reflect.host.names import comment_lines

_KEYWORDS = """
    any arguments as asserts await bigint boolean break case catch class const continue debugger declare default
    delete do else enum eval export extends false finally for function if implements import in infer instanceof
    interface intrinsic keyof let never new null number object package private protected public readonly return static
    string super switch symbol this throw true try type typeof undefined unique unknown var void while with yield
""".split()
#: The globals that a file's own code may name, and those that a compiler of modules adds.
_GLOBALS = """
    Array ArrayBuffer ArrayBufferLike ArrayBufferView ArrayLike BigInt BigInt64Array BigUint64Array Boolean DataView
    Error Float32Array Float64Array Infinity Int16Array Int32Array Int8Array JSON Map Math NaN Number Object Partial
    Pick Promise RangeError Readonly Record Reflect Set String Symbol TextDecoder TypeError Uint16Array Uint32Array
    Uint8Array WeakMap WebGL2RenderingContext WebGLBuffer WebGLProgram WebGLSampler WebGLTexture WebGLUniformLocation
    exports globalThis options require shc_pack_find shc_pack_open
""".split()
_RESERVED = frozenset([*_KEYWORDS, *_GLOBALS])
#: Every object inherits these, so a value that left such a field out would still seem to give it.
INHERITED = frozenset(
    "constructor hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString toString valueOf".split()
)


def is_reserved(name: str) -> bool:
    """At the top level of a file. The runtime's names start with `shc`."""
    return name in _RESERVED or bool(re.fullmatch(r"(shc[A-Z]|Shc[A-Z]|SHC_)\w*(?<!_)", name))


def literal(data: object) -> str:
    """ASCII, and safe inside a `<script>` element too."""
    return re.sub(r"<(?=[/!])", r"\\x3c", json.dumps(data))


def comment(text: str) -> list[str]:
    """Nothing in it ends the comment or a `<script>` element, or is a tag such as `@ts-ignore`."""
    lines = [re.sub(r"(?<=[*<])(?=/)|(?<=<)(?=!)|(?=@)", r"\\", line) for line in comment_lines(text)]
    if len(lines) < 2:
        return [f"/** {line} */" for line in lines]
    return ["/**", *[f" * {line}".rstrip() for line in lines], " */"]
