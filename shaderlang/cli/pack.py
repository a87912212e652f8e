"""`shc pack`."""

from __future__ import annotations

import json
import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from shaderlang.cli import DONE, UsageError
from shaderlang.cli.named_files import write_outputs
from shaderlang.ir.stages import STAGES
from shaderlang.project.cache import MISSHAPEN
from shaderlang.project.manifest import Json, folder_of
from shaderlang.reflect.host.names import comment_lines
from shaderlang.reflect.pack.reader import ShcPackError, ShcShader, shc_pack_open
from shaderlang.targets import TARGETS

_INDEX = "index.json"


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    listing = actions.add_parser("list", help="show each shader's variants and their code")
    extraction = actions.add_parser("extract", help=f"write each distinct output to a file, and {_INDEX}")
    for each in (listing, extraction):
        each.add_argument("file", metavar="FILE", help="a pack")
    listing.add_argument("--format", choices=["text", "json"], default="text", help="(default: %(default)s)")
    extraction.add_argument("-o", dest="output", required=True, metavar="DIR", help="the folder to write into")


def run(arguments: Namespace) -> int:
    with open(arguments.file, "rb") as stream:
        content = stream.read()
    try:
        index, files = _contents(shc_pack_open(content))
    except ShcPackError as error:
        raise UsageError(f"cannot read `{arguments.file}`: {error}") from None
    if arguments.action == "extract":
        named = {**files, _INDEX: json.dumps(index, indent=1).encode() + b"\n"}
        outputs = {os.path.join(arguments.output, path): bytes(code) for path, code in named.items()}
        if os.path.realpath(arguments.file) in map(os.path.realpath, outputs):
            raise UsageError(f"an output would overwrite `{arguments.file}`")
        if os.path.isfile(path := os.path.join(arguments.output, _INDEX)) and not _is_index(path):
            raise UsageError(f"`{path}` was not written by `shc pack extract`; move it, or choose another folder")
        write_outputs(outputs)
    elif arguments.format == "json":
        print(json.dumps(index, indent=1))
    else:
        print(*_lines(index, files), sep="\n")
    return DONE


def _is_index(path: str) -> bool:
    with suppress(*MISSHAPEN), open(path, "rb") as stream:
        index = json.load(stream)
        return list(index) == ["shaders"] and all(list(each) == ["name", "variants"] for each in index["shaders"])
    return False


def _contents(pack: Mapping[str, ShcShader]) -> tuple[Json, dict[str, memoryview]]:
    """An index in the manifest's words, and the code by the paths in that."""
    paths: dict[str, str] = {}
    files: dict[str, memoryview] = {}

    def path_of(shader: str, file: Any) -> str:
        # Whatever a pack says, each part stays in its folder.
        stage = STAGES[file.stage].extension if file.stage in STAGES else folder_of(file.stage)
        target = TARGETS[file.target].extension if file.target in TARGETS else folder_of(file.target)
        name = f"{file.digest:016x}.{stage}.{target}"
        files[paths.setdefault(name, f"{folder_of(shader)}/{name}")] = file.code
        return paths[name]

    def listed(shader: str, variant: Any) -> Json:
        entry_points: dict[tuple[str, str], Json] = {}
        for file in variant.files:
            entry_points.setdefault((file.entry_point, file.stage), {})[file.target] = path_of(shader, file)
        points = [{"name": name, "stage": stage, "files": own} for (name, stage), own in entry_points.items()]
        return {"options": _options(variant.options), "key": variant.key, "entry_points": points}

    shaders = [
        {"name": name, "variants": [listed(name, v) for v in shader.variants()]} for name, shader in pack.items()
    ]
    return {"shaders": shaders}, files


def _options(text: str) -> Json:
    with suppress(ValueError, RecursionError):
        if isinstance(options := json.loads(text), dict):
            return options
    raise ShcPackError("the pack is damaged")


def _lines(index: Json, files: Mapping[str, memoryview]) -> Iterator[str]:
    def visible(text: str) -> str:
        return " ".join(comment_lines(text))

    for shader in index["shaders"]:
        yield visible(shader["name"])
        for variant in shader["variants"]:
            values = [f"{name}={v if isinstance(v, str) else json.dumps(v)}" for name, v in variant["options"].items()]
            yield visible("  ".join(["", f"key {variant['key']}", *values]))
            for point in variant["entry_points"]:
                for target, path in point["files"].items():
                    yield visible(f"    {point['name']}  {point['stage']}  {target}  {len(files[path])} bytes  {path}")
    counts = {"shaders": len(index["shaders"]), "variants": sum(len(each["variants"]) for each in index["shaders"])}
    counts |= {"distinct outputs": len(files), "bytes of code": sum(map(len, files.values()))}
    yield ", ".join(f"{word}: {count:,}" for word, count in counts.items())
