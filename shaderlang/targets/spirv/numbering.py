"""Gives a module's instructions their ids: first its declarations, and then the results of each function in turn."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from itertools import chain, count
from operator import itemgetter
from struct import pack

from shaderlang.targets.spirv.instructions import Code, Global, TooLarge, Word, Words
from shaderlang.targets.spirv.spec import MAGIC

_MOST_IDS = 0x3FFFFF
#: Zero stands for a tool that Khronos has given no number, and SPIR-V reserves the schema.
_GENERATOR = _SCHEMA = 0


class Relocatable:
    """The code of a function, ready for any module. Only its few distinct words are looked up for each."""

    def __init__(self, code: Code) -> None:
        self.code = code
        places: dict[Word, int] = dict(zip(dict.fromkeys(chain(code.results, code.words)), count()))
        #: Its literals, and the declarations that it names.
        self._shared = list(places)[len(code.results) :]
        self._spread = itemgetter(*map(places.__getitem__, code.words))

    def placed(self, ids: dict[Word, Word], first_id: int) -> bytes:
        own = range(first_id, first_id + len(self.code.results))
        words = self._spread([*own, *map(ids.get, self._shared, self._shared)])
        return pack(f"<{len(words)}I", *words)


def numbered(version: int, globals: Iterable[Global], preamble: Words, functions: Collection[Relocatable]) -> bytes:
    """A whole module. `preamble` is all between its header and its first function."""
    ids: dict[Word, Word] = dict(zip(globals, count(1)))
    bound = len(ids) + 1
    bodies = []
    is_precise = any([each.code.precise for each in functions])  # noqa: C419
    for function in functions:
        code = function.code
        bodies.append(function.placed(ids, bound))
        if code.names or code.annotations or is_precise:  # Only these lead from the preamble into a function.
            ids.update(zip(code.results, count(bound)))
        bound += len(code.results)
    if bound > _MOST_IDS:
        raise TooLarge
    header = (MAGIC, version, _GENERATOR, bound, _SCHEMA)
    return b"".join([pack(f"<{len(header) + len(preamble)}I", *header, *map(ids.get, preamble, preamble)), *bodies])
