"""`shc preview`."""

from __future__ import annotations

import os
import re
import sys
from argparse import ArgumentParser, Namespace

from shaderlang.cli import DONE, UsageError, common, needing_extra
from shaderlang.cli.named_files import write_outputs
from shaderlang.compiler import Driver
from shaderlang.diagnostics import CompileError
from shaderlang.gpu import GpuError

_LONGEST_SIDE = 4096


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a shader; `-` is standard input")
    add("-o", dest="output", metavar="IMAGE.png", help="the image to write, or `-` (default: named after the shader)")
    common.add_option_flags(parser)
    add("--size", default="512x512", metavar="WxH", help="in pixels (default: %(default)s)")
    add("--mesh", metavar="MESH", help="sphere, cube, plane, or a file such as .obj, .glb, .ply or .stl")
    repeated = {"action": "append", "default": []}
    for flag, destination, metavar, help in [
        ("--set", "values", "NAME=VALUE", "set a value in a buffer, such as `material.tint=1,0,0,1`"),
        ("--texture", "textures", "NAME=IMAGE", "fill an image from a file"),
        ("--entry", "entries", "NAME", "draw this pipeline or entry point, where there are several"),
    ]:
        add(flag, dest=destination, metavar=metavar, help=help, **repeated)  # type: ignore[arg-type]


def run(arguments: Namespace) -> int:
    size = _size(arguments.size)
    values = [_pair("--set", each, "VALUE") for each in arguments.values]
    textures = [_pair("--texture", each, "IMAGE") for each in arguments.textures]
    driver = Driver()
    ((unit, options),) = common.load_units(driver, [arguments.file], arguments)
    output = _output(arguments.output, unit.paths[0], [*unit.paths, *(path for _, path in textures)])
    analysis = driver.analyse(unit, options)
    status = common.report(analysis.diagnostics, arguments)
    if not analysis.program:
        return status

    with needing_extra("gpu"):
        from shaderlang.gpu.plan import Request
        from shaderlang.gpu.preview import preview, stages_to_draw

        try:
            entry_points = stages_to_draw(analysis.program, arguments.entries)
            request = Request(size, arguments.mesh, values, textures)
            picture = preview(driver, analysis.program, entry_points, request)
        except CompileError as error:
            return common.report(error.diagnostics, arguments)
        except GpuError as error:
            raise UsageError(str(error)) from None

    if picture.note:
        print(f"shc: note: {picture.note}", file=sys.stderr)
    if output == common.STANDARD_STREAM:
        sys.stdout.buffer.write(picture.png)
        return DONE
    write_outputs({output: picture.png})
    return DONE


def _size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"([0-9]{1,9})[xX]([0-9]{1,9})", text)
    if not found or not all(0 < int(side) <= _LONGEST_SIDE for side in found.groups()):
        raise UsageError(
            f"`--size` takes a width and a height from 1 to {_LONGEST_SIDE}, as in `800x600`, not `{text}`"
        )
    return int(found[1]), int(found[2])


def _pair(flag: str, text: str, what: str) -> tuple[str, str]:
    name, _, value = text.partition("=")
    if not name.strip() or not value:
        raise UsageError(f"`{flag}` takes NAME={what}, not `{text}`")
    return name.strip(), value


def _output(given: str | None, shader: str, inputs: list[str]) -> str:
    path = given or ""
    if not path or path.endswith(("/", os.sep)) or os.path.isdir(path):
        path = os.path.join(path, os.path.splitext(os.path.basename(shader))[0].strip("<>") + ".png")
    if os.path.realpath(path) in map(os.path.realpath, inputs):
        raise UsageError(f"the output `{path}` would overwrite an input; name another with `-o`")
    if os.path.splitext(path)[1].lower() not in (".png", ""):
        raise UsageError(f"a preview is a PNG, so `-o {path}` should end in `.png`")
    return path
