"""How SL spells what people are used to from GLSL, HLSL and their neighbours."""

import re

from shaderlang.diagnostics import foreign_names as names

_EXTERNAL = "declare it in a block: `external { camera: uniform[Camera], albedo: sampler2D }`"
_OPTION = "declare `option Name: bool = false;`, and use `const if (Name)` or `[cond(Name)]`"
_STAGE_IO = "an entry point takes its inputs as parameters and returns its outputs"
_NO_PREPROCESSOR = "SL has no preprocessor"

#: The message and the help for a mark or words at which the parser stops.
FOREIGN_SYNTAX = {
    "#": (_NO_PREPROCESSOR, "remove this line"),
    "#include": (_NO_PREPROCESSOR, "write `import Lighting.Brdf;` to use `Lighting/Brdf.sl`"),
    "#define": (_NO_PREPROCESSOR, "write `const Name = 1;`, or `option Name: i32 = 1;` to set it with `-D`"),
    **dict.fromkeys(["#if", "#ifdef", "#ifndef", "#else", "#elif", "#endif"], (_NO_PREPROCESSOR, _OPTION)),
    "@": ("attributes stand in square brackets", "write `[entry(vert)]` or `[location(0)]`"),
    "::": ("SL has no `::`", "write `.`"),
    "for (": ("SL has no C-style `for`", "write `for i in 0 -> count { ... }`"),
    "do {": ("SL has no `do` loop", "write `while (true) { ...; if (!condition) break; }`"),
    "loop {": ("SL has no `loop`", "write `while (true) { ... }`"),
    "let mut": ("SL has no `mut`", "every `let` variable can be assigned"),
    "var": ("a variable starts with `let`", "write `let`"),
    "auto": ("a variable starts with `let`", "write `let`"),
    "static": ("SL has no `static`", "write `const` for a constant, or `let` at top level for a variable"),
    "groupshared": ("workgroup memory starts with `shared`", "write `shared tile: array[f32, 64];`"),
    "precision": ("SL has no default precision", "remove this line, and mark what needs less with `[mediump]`"),
    **{
        word: (f"`{word}` is not a qualifier in SL", f"write the attribute `[{attribute}]`")
        for word, attribute in names.QUALIFIERS.items()
    },
    "highp": ("SL has no `highp`", "leave it out: all has full precision unless it is `[mediump]`"),
    "typedef": ("SL has no `typedef`", "write `alias Name = Type;`"),
    **{word: (f"SL has no `{word}` declaration", _EXTERNAL) for word in ("uniform", "cbuffer", "buffer", "layout")},
    **{word: (f"SL has no `{word}` declaration", _STAGE_IO) for word in ("varying", "attribute", "in", "out", "flat")},
    **{
        word: (f"SL has no `{word}` declaration", _EXTERNAL)
        for word in "Texture2D RWTexture2D TextureCube SamplerState StructuredBuffer RWStructuredBuffer".split()
    },
    **dict.fromkeys(["function", "func", "def"], ("a function starts with `fn`", "write `fn`")),
    "pub": ("SL has no `pub`", "write `[export]`"),
    "trait": ("SL has no `trait`", "write `interface`"),
    "class": ("SL has no `class`", "write a `struct`, and its methods in an `impl`"),
}

FOREIGN_OPERATORS = {
    "**": "write `pow(x, y)`",
    "^^": "on `bool`, write `!=`",
    "and": "write `&&`",
    "or": "write `||`",
}
ARROW = ("SL has no `->` for members", "write `.`, which follows a pointer")
ANGLE_BRACKETS = "type arguments stand in square brackets"
RANGE = ("SL has no `..`", "a range is written `0 -> count`")

_SCALARS = {"float": "f32", "double": "f64", "half": "f16", "int": "i32", "uint": "u32", "bool": "bool"}
_PREFIXES = {"f32": "", "i32": "i", "u32": "u", "bool": "b"}

#: Templates whose counterparts take no arguments.
_WITHOUT_ARGUMENTS = {"RayQuery": "ray_query"}
#: How generic arguments start: with a type or a number, where a comparison mostly has a variable.
_TYPE_ARGUMENT = re.compile(
    r" *(?:[A-Z\d]|(?:[fiu]\d\d|[iu]8|bool|u?int|float|half|[iub]?vec\d|mat\d|(?:dyn_)?array|atomic)\w*)"
)


def foreign_type(word: str) -> str | None:
    """The SL type for a word that looks like a type in any shading language."""
    if word == "void" or re.fullmatch(r"[iub]?vec[234]|mat[234](x[234])?|[fiu](8|16|32|64)|sampler[123]D", word):
        return word
    if shaped := re.fullmatch(r"(float|double|half|u?int|bool|(float|u?int)(8|16|32|64)_t)([234])?(?:x([234]))?", word):
        name, kind, bits, size, columns = shaped.groups()
        scalar = f"{kind[0]}{bits}" if bits else _SCALARS[name]
        if size and columns:
            return _with_scalar(f"mat{size}" if size == columns else f"mat{columns}x{size}", scalar)
        return _with_scalar(f"vec{size}", scalar) if size else None if columns or scalar == "f8" else scalar
    if shaped := re.fullmatch(r"([iu]8|[fiu](?:16|32|64))(vec[234]|mat[234](?:x[234])?)", word):
        return _with_scalar(shaped[2], shaped[1])
    if shaped := re.fullmatch(r"d(vec[234]|mat[234])|(vec[234])([fiuh])", word):
        scalar = {"f": "f32", "i": "i32", "u": "u32", "h": "f16", None: "f64"}[shaped[3]]
        return f"{shaped[1] or shaped[2]}[{scalar}]"
    return names.TYPES.get(word)


def _with_scalar(shape: str, scalar: str) -> str | None:
    """The shortest name of a vector or a matrix, if SL has it."""
    if shape.startswith("mat") and not scalar.startswith("f"):
        return None
    return _PREFIXES[scalar] + shape if scalar in _PREFIXES else None if scalar == "f8" else f"{shape}[{scalar}]"


def foreign_name(word: str) -> tuple[str, str | None] | None:
    """Help for a name from another language, and the text to replace it with where that is enough."""
    if word in names.REPHRASED:
        return names.REPHRASED[word], None
    if builtin := _builtin(word):
        return f"give a parameter, result or field of the entry point `[builtin({builtin})]`", None
    replacement = names.RENAMED.get(word) or foreign_type(word)
    return (f"SL spells it `{replacement}`", replacement) if replacement and replacement != word else None


def _builtin(word: str) -> str | None:
    # HLSL's semantics may be written in any case, and some take a number.
    semantic = word.upper().rstrip("0123456789") if word.upper().startswith("SV_") else None
    return next((own for name, own in names.BUILTINS.items() if name == word or name.upper() == semantic), None)


def foreign_word(word: str) -> str | None:
    """SL's word in an attribute for a builtin, a stage or a setting of another language, which may be in quotes."""
    return _builtin(word) or names.ATTRIBUTE_WORDS.get(word.strip('"'))


def foreign_semantic(word: str) -> str | None:
    """Help for what follows the second `:` of a declaration in HLSL."""
    if word.upper().startswith("SV_TARGET"):
        return "leave it out: the fragment entry point returns its colour, or a struct of its colours"
    builtin = _builtin(word)
    return builtin and f"write `[builtin({builtin})]` before the name, or before the result's type"


def foreign_declaration(line: str) -> tuple[re.Match[str], str] | None:
    """The word that tells what a line declares, if the line starts as a declaration of GLSL or HLSL, and help."""
    words = list(re.finditer(r"\w+", line.partition("//")[0]))
    if not words or line[: words[0].start()].strip():
        return None
    # Only these come before such a word. In any other line it may be a name of the shader's own.
    is_qualified = words[0][0] in ("layout", "uniform") and not line[words[0].end() :].lstrip().startswith((":", "="))
    is_type = re.match(r"\s*\w+(\s+\w|<)", line)
    found = {each[0]: each for each in (words if is_qualified else words[:1] if is_type else [])}
    return next(((found[word], help) for word, help in names.DECLARATIONS.items() if word in found), None)


def foreign_method(word: str) -> list[str]:
    """The built-in methods that do what one of another language does. A receiver has at most one of them."""
    return names.METHODS.get(word, "").split()


def angled_arguments(text: str, opener: int) -> tuple[int, int, str] | None:
    """If the `<` at an offset opens generic arguments: where their name starts, where they end, and SL's spelling."""
    name = re.search(r"[A-Za-z_]\w*$", text[max(opener - 100, 0) : opener])
    inside = re.match(r"<[\w .,<>\[\]]*", text[opener : opener + 200])
    if not name or not inside or not _TYPE_ARGUMENT.match(inside[0], 1):
        return None
    depth = 0
    for length, mark in enumerate(inside[0], 1):
        depth += (mark == "<") - (mark == ">")
        if not depth:
            arguments = inside[0][:length].replace("<", "[").replace(">", "]")
            return opener - len(name[0]), opener + length, _WITHOUT_ARGUMENTS.get(name[0], name[0] + arguments)
    return None
