"""Finds, by reading the source, which functions of the compiler report diagnostics and what leads to them."""

import ast
import inspect
import textwrap

_CODED = ("error", "warning")


def unwrapped(function):
    return inspect.unwrap(function)


def _tree(function):
    return ast.parse(textwrap.dedent(inspect.getsource(function)))


def named_by(function):
    """The compiler's functions that a function names. To name a class is to name all its methods."""
    tree, scope = _tree(function), dict(function.__globals__)
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            module = __import__(node.module, fromlist=[each.name for each in node.names])
            scope |= {each.asname or each.name: getattr(module, each.name) for each in node.names}
    annotations = [getattr(node, "annotation", None) or getattr(node, "returns", None) for node in ast.walk(tree)]
    in_annotations = {inner for each in annotations if each for inner in ast.walk(each)}
    stored = [node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
    scope |= dict.fromkeys([*stored, *inspect.signature(function).parameters])
    found = []
    for node in [node for node in ast.walk(tree) if node not in in_annotations]:
        if isinstance(node, ast.Name):
            found.append(scope.get(node.id))
        elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            owner = scope.get(node.value.id)
            found.append(getattr(owner, node.attr, None) if inspect.ismodule(owner) else None)
    methods = [method for each in found if inspect.isclass(each) for method in vars(each).values()]
    functions = [unwrapped(each) for each in found + methods if inspect.isfunction(each)]
    return [each for each in functions if each.__module__.startswith(("shaderlang.check", "shaderlang.link"))]


def reached_from(starts, stops):
    """The functions that these lead to, without going into any of `stops`."""
    found = [unwrapped(each) for each in starts]
    for function in found:
        found += [each for each in dict.fromkeys(named_by(function)) if each not in found and each not in stops]
    return found


def codes_reported_by(function):
    """`?` stands for a diagnostic whose code the source does not show."""
    codes = set()
    nodes = list(ast.walk(_tree(function)))
    calls = {node.func: node for node in nodes if isinstance(node, ast.Call)}
    calls |= {arm: calls[node] for node in calls if isinstance(node, ast.IfExp) for arm in (node.body, node.orelse)}
    for node in nodes:
        if isinstance(node, ast.Attribute) and node.attr in _CODED:
            first = calls[node].args[0] if node in calls else None
            named = function.__globals__.get(first.id, "?") if isinstance(first, ast.Name) else "?"
            codes.add(first.value if isinstance(first, ast.Constant) else named)
        elif isinstance(node, ast.Attribute) and node.attr in ("over_limit", "diagnostics"):
            codes.add("limit-exceeded" if node.attr == "over_limit" else "?")
    return codes
