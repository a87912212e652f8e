"""Runs the editors' own engines."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
ENGINES = Path(__file__).with_name("engines")


def output_of(*command, **environment):
    done = subprocess.run(
        list(map(str, command)),
        env=os.environ | environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def neovim(path, script, setup="vim.opt.runtimepath:prepend('/path/to/shaderlang/editors/vim')"):
    """Open a file with `setup` as the whole configuration, and give what a script of `ENGINES` then prints."""
    home = path.parent
    (home / "init.lua").write_text(setup.replace("/path/to/shaderlang", str(ROOT)), encoding="utf-8")
    leave = "io.stderr:write(why or '') vim.cmd(ok and 'quitall!' or 'cquit')"
    run = f"lua local ok, why = pcall(dofile, [[{ENGINES / script}]]) {leave}"
    folders = {f"XDG_{kind}_HOME": str(home) for kind in ("CACHE", "CONFIG", "DATA", "STATE")}
    search = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    return output_of("nvim", "--headless", "-n", "-u", home / "init.lua", path, "-c", run, PATH=search, **folders)
