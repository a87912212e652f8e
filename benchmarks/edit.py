"""The time from a one-line edit of the uber shader to its diagnostics, through a running `shc lsp`.

Each edit gives a text that the server has not seen. Every other one makes an error, and the answer must show it.
"""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

SHADER = Path(__file__).resolve().parent / "uber" / "sl" / "uber.sl"
EDITED_LINE = "    let dielectric = 0.16 * material.reflectance * material.reflectance;"
EDITS = 60


class Server:
    """The bare protocol, so that no client library's time is counted."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdin and process.stdout
        self.input, self.output = process.stdin, process.stdout

    def send(self, method: str, params: object = None, **more: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.input.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.input.flush()

    def receive(self) -> dict:
        headers = dict(line.split(b": ") for line in iter(lambda: self.output.readline().strip(), b""))
        if not headers:
            raise RuntimeError("the language server has stopped")
        return json.loads(self.output.read(int(headers[b"Content-Length"])))

    def diagnostics(self, version: int) -> list[dict]:
        while (params := self.receive().get("params", {})).get("version") != version:
            pass
        return params["diagnostics"]


def measure() -> float:
    """The median, in seconds."""
    text, uri = SHADER.read_text(encoding="utf-8"), SHADER.as_uri()
    line = text.split("\n").index(EDITED_LINE)
    whole_line = {"start": {"line": line, "character": 0}, "end": {"line": line + 1, "character": 0}}
    seconds = []
    command = [sys.executable, "-m", "shaderlang", "lsp"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        server = Server(process)
        server.send("initialize", {"processId": None, "rootUri": SHADER.parent.as_uri(), "capabilities": {}}, id=0)
        server.receive()
        server.send("initialized", {})
        server.send(
            "textDocument/didOpen", {"textDocument": {"uri": uri, "languageId": "sl", "version": 0, "text": text}}
        )
        server.diagnostics(0)
        for version in range(1, EDITS + 1):
            is_wrong = version % 2
            new = EDITED_LINE.replace("0.16", f"0.16{version}").replace(
                "reflectance;", "reflect;" if is_wrong else "reflectance;"
            )
            change = {"range": whole_line, "text": f"{new}\n"}
            start = time.perf_counter()
            server.send(
                "textDocument/didChange", {"textDocument": {"uri": uri, "version": version}, "contentChanges": [change]}
            )
            found = server.diagnostics(version)
            seconds.append(time.perf_counter() - start)
            if [each["range"]["start"]["line"] for each in found if each["severity"] == 1] != [line] * is_wrong:
                raise RuntimeError(f"edit {version} got the wrong diagnostics: {found}")
        server.send("shutdown", id=1)
        server.receive()
        server.send("exit")
    return statistics.median(seconds)


if __name__ == "__main__":
    print(f"{measure() * 1000:.1f} ms")
