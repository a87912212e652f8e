import gc


def pytest_collection_finish():
    # Thousands of tests and their libraries live to the end, and every full collection would walk them again.
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000)
