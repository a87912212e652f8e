"""Cuts a failing shader down for as long as it fails in the same way."""

from .fragments import Type, simplest


def _replacements(fragment):
    """Smaller things to put in its place, the smallest first."""
    if fragment.role == "hint":
        return [[]]
    inner = sorted((each for each in fragment.descendants() if each.role == fragment.role), key=_length)
    if fragment.role == "statement":
        # The body of a branch or a loop, without its head, and then the largest statements in it.
        blocks = [each for each in fragment.descendants() if each.pieces[:1] == ["{\n"]]
        return [[], *[[each] for each in blocks[:3] + inner[-2:]]]
    return [[simplest(fragment.role)], *[each.pieces for each in inner[:4]]]


def _length(fragment):
    return len(str(fragment))


def shrink(root, still_fails):
    """Changes the fragments under `root` in place. `still_fails` judges them as they are."""

    def visit(fragment, changes_values):
        if fragment.role in ("statement", "hint") or (changes_values and isinstance(fragment.role, Type)):
            pieces, length = fragment.pieces, _length(fragment)
            for replacement in _replacements(fragment):
                fragment.pieces = replacement
                if _length(fragment) < length and still_fails():
                    break
            else:
                fragment.pieces = pieces
        # Backwards, since what comes later uses what comes earlier.
        for child in reversed(fragment.children()):
            visit(child, changes_values)

    for changes_values in (False, True):
        before = None
        while before != (before := _length(root)):
            visit(root, changes_values)
