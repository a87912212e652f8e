"""A module for Rust 1.63 and later, of any edition, with or without `std`. It also suits `include!`."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator, Sequence

from shaderlang.reflect.bindings import File, Shader, Variant
from shaderlang.reflect.host.catalogue import Entry, Switch
from shaderlang.reflect.host.definitions import Alias, Constant, Enum, Field, Loop, Step, Struct, default_steps
from shaderlang.reflect.host.names import Namer, comment_lines, identifier
from shaderlang.reflect.host.writer import BANNER, Writer, half_bits, indented, joined, numbers, outputs

#: By the name of the scalar. Rust 1.63 has no `f16`, so a field holds its bits.
SCALAR_TYPES = {
    "bool": "u32",
    "i8": "i8",
    "u8": "u8",
    "i16": "i16",
    "u16": "u16",
    "i32": "i32",
    "u32": "u32",
    "i64": "i64",
    "u64": "u64",
    "f16": "u16",
    "f32": "f32",
    "f64": "f64",
}

_KEYWORDS = frozenset(
    """
    Self abstract as async await become box break const continue crate do dyn else enum extern false final fn for gen
    if impl in let loop macro match mod move mut override priv pub ref return self static struct super trait true try
    type typeof unsafe unsized use virtual where while yield
    """.split()
)
#: What this module's own code names. An enum is a tuple struct, whose name no variable may have.
_TAKEN = re.compile(
    r"[iuf](8|16|32|64|size)|bool|str|core|Default|Option|Some|None|Clone|Copy|Debug|PartialEq|Eq|Hash"
    r"|Shc(File|Binding|Variant|Aligned|Probe)|value|options|probe|file|entry_point|target|i\d+"
)
#: An attribute of the whole file would keep it from `include!`.
_ALLOW = "#[allow(warnings, missing_docs, unsafe_code, clippy::all)]"

_ASSERT_LAYOUT = """\
// `offset_of!` needs Rust 1.77, so this marks the byte at each offset and finds the mark in the field.
#[allow(unused_macros)]
macro_rules! shc_assert_layout {
    ($type:ty, $size:expr $(, $field:ident: $offset:expr)*) => {
        #[allow(warnings, unsafe_code, clippy::all)]
        const _: () = unsafe {
            assert!(core::mem::size_of::<$type>() == $size);
            #[repr(C)]
            union ShcProbe {
                bytes: [u8; $size],
                value: $type,
            }
            let mut probe = ShcProbe { bytes: [0; $size] };
            $(
                probe.bytes[$offset] = 1;
                assert!(*(core::ptr::addr_of!(probe.value.$field) as *const u8) == 1);
                probe.bytes[$offset] = 0;
            )*
        };
    };
}"""

_VARIANT_TYPES = f"""\
/// The code of one entry point for one target.
{_ALLOW}
#[derive(Clone, Copy, Debug)]
pub struct ShcFile {{
    pub entry_point: &'static str,
    pub stage: &'static str,
    pub target: &'static str,
    /// What the code calls the entry point.
    pub emitted_name: &'static str,
    /// Relative to the folder of the build's outputs.
    pub path: &'static str,
    /// If it is embedded. It is aligned for words.
    pub code: Option<&'static [u8]>,
}}

{_ALLOW}
#[derive(Clone, Copy, Debug)]
pub struct ShcBinding {{
    pub name: &'static str,
    pub set: u32,
    pub binding: u32,
}}

{_ALLOW}
#[derive(Clone, Copy, Debug)]
pub struct ShcVariant {{
    pub files: &'static [ShcFile],
    pub bindings: &'static [ShcBinding],
}}

{_ALLOW}
impl ShcVariant {{
    /// The first file for this target of the entry point of this name, or of this stage ("vert").
    pub fn file(&self, entry_point: &str, target: &str) -> Option<&'static ShcFile> {{
        self.files.iter().find(|file| [file.entry_point, file.stage].contains(&entry_point) && file.target == target)
    }}
}}

{_ALLOW}
#[repr(C, align(4))]
struct ShcAligned<T>(T);"""


def write(name: str, shaders: Sequence[Shader]) -> str:
    return _Module(name, shaders).text()


class _Module(Writer):
    def __init__(self, name: str, shaders: Sequence[Shader]) -> None:
        super().__init__(name, shaders)
        self.name_fields(_KEYWORDS.__contains__)
        self._statics: list[str] = []

    def is_reserved(self, name: str) -> bool:
        return name in _KEYWORDS or bool(_TAKEN.fullmatch(name))

    def scalar_type(self, name: str) -> str:
        return SCALAR_TYPES[name]

    def name_members(self, enum: Enum) -> list[str]:
        wanted = {n: identifier([member.name]) for n, member in enumerate(enum.members)}
        return list(Namer(_KEYWORDS.__contains__).take_all(wanted).values())

    def text(self) -> str:
        lookups = [list(self._lookup(entry)) for entry in self.built]
        variants = [[_VARIANT_TYPES], self._statics, *lookups] if lookups else []
        return joined([[f"// {BANNER}"], [_ASSERT_LAYOUT], *self.definitions(), *variants])

    def enum(self, enum: Enum) -> Iterator[str]:
        # Not an `enum`: a buffer may hold any number, and a stray one would be undefined behaviour.
        name = self.names[enum]
        yield from [
            *_doc(enum.doc),
            _ALLOW,
            "#[repr(transparent)]",
            "#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]",
        ]
        yield from [f"pub struct {name}(pub u32);", "", _ALLOW, f"impl {name} {{"]
        for n, member in enumerate(enum.members):
            yield from indented([*_doc(member.doc), f"pub const {self.names[enum, n]}: Self = Self({member.value});"])
        yield "}"

    def struct(self, type: Struct) -> Iterator[str]:
        name = self.names[type]
        yield from [
            *_doc(type.doc),
            _ALLOW,
            f"#[repr(C, packed({type.alignment}))]" if type.is_packed else "#[repr(C)]",
        ]
        yield from ["#[derive(Clone, Copy, Debug, PartialEq)]", f"pub struct {name} {{"]
        for field in type.fields:
            yield from indented([*_doc(field.doc), f"pub {self.names[field]}: {self._type(field)},"])
        yield "}"
        offsets = "".join(f", {self.names[field]}: {field.offset}" for field in type.named_fields)
        yield from [f"shc_assert_layout!({name}, {type.size}{offsets});", ""]

        body = ["let mut value: Self = unsafe { core::mem::zeroed() };", *self._steps(default_steps(type)), "value"]
        yield from _block(f"impl Default for {name}", _block("fn default() -> Self", body), _ALLOW)
        view = "unsafe { core::slice::from_raw_parts(self as *const Self as *const u8, core::mem::size_of::<Self>()) }"
        yield ""
        yield from _block(f"impl {name}", _block("pub fn as_bytes(&self) -> &[u8]", [view]), _ALLOW)

    def alias(self, alias: Alias) -> list[str]:
        return [*_doc(alias.doc), _ALLOW, f"pub type {self.names[alias]} = {self._type(alias.target)};"]

    def constant(self, constant: Constant) -> str:
        return f"#[allow(dead_code, missing_docs)] pub const {self.names[constant]}: u32 = {constant.value};"

    def _type(self, field: Field) -> str:
        text = self.type_name(field.element)
        for length in reversed(field.lengths):
            text = f"[{text}; {length}]"
        return text

    def _steps(self, steps: Iterable[Step]) -> Iterator[str]:
        for step in steps:
            if isinstance(step, Loop):
                yield from _block(f"for {step.counter} in {step.start}..{step.end}", self._steps(step.body))
            else:
                yield f"value{self.place(step.path)} = {self._literal(step.element, step.value)};"

    def _literal(self, element: str | Enum | Struct, value: int | float) -> str:
        if isinstance(element, Struct):
            return "Default::default()"
        if isinstance(element, Enum):
            member = self.member_of(element, value)
            return f"{self.names[element]}::{member}" if member else f"{self.names[element]}({value})"
        if element == "f16":
            return half_bits(value)
        if not math.isfinite(value):
            return f"{element}::{'NAN' if math.isnan(value) else 'INFINITY' if value > 0 else 'NEG_INFINITY'}"
        return str(value)

    def _choice(self, switch: Switch, value: int | float) -> str:
        return str(value).lower() if switch.element == "bool" else self._literal(switch.element, value)

    def _lookup(self, entry: Entry) -> Iterator[str]:
        function, options = self.names[entry, "variant"], self.names[entry, "Options"]
        variants = self.names[entry, "variants"]
        yield from [_ALLOW, f"pub static {variants}: [ShcVariant; {len(entry.variants)}] = ["]
        yield from [*indented(f"{self._variant(variant)}," for variant in entry.variants), "];", ""]
        if not entry.switches:
            yield from _block(f"pub fn {function}() -> &'static ShcVariant", [f"&{variants}[0]"], _ALLOW)
            return

        fields = []
        for switch in entry.switches:
            type = "bool" if switch.element == "bool" else self.type_name(switch.element)
            fields += [*_doc(switch.doc), f"pub {self.names[switch]}: {type},"]
        yield from [*_block(f"pub struct {options}", fields, _ALLOW, "#[derive(Clone, Copy, Debug, PartialEq)]"), ""]
        defaults = _block("Self", [f"{self.names[s]}: {self._choice(s, s.default)}," for s in entry.switches])
        yield from [*_block(f"impl Default for {options}", _block("fn default() -> Self", defaults), _ALLOW), ""]

        tests = [
            " && ".join(f"options.{self.names[s]} == {self._choice(s, value)}" for s, value in key.items()) or "true"
            for key in entry.keys
        ]
        body = [*(f"if {test} {{ return Some(&{variants}[{n}]); }}" for n, test in enumerate(tests)), "None"]
        yield "/// `None` if no variant was built with these values."
        yield from _block(f"pub fn {function}(options: {options}) -> Option<&'static ShcVariant>", body, _ALLOW)

    def _variant(self, variant: Variant) -> str:
        files = []
        for output in outputs(variant):
            texts = [f"{key}: {_string(text)}" for key, text in output.texts.items()]
            files.append(f"ShcFile {{ {', '.join(texts)}, code: {self._code(output.file)} }},")
        bindings = [f"ShcBinding {{ name: {_string(n)}, set: {s}, binding: {b} }}," for n, s, b in numbers(variant)]
        tables = self._table("ShcFile", files), self._table("ShcBinding", bindings)
        return f"ShcVariant {{ files: &{tables[0]}, bindings: &{tables[1]} }}"

    def _table(self, type: str, rows: list[str]) -> str:
        def define(name: str) -> None:
            self._statics += [_ALLOW, f"static {name}: [{type}; {len(rows)}] = [", *indented(rows), "];"]

        return self.shared((type, *rows), "TABLE", define)

    def _code(self, file: File) -> str:
        content = file.content
        if content is None:
            return "None"

        def define(name: str) -> None:
            text = re.sub(r'[^ -~]|["\\]', lambda match: f"\\x{ord(match[0]):02x}", content.decode("latin-1"))
            self._statics += [_ALLOW, f'static {name}: ShcAligned<[u8; {len(content)}]> = ShcAligned(*b"{text}");']

        return f"Some(&{self.shared(file, 'CODE', define)}.0)"


def _block(head: str, body: Iterable[str], *attributes: str) -> list[str]:
    return [*attributes, f"{head} {{", *indented(body), "}"]


def _string(text: str) -> str:
    valid = text.encode(errors="surrogateescape").decode(errors="replace")
    return '"' + re.sub(r'[^ -~]|["\\]', lambda match: f"\\u{{{ord(match[0]):x}}}", valid) + '"'


def _doc(text: str) -> list[str]:
    # Without indentation or fences, since `cargo test` would run what they mark.
    lines = [re.sub(r"(?=```|~~~)|(?<=``)(?=`)|(?<=~~)(?=~)", r"\\", line) for line in comment_lines(text)]
    return [" ".join(["///", *line.split()]) for line in lines]
