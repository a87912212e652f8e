"""`python -m shaderlang` is `shc`."""

from shaderlang.cli import run

run()
