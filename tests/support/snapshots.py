"""Compares text with a committed file, or with `UPDATE_SNAPSHOTS=1` rewrites the file."""

import os


def expect_snapshot(path, text):
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")
    assert path.exists(), f"no {path.name}: run this test with UPDATE_SNAPSHOTS=1"
    assert path.read_text(encoding="utf-8") == text, f"{path.name} differs; if that is meant, set UPDATE_SNAPSHOTS=1"
