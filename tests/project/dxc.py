"""DXC's command line, as far as a step needs it, over Microsoft's library under Wine."""

import argparse
import sys
from pathlib import Path

from tests.judges.direct3d.server import SERVER

if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    for name in ("-T", "-E", "-Fo", "input"):
        parser.add_argument(name)
    given = parser.parse_args()
    reply = SERVER.ask("dxc", Path(given.input).read_text(), "shader.hlsl", "-E", given.E, "-T", given.T)
    if not reply.is_ok:
        sys.exit(reply.messages)
    Path(given.Fo).write_bytes(reply.output)
