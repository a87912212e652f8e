"""What a user's script does with the API. It runs in the Python of the build that is measured."""

import statistics
import sys
import time

import shaderlang


def variants(path):
    compiler = shaderlang.Compiler()
    for options in compiler.variants(path):
        compiler.compile_file(path, options=options)


def warm(path):
    """Prints the median seconds of a compile that keeps nothing of the last but the imported modules."""
    seconds = []
    for _ in range(8):
        start = time.process_time()
        shaderlang.compile_file(path)
        seconds.append(time.process_time() - start)
    print(statistics.median(seconds[1:]))


if __name__ == "__main__":
    {"variants": variants, "warm": warm}[sys.argv[1]](sys.argv[2])
