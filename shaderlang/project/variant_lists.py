"""The file of `variants_from`: a JSON list of variants, as a game may record those that it has used."""

from __future__ import annotations

import json
from typing import Any

from shaderlang.project import schema
from shaderlang.project.config import Project, ShaderTable
from shaderlang.project.mistakes import Document, ProjectError
from shaderlang.project.toml_text import pasted_characters, read_text, refuse_stray_bytes

_MOST_BYTES = 32 * 2**20


def read_variants(project: Project, table: ShaderTable, path: str) -> tuple[Document, list[dict[str, Any]]]:
    try:
        document = Document(path, read_text(path, _MOST_BYTES))
    except ProjectError:
        raise
    except OSError as error:
        message = f"cannot read `{project.relative(path)}`: {error.strerror}"
        raise project.document.mistake((*table.key, "variants_from"), message) from None
    refuse_stray_bytes(document)
    variants = _parsed(document)
    if not isinstance(variants, list) or not all(isinstance(each, dict) for each in variants):
        message = 'this must be a list with an object for each variant, such as `[{"Fog": true}]`'
        raise ProjectError(path, document.text, 0, 0, message)
    for variant in variants:
        for name, value in variant.items():
            if not schema.is_option_value(value):
                raise document.at_word(name, f"the value of `{name}` must be {schema.OPTION_VALUE}")
            if name in table.recipe.options:
                raise document.at_word(name, f"`{name}` is in both this file and the `options` of its `[[shader]]`")
    return document, variants


def _parsed(document: Document) -> object:
    path, text = document.path, document.text
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        message = f"this is not valid JSON: {error.msg[:1].lower()}{error.msg[1:]}"
        raise pasted_characters(document) or ProjectError(path, text, error.pos, error.pos, message) from None
    except RecursionError:
        raise ProjectError(path, text, 0, 0, "a value in this file nests too deeply") from None
    except ValueError:
        raise ProjectError(path, text, 0, 0, "a number in this file has too many digits") from None
