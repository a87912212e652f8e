"""The typed tree of a source."""

from shaderlang.compiler import Driver
from shaderlang.diagnostics import CompileError


def program_of(source, options=None, name="shader.sl"):
    """The linked program of a source without errors."""
    driver = Driver()
    analysis = driver.analyse(driver.load(str(name), content=source), options or {})
    if analysis.program is None:
        raise CompileError(analysis.diagnostics)
    return analysis.program
