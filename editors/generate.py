"""Writes each highlighter's files from the compiler's word lists: `python editors/generate.py`."""

import json
import runpy
import textwrap
from pathlib import Path

from shaderlang.editor import vocabulary as words
from shaderlang.editor.vocabulary import CALLED, NAME, any_of

ROOT = Path(__file__).resolve().parent.parent
NOTICE = "Made by editors/generate.py; change that instead."


def _match(pattern, scope):
    return {"match": pattern, "name": f"{scope}.sl"}


def _captures(pattern, *scopes):
    return {"match": pattern, "captures": {str(group): {"name": f"{each}.sl"} for group, each in enumerate(scopes, 1)}}


def _region(begin, end, scope, *patterns):
    return {"begin": begin, "end": end, "name": f"{scope}.sl", "patterns": list(patterns)}


def _include(name):
    return {"include": f"#{name}"}


def textmate():
    # Of the patterns that match at one place, the first wins.
    code = [
        _match(words.STAGE_WORD, "keyword.other.stage"),
        _include("comments"),
        _include("attributes"),
        _region('"', '"|$', "string.quoted.double", _match(words.ESCAPE, "constant.character.escape")),
        _match(words.NUMBER, "constant.numeric"),
        _captures(rf"(\.)({NAME}){CALLED}", "punctuation.accessor", "entity.name.function.member"),
        _captures(rf"(\.)({NAME})", "punctuation.accessor", "variable.other.member"),
        _captures(rf"\b(fn)[ \t]+({NAME})", "keyword.other", "entity.name.function"),
        _captures(
            rf"({any_of(words.TYPE_DECLARERS)})[ \t]+(?!(?:as|from|in)\b)({NAME})", "keyword.other", "entity.name.type"
        ),
        _match(f"{any_of(words.CONTROL_KEYWORDS)}|{words.CASE_WORD}", "keyword.control"),
        _match(f"{any_of(words.OTHER_KEYWORDS)}|{words.DECLARING_WORD}", "keyword.other"),
        _match(any_of(words.BOOLEANS), "constant.language"),
        _match(any_of(words.SELVES), "variable.language"),
        _match(words.TYPE_WORD, "support.type"),
        _match(any_of(words.CONSTANTS), "support.constant"),
        _match(rf"{any_of(words.FUNCTIONS)}{CALLED}|\bbitcast\b", "support.function"),
        _match(NAME + CALLED, "entity.name.function"),
        _match(NAME, "variable.other"),
        _match(words.OPERATOR, "keyword.operator"),
        _match("[,:]", "punctuation.separator"),
        _match(";", "punctuation.terminator"),
    ]
    comments = [
        _match("///.*", "comment.line.documentation"),
        _match("//.*", "comment.line.double-slash"),
        _include("block-comment"),
    ]
    # A `;` or a brace ends attributes that are still being typed.
    attributes = _region(
        words.ATTRIBUTES_START,
        r"\](?!\[)|(?=[;{}])",
        "meta.attribute",
        _include("comments"),
        _include("arguments"),
        _match(NAME, "entity.other.attribute-name"),
    )
    grammar = {
        "comment": NOTICE,
        "name": "SL",
        "scopeName": "source.sl",
        "fileTypes": ["sl", "nzsl"],
        "patterns": [_include("code")],
        "repository": {
            "code": {"patterns": code},
            "comments": {"patterns": comments},
            "block-comment": _region(r"/\*", r"\*/", "comment.block", _include("block-comment")),
            "attributes": attributes,
            "arguments": _region(r"\(", r"\)|(?=[;{}])", "meta.arguments", _include("arguments"), _include("code")),
        },
    }
    return json.dumps(grammar, indent=2) + "\n"


def _keywords(group, names):
    return "\n".join(f"syntax keyword {group} {line}" for line in textwrap.wrap(" ".join(names), 90))


def _vim_any(names):
    return f"<%({'|'.join(names)})>"


def vim():
    name_follows = r"\s+%(%(as|from|in)>)@!\h"
    operand_follows = r"\s+%(%(as|from|in)>)@![-~]?[0-9A-Za-z_(]"
    operator = r"\|".join(words.OPERATORS).replace("/", r"\/")
    groups = {
        "Control": "Statement",
        "Keyword": "Keyword",
        "Boolean": "Boolean",
        "Self": "Special",
        "Type": "Type",
        "TypeName": "Type",
        "Constant": "Constant",
        "Intrinsic": "Special",
        "Function": "Function",
        "Attribute": "PreProc",
        "Number": "Number",
        "String": "String",
        "Escape": "SpecialChar",
        "Operator": "Operator",
        "Comment": "Comment",
        "BlockComment": "Comment",
        "Documentation": "SpecialComment",
    }
    links = "\n".join(f"highlight default link sl{own} {standard}" for own, standard in groups.items())
    return rf"""" Vim syntax for SL. {NOTICE}

if exists("b:current_syntax")
  finish
endif

{_keywords("slControl", words.CONTROL_KEYWORDS)}
{_keywords("slKeyword", words.OTHER_KEYWORDS)}
{_keywords("slBoolean", words.BOOLEANS)}
{_keywords("slSelf", words.SELVES)}
{_keywords("slType", words.TYPES)}
{_keywords("slConstant", words.CONSTANTS)}

" Of the patterns that match at one place, the last wins.
syntax match slOperator /\V{operator}/
syntax match slFunction /\v<\h\w*\ze\s*\(/
syntax match slIntrinsic /\v{_vim_any(words.FUNCTIONS)}\ze\s*\(|<bitcast>/
syntax match slFunction /\v%(<fn\s+)@20<=\h\w*/
syntax match slTypeName /\v%({_vim_any(words.TYPE_DECLARERS)}\s+)@20<=\h\w*/
syntax match slType /\v{_vim_any(words.KEYWORD_TYPES)}\ze\[/
syntax match slKeyword /\v{_vim_any(words.DECLARING_WORDS)}\ze{name_follows}/
syntax match slKeyword /\v^\s*\zs{_vim_any(words.PIPELINE_STAGES)}\ze\s*%(\{{|-\>|\(\s*\[|\/\/|$)/
syntax match slControl /\v<case\ze{operand_follows}|<default\ze\s*:\s*%(\{{|\/\/|$)/
syntax match slMember /\v\.\h\w*/ contains=slMethod
syntax match slMethod /\v\h\w*\ze\s*\(/ contained
syntax match slNumber /\v\w@1<!%({words.NUMBER.replace("(?:", "%(")})/
syntax region slString start=/"/ end=/"\|$/ contains=slEscape,@Spell
syntax match slEscape /\\[nrt"\\]/ contained

" A `;` or a brace ends attributes that are still being typed.
syntax region slAttributes start=/\v[0-9A-Za-z_)\]]@1<!\[\ze\s*%({_vim_any(words.ATTRIBUTE_NAMES)}|$)/
      \ end=/\v\]\[@!|\ze[;{{}}]/ contains=slAttribute,slArguments,slComment,slBlockComment
syntax match slAttribute /\h\w*/ contained
syntax region slArguments matchgroup=slParenthesis start=/(/ end=/)\|\ze[;{{}}]/ contained
      \ contains=ALLBUT,slAttribute,slMethod,slEscape

syntax match slComment "//.*" contains=@Spell
syntax match slDocumentation "///.*" contains=@Spell
syntax region slBlockComment matchgroup=slBlockComment start="/\*" end="\*/" contains=slBlockComment,@Spell
" Comments nest, so no later line tells how deep it is.
syntax sync fromstart

{links}
highlight default link slMethod Function

let b:current_syntax = "sl"
"""


FILES = {"grammar/sl.tmLanguage.json": textmate, "editors/vim/syntax/sl.vim": vim}
FILES |= runpy.run_path(str(ROOT / "editors" / "tree-sitter" / "queries.py"))["FILES"]

if __name__ == "__main__":
    for name, make in FILES.items():
        (ROOT / name).write_text(make(), encoding="utf-8", newline="\n")
