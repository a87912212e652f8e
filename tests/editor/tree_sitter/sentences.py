"""Texts derived from the rules of sl.lark, so that a new rule is tried with no change here. A sentence is a list of
tokens."""

from collections import defaultdict

from shaderlang.syntax.lexer import TABLES
from shaderlang.syntax.tables import lark_parser

_LARK = lark_parser(TABLES.grammar)
#: Only the compiler's recovery from an error makes a `BROKEN`.
RULES = [rule for rule in _LARK.rules if all(symbol.name != "BROKEN" for symbol in rule.expansion)]
SPELLINGS = {each.name: each.pattern.value for each in _LARK.terminals if each.pattern.type == "str"}
SPELLINGS |= {"NAME": "a", "NUMBER": "1", "STRING": '"s"'}

_ALTERNATIVES = defaultdict(list)
for _rule in RULES:
    _ALTERNATIVES[_rule.origin.name].append(_rule)


def _shortest_sentences():
    found = {name: [text] for name, text in SPELLINGS.items()}
    for _ in _ALTERNATIVES:
        for rule in RULES:
            if all(symbol.name in found for symbol in rule.expansion):
                sentence = [token for symbol in rule.expansion for token in found[symbol.name]]
                found[rule.origin.name] = min(found.get(rule.origin.name, sentence), sentence, key=len)
    return found


_SHORTEST = _shortest_sentences()


def _shortest(symbols):
    return [token for symbol in symbols for token in _SHORTEST[symbol.name]]


def _surroundings():
    """By a rule's name, the tokens before and after it in some whole file."""
    found = {"start": ([], [])}
    waiting = ["start"]
    for name in waiting:
        before, after = found[name]
        for symbols in (rule.expansion for rule in _ALTERNATIVES[name]):
            for place, symbol in enumerate(symbols):
                if not symbol.is_term and symbol.name not in found:
                    found[symbol.name] = before + _shortest(symbols[:place]), _shortest(symbols[place + 1 :]) + after
                    waiting.append(symbol.name)
    return found


_SURROUNDINGS = _surroundings()


def derived(rule, random=None, depth=0):
    """A file that uses a rule. Its parts are random to this depth, and below that as short as can be."""

    def expanded(symbols, depth):
        for symbol in symbols:
            if symbol.is_term or depth == 0:
                yield from _SHORTEST[symbol.name]
            else:
                yield from expanded(random.choice(_ALTERNATIVES[symbol.name]).expansion, depth - 1)

    before, after = _SURROUNDINGS[rule.origin.name]
    return [*before, *expanded(rule.expansion, depth), *after]


def mutant(sentence, random):
    """A sentence with one token dropped, added or replaced."""
    place = random.randrange(len(sentence) + 1)
    dropped, added = random.choice([(1, 0), (0, 1), (1, 1)])
    return [*sentence[:place], *random.choices(list(SPELLINGS.values()), k=added), *sentence[place + dropped :]]
