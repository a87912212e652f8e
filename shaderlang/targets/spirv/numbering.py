"""Gives a module's instructions their ids: first its declarations, and then the results of each function in turn."""

from __future__ import annotations

from collections.abc import Collection
from itertools import chain, count
from operator import itemgetter

from shaderlang.targets.spirv.instructions import Code, Global, TooLarge, Word, Words, to_bytes
from shaderlang.targets.spirv.spec import MAGIC

_MOST_IDS = 0x3FFFFF
#: Zero stands for a tool that Khronos has given no number, and SPIR-V reserves the schema.
_GENERATOR = _SCHEMA = 0


class Relocatable:
    """The code of a function, ready for any module. Only its distinct words are looked up for each."""

    def __init__(self, code: Code) -> None:
        self.code = code
        distinct = dict.fromkeys(code.words)
        literals = [word for word in distinct if isinstance(word, int)]
        self._literals = [_packed(word) for word in literals]
        self._globals = [word for word in distinct if isinstance(word, Global)]
        places: dict[Word, int] = dict(zip(chain(code.results, literals, self._globals), count()))
        self._spread = itemgetter(*map(places.__getitem__, code.words))

    def placed(self, own_ids: list[bytes], global_ids: dict[Global, bytes]) -> bytes:
        return b"".join(self._spread([*own_ids, *self._literals, *map(global_ids.__getitem__, self._globals)]))


def _packed(word: int) -> bytes:
    return word.to_bytes(4, "little")


class Numberer:
    def __init__(self) -> None:
        #: The bytes of each id so far, which are quicker to join than numbers are to pack.
        self._ids: list[bytes] = []

    def module(
        self, version: int, globals: Collection[Global], preamble: Words, functions: Collection[Relocatable]
    ) -> bytes:
        """`preamble` is all between the header and the first function."""
        first = len(globals) + 1
        bound = first + sum([len(each.code.results) for each in functions])
        if bound > _MOST_IDS:
            raise TooLarge
        self._ids += [_packed(number) for number in range(len(self._ids), bound)]
        global_ids = dict(zip(globals, self._ids[1:first]))
        numbers: dict[Word, Word] = dict(zip(globals, count(1)))
        is_precise = any([each.code.precise for each in functions])  # noqa: C419
        bodies = []
        for function in functions:
            code = function.code
            end = first + len(code.results)
            bodies.append(function.placed(self._ids[first:end], global_ids))
            if code.names or code.annotations or is_precise:  # Only these lead from the preamble into a function.
                numbers.update(zip(code.results, count(first)))
            first = end
        words: Words = [MAGIC, version, _GENERATOR, bound, _SCHEMA, *map(numbers.get, preamble, preamble)]
        return b"".join([to_bytes(words), *bodies])
