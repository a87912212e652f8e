import gc
import os

from shaderlang.compiler import VALIDATE_VARIABLE
from tests.judges.installation import FRUGAL

pytest_plugins = ["tests.support.long", "tests.support.quick"]

# Through the environment, so that it holds for every `shc` that a test starts too.
os.environ[VALIDATE_VARIABLE] = "1"
os.environ |= FRUGAL
gc.set_threshold(50_000, 20, 100)


def pytest_collection_finish():
    # Thousands of tests and their libraries live to the end, and every full collection would walk them again.
    gc.collect()
    gc.freeze()
