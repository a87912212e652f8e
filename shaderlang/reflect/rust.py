"""A module for Rust 1.63 and later, of any edition, with or without `std`. It also suits `include!`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from shaderlang.reflect import rust_records
from shaderlang.reflect.bindings import Frame, Shader
from shaderlang.reflect.host import records
from shaderlang.reflect.host.definitions import (
    Alias,
    Constant,
    Enum,
    Field,
    Loop,
    SetLayout,
    Step,
    Struct,
    Synonym,
    default_steps,
)
from shaderlang.reflect.host.entries import Entry, Switch
from shaderlang.reflect.host.key_plan import Condition, Term, key_terms
from shaderlang.reflect.host.names import Namer, comment_lines, identifier
from shaderlang.reflect.host.writer import BANNER, Writer, half_bits, indented, joined
from shaderlang.reflect.keys import FLOAT_FORMATS, KEY_MASK
from shaderlang.reflect.rust_records import ALLOW, Tables, block, literal, number, string
from shaderlang.reflect.stage_flags import StagesOf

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

KEYWORDS = frozenset(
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
    r"|shc_runtime"
)
_TAKEN_WITH_A_PACK = re.compile(r"key|pack|Shc(Pack|PackError|List|Record|Row)|shc_(mix|pack_[a-z_]*[a-z])")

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


def frame(name: str, shaders: Sequence[Shader], is_packed: bool) -> Frame:
    return _Module(name, shaders, is_packed).frame()


def tables(name: str, array_name: str, shader: Shader, stages: StagesOf) -> list[Iterable[str]]:
    if not any(variant.files for variant in shader.variants):
        return []
    statics = Tables()
    rows = [f"{statics.variant(records.variant(each, stages, shader.steps))}," for each in shader.variants]
    array = [ALLOW, f"pub static {array_name}: [ShcVariant; {len(rows)}] = [", *indented(rows), "];"]
    return [[*statics, "\n".join(array)]]


class _Module(Writer):
    def __init__(self, name: str, shaders: Sequence[Shader], is_packed: bool) -> None:
        super().__init__(name, shaders, (), is_packed)
        self.name_fields(KEYWORDS.__contains__)

    def is_reserved(self, name: str) -> bool:
        return name in KEYWORDS or bool(
            _TAKEN.fullmatch(name) or (self.is_packed and _TAKEN_WITH_A_PACK.fullmatch(name))
        )

    def scalar_type(self, name: str) -> str:
        return SCALAR_TYPES[name]

    def name_members(self, enum: Enum) -> list[str]:
        wanted = {n: identifier([member.name]) for n, member in enumerate(enum.members)}
        return list(Namer(KEYWORDS.__contains__).take_all(wanted).values())

    def frame(self) -> Frame:
        lookups = [list(self._lookup(entry)) for entry in self.built]
        layouts = list(map(self._set_layout, self.set_layouts))
        types = [rust_records.module(self.is_packed)] if lookups or layouts else []
        start = joined([[f"// {BANNER}"], [_ASSERT_LAYOUT], *self.definitions(), types, *layouts, *self.host_code()])
        return Frame([start, joined(lookups)], [self.names[entry, "variants"] for entry in self.catalogue.entries])

    def _set_layout(self, layout: SetLayout) -> list[str]:
        type = rust_records.path_of("descriptor")
        rows = [f"{literal(type, each._asdict())}," for each in layout.record.descriptors]
        return [ALLOW, f"pub const {self.names[layout]}: &[{type}] = &[", *indented(rows), "];"]

    def print_host_code(self) -> list[list[str]]:
        from shaderlang.reflect.code.rust import RustPrinter

        return RustPrinter(self).paragraphs()

    def enum(self, enum: Enum) -> Iterator[str]:
        # Not an `enum`: a buffer may hold any number, and a stray one would be undefined behaviour.
        name = self.names[enum]
        yield from [
            *doc(enum.doc),
            ALLOW,
            "#[repr(transparent)]",
            "#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]",
        ]
        yield from [f"pub struct {name}(pub u32);", "", ALLOW, f"impl {name} {{"]
        for n, member in enumerate(enum.members):
            yield from indented([*doc(member.doc), f"pub const {self.names[enum, n]}: Self = Self({member.value});"])
        yield "}"

    def struct(self, type: Struct) -> Iterator[str]:
        name = self.names[type]
        yield from [
            *doc(type.doc),
            ALLOW,
            f"#[repr(C, packed({type.alignment}))]" if type.is_packed else "#[repr(C)]",
        ]
        yield from ["#[derive(Clone, Copy, Debug, PartialEq)]", f"pub struct {name} {{"]
        for field in type.fields:
            yield from indented([*doc(field.doc), f"pub {self.names[field]}: {self._type(field)},"])
        yield "}"
        offsets = "".join(f", {self.names[field]}: {field.offset}" for field in type.named_fields)
        yield from [f"shc_assert_layout!({name}, {type.size}{offsets});", ""]

        body = ["let mut value: Self = unsafe { core::mem::zeroed() };", *self._steps(default_steps(type)), "value"]
        yield from block(f"impl Default for {name}", block("fn default() -> Self", body), ALLOW)
        view = "unsafe { core::slice::from_raw_parts(self as *const Self as *const u8, core::mem::size_of::<Self>()) }"
        yield ""
        yield from block(f"impl {name}", block("pub fn as_bytes(&self) -> &[u8]", [view]), ALLOW)

    def alias(self, alias: Alias) -> list[str]:
        return [*doc(alias.doc), ALLOW, f"pub type {self.names[alias]} = {self._type(alias.target)};"]

    def synonym(self, synonym: Synonym) -> list[str]:
        return [f"{ALLOW} pub use self::{self.names[synonym.target]} as {self.names[synonym]};"]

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
                yield from block(f"for {step.counter} in {step.start}..{step.end}", self._steps(step.body))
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
        return number(element, value)

    def _choice(self, switch: Switch, value: int | float) -> str:
        return str(value).lower() if switch.element == "bool" else self._literal(switch.element, value)

    def _condition(self, condition: Condition) -> str:
        tests = [
            f"options.{self.names[switch]} == {self._choice(switch, value)}" for switch, value in condition.items()
        ]
        return " && ".join(tests) or "true"

    def _lookup(self, entry: Entry) -> Iterator[str]:
        """A shader's options, and the function that picks a variant by them."""
        if entry.switches:
            yield from self._options(entry)
        yield from self._packed_lookup(entry) if self.is_packed else self._listed_lookup(entry)

    def _options(self, entry: Entry) -> Iterator[str]:
        options, fields = self.names[entry, "Options"], []
        for switch in entry.switches:
            type = "bool" if switch.element == "bool" else self.type_name(switch.element)
            fields += [*doc(switch.doc), f"pub {self.names[switch]}: {type},"]
        yield from [*block(f"pub struct {options}", fields, ALLOW, "#[derive(Clone, Copy, Debug, PartialEq)]"), ""]
        defaults = block("Self", [f"{self.names[s]}: {self._choice(s, s.default)}," for s in entry.switches])
        yield from [*block(f"impl Default for {options}", block("fn default() -> Self", defaults), ALLOW), ""]

    def _listed_lookup(self, entry: Entry) -> Iterator[str]:
        function, variants = self.names[entry, "variant"], self.names[entry, "variants"]
        if not entry.switches:
            yield from block(f"pub fn {function}() -> &'static ShcVariant", [f"&{variants}[0]"], ALLOW)
            return
        tests = map(self._condition, entry.keys)
        body = [*(f"if {test} {{ return Some(&{variants}[{n}]); }}" for n, test in enumerate(tests)), "None"]
        head = f"pub fn {function}(options: {self.names[entry, 'Options']}) -> Option<&'static ShcVariant>"
        yield from ["/// `None` if no variant was built with these values.", *block(head, body, ALLOW)]

    def _packed_lookup(self, entry: Entry) -> Iterator[str]:
        name, key = self.names[entry, "name"], self.names[entry, "key"]
        options = [f"options: {self.names[entry, 'Options']}"] if entry.switches else []
        yield f"{ALLOW} pub const {name}: &str = {string(entry.name)};"
        yield from [f"{ALLOW} pub const {self.names[entry, 'interface']}: u32 = 0x{entry.interface:08X};", ""]
        constant, *terms = key_terms(entry)
        body = [f"let mut key: u64 = 0x{constant.amount:X};", *map(self._term, terms), f"key & 0x{KEY_MASK:X}"]
        yield from [*block(f"pub fn {key}({''.join(options)}) -> u64", body, ALLOW), ""]
        parameters = ", ".join(["pack: &ShcPack<'a>", *options])
        head = f"pub fn {self.names[entry, 'variant']}<'a>({parameters}) -> Option<ShcVariant<'a>>"
        yield from block(head, [f"shc_pack_find(pack, {name}, {key}({'options' * bool(options)}))"], ALLOW)

    def _term(self, term: Term) -> str:
        amount = f"0x{term.amount:X}"
        if switch := term.switch:
            part = ".0" if isinstance(switch.element, Enum) else ".to_bits()" * (switch.element in FLOAT_FORMATS)
            amount = f"shc_mix({amount}, options.{self.names[switch]}{part} as u64)"
        step = f"key = key.wrapping_add({amount});"
        return f"if {' || '.join(map(self._condition, term.when))} {{ {step} }}" if term.when else step


def doc(text: str) -> list[str]:
    # Without indentation or fences, since `cargo test` would run what they mark.
    lines = [re.sub(r"(?=```|~~~)|(?<=``)(?=`)|(?<=~~)(?=~)", r"\\", line) for line in comment_lines(text)]
    return [" ".join(["///", *line.split()]) for line in lines]
