"""Checks TypeScript with `tsc`, and runs JavaScript in Node.js."""

import functools
import json
import subprocess
from pathlib import Path

from shaderlang.cli import main
from shaderlang.reflect.typescript import runtime
from tests.reflect import hosts
from tests.support import projects

RUNTIME = Path(runtime.__file__).parent
#: `strict`, and the checks beyond it that templates of web projects turn on.
STRICTEST = json.loads((RUNTIME / "tsconfig.json").read_text())["compilerOptions"]


@functools.cache
def node_modules():
    return Path(hosts.run(hosts.ROOT / "scripts/judges/typescript").strip())


def tsc(*arguments):
    """What it objects to."""
    command = [node_modules() / ".bin/tsc", "--pretty", "false", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert bool(done.returncode) == bool(done.stdout), done.stderr
    return done.stdout


def compile_all(folder, files=(), **options):
    """Writes `files`, and turns each `.ts` file of the folder into a `.js` file. Gives what `tsc` objects to."""
    projects.write(folder, {**dict(files), "tsconfig.json": json.dumps({"compilerOptions": STRICTEST | options})})
    return tsc("-p", folder)


def run(folder, script, given=None):
    """The JSON that a module in the folder prints. It has `given`, `print`, `hex` and `thrown`."""
    prelude = """
        import { readFileSync } from "node:fs";
        const given = JSON.parse(readFileSync(0, "utf8"), (_, x) => (x?.bigint ? BigInt(x.bigint) : x));
        const plain = (_, x) => (typeof x === "bigint" ? { bigint: `${x}` } : x);
        const print = (value) => console.log(JSON.stringify(value, plain));
        const hex = (bytes) => Buffer.from(bytes).toString("hex");
        const thrown = (action) => { try { action(); } catch (error) { return String(error); } };
    """
    projects.write(folder, {"package.json": '{"type": "module"}', "script.js": prelude + script})
    return json.loads(hosts.run("node", folder / "script.js", input=json.dumps(given), cwd=folder, timeout=120))


def build(folder, shaders, settings="", tables='variants = "all"', targets=("wgsl", "glsl-es")):
    """Builds `shaders`, which are sources by file name, into `folder`/out. Gives the manifest."""
    head = f'[build]\nout = "out"\ntargets = {json.dumps(targets)}\nbindings = ["typescript"]\n{settings}\n'
    projects.write(folder, {**shaders, "shc.toml": f'{head}[[shader]]\nsource = "*.sl"\n{tables}\n'})
    assert main(["build", str(folder / "shc.toml"), "-j", "1"]) == 0
    return json.loads((folder / "out/manifest.json").read_text())
