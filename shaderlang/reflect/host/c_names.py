"""The names that a header cannot use: the keywords of C and C++, and the macros that programs commonly have."""

import re

_KEYWORDS = """
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class
    co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype default
    delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline int long
    mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register
    reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast struct switch
    template this thread_local throw true try typedef typeid typename typeof typeof_unqual union unsigned using virtual
    void volatile wchar_t while xor xor_eq
"""
_STANDARD = """
    BUFSIZ CLOCKS_PER_SEC EDOM EILSEQ EOF ERANGE HUGE HUGE_VAL I INFINITY L_tmpnam MAXFLOAT NAN NDEBUG NULL P_tmpdir
    assert complex errno imaginary math_errhandling max_align_t noreturn offsetof ptrdiff_t size_t stderr stdin stdout
"""
#: From compilers, windows.h, Xlib.h and Qt.
_PLATFORMS = """
    i386 linux mips sparc sun unix
    ABSOLUTE CALLBACK CONST DELETE DIFFERENCE DOMAIN ERROR FALSE FAR IGNORE IN INFINITE NEAR OPAQUE OPTIONAL OUT
    OVERFLOW PASCAL RELATIVE TRANSPARENT TRUE UNDERFLOW VOID WIN32 WINAPI cdecl far interface near pascal small
    Always Bool False None Status Success True
    emit foreach forever signals slots
"""
_WORDS = frozenset(f"{_KEYWORDS} {_STANDARD} {_PLATFORMS}".split())
_FAMILIES = re.compile(
    r"u?int(_least|_fast)?(\d+|max|ptr)_t|(U?INT(_LEAST|_FAST)?(\d*|MAX|PTR)|SIZE|PTRDIFF|WCHAR|WINT|SIG_ATOMIC)_(MAX|MIN|WIDTH|C)"
    r"|(VK|SHC)_\w*[^_]|(Shc|Vk)[A-Z]\w*[^_]"
    r"|shc_(file|binding|entry_point|slot|vulkan_entry_point)"
)
_LIKE_A_MACRO = re.compile(r"[A-Z0-9]+(_[A-Z0-9]+)+")


def is_reserved(name: str) -> bool:
    return name in _WORDS or bool(_FAMILIES.fullmatch(name))


def is_reserved_field(name: str) -> bool:
    """A field has no prefix to keep it from the macros of other headers."""
    return is_reserved(name) or bool(_LIKE_A_MACRO.fullmatch(name))
