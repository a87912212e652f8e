"""`shc preview`."""

from __future__ import annotations

import math
import os
import re
import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from typing import TYPE_CHECKING

from shaderlang.cli import DONE, UsageError, common, needing_extra
from shaderlang.cli.named_files import write_outputs
from shaderlang.compiler import Driver
from shaderlang.diagnostics import CompileError
from shaderlang.gpu import GpuError
from shaderlang.gpu.conventions import FARTHEST, LONGEST_SIDE, NEAREST, STEEPEST

if TYPE_CHECKING:
    from shaderlang.gpu.plan import Request

_USUAL_SIZE = "512x512"


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a shader; `-` is standard input")
    add("-o", dest="output", metavar="IMAGE.png", help="the image to write, or `-` (default: named after the shader)")
    common.add_option_flags(parser)
    add("--size", metavar="WxH", help=f"in pixels (default: {_USUAL_SIZE}; with --live, that of the window)")
    add("--camera", metavar="TURN,RISE,DISTANCE", help="two angles in degrees, and how far it is from the origin")
    add("--mesh", metavar="MESH", help="sphere, cube, plane, or a file such as .obj, .glb, .ply or .stl")
    repeated = {"action": "append", "default": []}
    for flag, destination, metavar, help in [
        ("--set", "values", "NAME=VALUE", "set a value in a buffer, such as `material.tint=1,0,0,1`"),
        ("--texture", "textures", "NAME=IMAGE", "fill an image from a file"),
        ("--entry", "entries", "NAME", "draw this pipeline or entry point, where there are several"),
    ]:
        add(flag, dest=destination, metavar=metavar, help=help, **repeated)  # type: ignore[arg-type]
    add("--live", action="store_true", help="show it in a browser, and again at each save")
    add("--port", type=int, metavar="N", help="with --live: the port on 127.0.0.1 (default: a free one)")
    add("--no-open", action="store_true", help="with --live: only print the address")


def run(arguments: Namespace) -> int:
    try:
        return _live(arguments) if arguments.live else _still(arguments)
    except GpuError as error:
        raise UsageError(str(error)) from None


def _still(arguments: Namespace) -> int:
    if arguments.port is not None or arguments.no_open:
        raise UsageError(f"`{'--no-open' if arguments.no_open else '--port'}` goes with `--live`")
    with needing_extra("gpu"):
        request = _request(arguments)
    driver = Driver()
    ((unit, options),) = common.load_units(driver, [arguments.file], arguments)
    output = _output(arguments.output, unit.paths[0], [*unit.paths, *(path for _, path in request.textures)])
    analysis = driver.analyse(unit, options)
    status = common.report(analysis.diagnostics, arguments)
    if not analysis.program:
        return status

    with needing_extra("gpu"):
        from shaderlang.gpu.preview import preview
        from shaderlang.gpu.stages import stages_to_draw

        try:
            entry_points = stages_to_draw(analysis.program, arguments.entries)
            picture = preview(driver, analysis.program, entry_points, request)
        except CompileError as error:
            return common.report(error.diagnostics, arguments)

    for warning in picture.warnings:
        print(f"shc: warning: {warning}", file=sys.stderr)
    if picture.note:
        print(f"shc: note: {picture.note}", file=sys.stderr)
    if output == common.STANDARD_STREAM:
        sys.stdout.buffer.write(picture.png)
        return DONE
    write_outputs({output: picture.png})
    return DONE


def _live(arguments: Namespace) -> int:
    if arguments.output is not None:
        raise UsageError("`--live` writes no image, so it takes no `-o`")
    if arguments.file == common.STANDARD_STREAM:
        raise UsageError("`--live` follows a file, so it cannot read standard input")
    if not 0 <= (port := arguments.port or 0) < 2**16:
        raise UsageError(f"`--port` takes a number from 0 to 65535, not `{port}`")
    import signal
    import tempfile
    import threading
    import webbrowser
    from pathlib import Path

    with needing_extra("live"), tempfile.TemporaryDirectory(prefix="shc-preview-") as folder:
        from shaderlang.live.server import Server
        from shaderlang.live.session import Session, Start

        options, request = common.given_options(arguments), _request(arguments)
        start = Start(arguments.file, arguments.include, options, arguments.entries, request, bool(arguments.size))
        session = Session(start, Path(folder))
        common.report(session.check(), arguments)
        try:
            server = Server(session, port)
        except OSError as error:
            raise UsageError(f"cannot listen on port {port}: {error.strerror}; name another with `--port`") from None
        with server, suppress(KeyboardInterrupt):
            # An editor stops it so, and the dropped files must still go.
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            print(server.address, flush=True)
            print("shc: note: the preview is at this address until you press Ctrl+C", file=sys.stderr)
            if not arguments.no_open:
                # Some browsers return only when they are closed.
                threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
            server.run()
    return DONE


def _request(arguments: Namespace) -> Request:
    size = _size(_USUAL_SIZE if arguments.size is None else arguments.size)
    values = [_pair("--set", each, "VALUE") for each in arguments.values]
    textures = [_pair("--texture", each, "IMAGE") for each in arguments.textures]
    camera = () if arguments.camera is None else _camera(arguments.camera)
    from shaderlang.gpu.plan import Request
    from shaderlang.gpu.scene import Camera

    return Request(size, arguments.mesh, values, textures, Camera(*camera))


def _camera(text: str) -> tuple[float, ...]:
    with suppress(ValueError):
        turn, rise, distance = map(float, text.split(","))
        if math.isfinite(turn) and abs(rise) <= STEEPEST and NEAREST <= distance <= FARTHEST:
            return turn, rise, distance
    ranges = f"a rise from -{STEEPEST} to {STEEPEST} and a distance from {NEAREST} to {FARTHEST}"
    raise UsageError(f"`--camera` takes a turn, {ranges}, as in `30,20,4.2`, not `{text}`")


def _size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"([0-9]{1,9})[xX]([0-9]{1,9})", text)
    if not found or not all(0 < int(side) <= LONGEST_SIDE for side in found.groups()):
        raise UsageError(f"`--size` takes a width and a height from 1 to {LONGEST_SIDE}, as in `800x600`, not `{text}`")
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
