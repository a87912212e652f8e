"""Bytes that the page fetches by the digest of their content, and so never fetches twice."""

from __future__ import annotations

import hashlib

import attrs

FOLDER = "blobs/"
BYTES, JSON, SCRIPT = "application/octet-stream", "application/json", "text/javascript; charset=utf-8"


@attrs.frozen
class Blob:
    content: bytes
    type: str


class Blobs(dict[str, Blob]):
    """By their addresses, which are relative to the page."""

    def add(self, content: bytes, type: str = BYTES) -> str:
        address = FOLDER + hashlib.sha256(content).hexdigest()[:32]
        self[address] = Blob(content, type)
        return address
