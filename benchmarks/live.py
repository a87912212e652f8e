"""The time from a save of samples/material.sl until the live preview's page has its code, beside a cold compile.

Both go by the clock, and take turns. Each edit gives a text that the server has not seen, and must reach the picture.
"""

import random
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks.processes import SHC
from tests.support.live import eventually, serving

SHADER = Path(__file__).resolve().parents[1] / "samples" / "material.sl"
EDITED = "let blur = 0.02 +"
EDITS = 15
#: The page sets this mark just before it hands the code to the browser.
_ARRIVALS = "() => performance.getEntriesByName('arrived').map((each) => performance.timeOrigin + each.startTime)"


def measure(folder):
    """The two medians, in seconds."""
    path, text = shutil.copy(SHADER, folder / "shader.sl"), SHADER.read_text(encoding="utf-8")
    edits, compiles = [], []
    with serving(folder, "--size", "32x32") as server, server.page("webgpu") as page:
        for number in range(1, EDITS + 1):
            before, picture = len(page.evaluate(_ARRIVALS)), page.picture()
            (folder / "new").write_text(text.replace(EDITED, f"let blur = 0.{number % 2 * 5}{number} +"))
            # A save comes at any moment between two of the server's looks.
            time.sleep(random.uniform(0.05, 0.06))
            start = time.time()
            (folder / "new").replace(path)
            time.sleep(0.3)

            def has_changed(picture=picture):
                assert (page.picture() != picture).any()

            eventually(has_changed)
            edits.append(page.evaluate(_ARRIVALS)[before] / 1000 - start)
            page.settle()
            start = time.perf_counter()
            subprocess.run([SHC, "compile", path], cwd=folder, check=True)
            compiles.append(time.perf_counter() - start)
    return statistics.median(edits), statistics.median(compiles)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        print("{:.1f} ms, beside {:.1f} ms".format(*(1000 * each for each in measure(Path(name)))))
