"""Checks each declaration and body under every combination of the options that it reads, and of no others.

What comes out is all that *may* happen in some variant: errors, calls, and uses of resources. Whether some
permitted variant brings it about is for `variants.proof` to find out.
"""

from __future__ import annotations

from collections import ChainMap, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from shaderlang import limits
from shaderlang.check import names, program
from shaderlang.check.declarations import functions, host, options, top_level
from shaderlang.check.declarations.externals import block_of, numbered_external
from shaderlang.check.declarations.pipelines import Use, entry_points_of, promise_of, use_of
from shaderlang.check.expressions import pointers
from shaderlang.check.origins import DeclaredPointer
from shaderlang.check.roots import Roots, item_roots, starting_items
from shaderlang.ir import tree
from shaderlang.ir.attributes import PIPELINE
from shaderlang.ir.layout import Layout
from shaderlang.ir.program import ExternalBlock
from shaderlang.ir.tree import Signature
from shaderlang.ir.types import Struct, Type, innermost
from shaderlang.link.interface import io_of
from shaderlang.modules.index import Item, SourceModule, declared_namespaces
from shaderlang.query import SKIPPED, Failed, Key, Session, key_of, query
from shaderlang.source import Span
from shaderlang.syntax import ast
from shaderlang.variants.fields import SHAPE
from shaderlang.variants.space import Cube, Model
from shaderlang.variants.tasks import Agenda, Run, Site, Task
from shaderlang.variants.units import Unit, Units

_CHEAP_RUNS = 4
_CHEAP_RUN_COST = 0.1

#: The options whose values are all on the agenda, and for each value those that are so in turn.
_Branchings = dict[str, dict[str, "_Branchings"]]


@query
def _exists(session: Session, item: Item) -> bool:
    return names.exists(session, item)


@query
def _declare_member(session: Session, member: Item) -> None:
    """What `item_roots` does for all members of a block at once."""
    assert member.owner
    if names.exists(session, member.owner):
        names.declared(session, member.namespace, member.name.text)
    else:
        session.observe(member.owner.node, SKIPPED)


@query
def _block_attributes(session: Session, block: Item) -> None:
    if names.exists(session, block):
        top_level.attributes_of(session, block)


@query
def _requirement(session: Session, option: Item) -> None:
    if names.exists(session, option):
        options.is_permitted(session, option)


#: The queries that a compile starts and that exploration runs too, for every argument that a compile may give them.
EXPLORED = (
    program.children,
    item_roots,
    functions.body,
    io_of,
    options.active_option,
    options.is_permitted,
    block_of,
    names.is_exported,
    pointers.pointee,
    host.derivation,
    host.function,
    host.constant,
)


class Exploration:
    def __init__(self, model: Model, root: SourceModule) -> None:
        self.model = model
        self.tasks: dict[tuple[Key, frozenset[tuple[str, str]]], Task] = {}
        #: The task of each entry point's body, with that of its interface.
        self.entry_points: list[tuple[Signature, Task, Task]] = []
        #: The task of each function's body, with that function.
        self.bodies: dict[Task, Signature] = {}
        self.options: list[Task] = []
        self.externals: list[tuple[Item, Task]] = []
        #: What the pointers in externals lead to, each with the number of generic structs on the way there.
        self.pointees: dict[Task, int] = {}
        #: For each namespace, what it imports and embeds.
        self.children: list[Task] = []
        #: Those, and the import statements of the main module.
        self.imports: list[Task] = []
        #: The derived buffers and the `[host]` functions.
        self.hosted: list[tuple[Item, Task]] = []
        self._waiting: deque[Task] = deque()
        self._block_uses: dict[Item, list[Site]] = {}
        for namespace in declared_namespaces(root):
            children = self._task(key_of(program.children, namespace), {}, Span(namespace.module.file.source, 0, 0))
            self.children.append(children)
            self.imports.append(children)
            for item in starting_items(namespace, namespace is root.namespace):
                if isinstance(item.node, ast.External) and item.members and not item.node.name:
                    for member in item.members:
                        self._task(key_of(_declare_member, member), {}, item.node)
                    continue
                task = self._task(key_of(item_roots, item, True), {}, item.node)
                if isinstance(item.node, ast.Import):
                    self.imports.append(task)
            for item in namespace.eager:
                if isinstance(item.node, ast.Option):
                    self.options.append(self._task(key_of(options.active_option, item), {}, item.node))
                    if item.has_attribute("requires"):
                        self._task(key_of(_requirement, item), {}, item.node)
                if isinstance(item.node, ast.External) and not item.members:
                    self._task(key_of(_block_attributes, item), {}, item.node)
                for member in item.members if isinstance(item.node, ast.External) else ():
                    self.externals.append((member, self._task(key_of(numbered_external, member), {}, member.node)))
            for item in program.host_items(namespace, namespace is root.namespace):
                if isinstance(item.node, ast.Const):
                    self._task(key_of(host.constant, item), {}, item.node)
                else:
                    check = host.function if isinstance(item.node, ast.Function) else host.derivation
                    self.hosted.append((item, self._task(key_of(check, item), {}, item.node)))
        while self._waiting:
            self._explore(self._waiting.popleft())
        for item, task in self.hosted:
            # An imported buffer is derived if it takes a number, which the use of one beside it may bring about.
            task.users += self.block_uses(item) if item.owner else ()

    @cached_property
    def uses(self) -> Mapping[Span, list[Site]]:
        """Where each variable outside functions is named, by its declaration."""
        uses: dict[Span, list[Site]] = defaultdict(list)
        for task in self.tasks.values():
            for run, span, resolved in task.observed():
                if isinstance(resolved, tree.Place) and resolved.root.space != "function":
                    uses[resolved.root.span].append(task.site(run, span))
        return uses

    def block_uses(self, member: Item) -> Sequence[Site]:
        """An imported external takes its number if it is used, or one of an exported block beside it."""
        block = member.owner
        assert block
        if block not in self._block_uses:
            self._block_uses[block] = [site for each in block.members for site in self.uses.get(each.name, ())]
        return self._block_uses[block]

    def _task(self, key: Key, cube: Cube, span: Span, use: Site | None = None, is_whole: bool = True) -> Task:
        identity = (key, frozenset(cube.items()))
        if identity not in self.tasks:
            task = self.tasks[identity] = Task(key, cube, span, use)
            if not is_whole:
                task.units = Units(
                    span.stages if isinstance(span, ast.Pipeline) else [span] if isinstance(span, ast.Function) else []
                )
            self._waiting.append(task)
        task = self.tasks[identity]
        task.users += [use] if use else []
        return task

    def _explore(self, task: Task) -> None:
        """Run a task until, for each piece and any options, some run agrees on all that the piece depends on."""
        agenda = Agenda(self.model.start)
        agenda.add([task.cube])
        types: dict[Unit, object] = {}
        branched: _Branchings = {}
        while (cube := agenda.take()) is not None:
            run = self._run(task, cube)
            task.runs.append(run)
            agenda.note(cube)
            for each in task.runs if _note_types(task, run, types) else [run]:
                each.known, each.sites = {}, {}
                agenda.add(self._neighbours(task, each, branched))

    def _neighbours(self, task: Task, run: Run, branched: _Branchings) -> Iterator[Cube]:
        """For each piece, the ways in which its options could have gone otherwise."""
        orders = [task.options_of(run, unit) for unit in (None, *task.units.all)]
        if task.units.may_miss_return:
            orders.append([name for unit in task.units.flow for name in task.options_of(run, unit)])
        for order in dict.fromkeys(map(tuple, orders)):
            prefix, node = dict(task.cube), branched
            for name in order:
                if name not in prefix:
                    own = run.options[name]
                    if name not in node:
                        yield from ({**prefix, name: value} for value in self.model.values[name] if value != own)
                    prefix[name], node = own, node.setdefault(name, {}).setdefault(own, {})

    def _run(self, task: Task, cube: Cube) -> Run:
        # Shapes multiply the functions that take such a struct by a number that options do not blow up.
        is_cheap = SHAPE in task.cube and len(task.runs) < _CHEAP_RUNS
        self.model.space.spend(_CHEAP_RUN_COST if is_cheap else 1, task.span, cube)
        session = self.model.session(cube)
        key = task.key
        answer = session.answer(key)
        reads: dict[Unit | None, list[str]] = {}
        pipelines = [question[1] for _, question, _ in answer.questions if _asks(question, entry_points_of)]
        for site, question, inner in answer.questions:
            unit = task.units.at(site)
            if _asks(question, entry_points_of):
                # A pipeline is a task of its own, to be explored piece by piece. Only which block it is counts here.
                session.answer(which := key_of(use_of, question[1]))
                reads.setdefault(None, []).extend(self._ranging(session, which))
            elif _asks(question, promise_of):
                self._task(question, task.cube, task.span, Site(task, None, task.cube), is_whole=False)
            elif unit is None and _asks(question, functions.body):
                # The same body against its bounds, which is best explored piece by piece too.
                self._task(question, task.cube, task.span, Site(task, None, task.cube), is_whole=False)
            elif inner.reads:
                reads.setdefault(unit, []).extend(self._ranging(session, question))
        if not task.units.all and not pipelines:
            reads[None] = self._ranging(session, key)
        is_limited = any(name not in self.model.values for name in session.options_behind(key))
        run = Run(ChainMap(dict(cube), self.model.start), answer, list(answer.observations), reads, is_limited)
        for item in pipelines:
            if isinstance(use := session.answer(key_of(use_of, item)).value, Use):
                asker = task.site(run, task.span)
                self._task(key_of(entry_points_of, item), asker.cube, use.block.node, asker, is_whole=False)
        self._follow(task, run, session)
        return run

    def _ranging(self, session: Session, key: Key) -> list[str]:
        return [name for name in session.options_behind(key) if name in self.model.values]

    def _follow(self, task: Task, run: Run, session: Session) -> None:
        """Start on the functions that a run has come upon, and on what the pointers in externals point at."""
        roots = run.answer.value
        if isinstance(roots, ExternalBlock):
            self._follow_pointers(task, run, session, [each.variable.type for each in roots.externals if each.variable])
        elif isinstance(roots, Layout) and self.pointees[task] <= limits.NESTING:
            self._follow_pointers(task, run, session, [roots.type])
        if isinstance(roots, Roots):
            use = task.site(run, task.span)
            for signature in [each for each in [*roots.functions, *roots.uncalled] if PIPELINE not in each.attributes]:
                body = self._body(signature, use.cube, use)
                if signature in roots.entry_points:
                    io = self._task(key_of(io_of, signature), use.cube, signature.span, use)
                    self.entry_points.append((signature, body, io))
        elif _asks(task.key, entry_points_of) and isinstance(roots, tuple):
            for signature in roots:
                io = self._task(key_of(io_of, signature), run.options, signature.span, task.site(run, task.span))
                self.entry_points.append((signature, task, io))
        for span, resolved in run.observations:
            if isinstance(resolved, tree.Call):
                use = task.site(run, span)
                for callee in functions.declared_callees(resolved.callee):
                    task.callees[self._body(callee, self._settled(session, run, callee, use), use)] = None

    def _follow_pointers(self, task: Task, run: Run, session: Session, types: Sequence[Type]) -> None:
        for pointer in _pointers_in(types):
            use, target = task.site(run, task.span), pointer.target
            cube, span, depth = use.cube, task.span, self.pointees.get(task, 0)
            if isinstance(target, tuple) and not target[1]:
                # A plain struct is the same whatever leads to it, so the options of the way there do not multiply.
                session.answer(exists := key_of(_exists, target[0]))
                cube, span = {name: run.options[name] for name in self._ranging(session, exists)}, target[0].name
            else:
                depth += isinstance(target, tuple)
            self.pointees.setdefault(self._task(key_of(pointers.pointee, pointer), cube, span, use), depth)

    def _settled(self, session: Session, run: Run, callee: Signature, use: Site) -> Cube:
        """The options that a callee's signature came from, which its body must be checked under too."""
        instance = functions.instance_of(callee)
        keys = [key_of(functions.header, instance.item, instance.bindings)]
        keys += [key_of(_exists, instance.item)]
        session.answer(keys[-1])
        own = {name: run.options[name] for key in keys for name in self._ranging(session, key)}
        is_plain = not instance.bindings and all(isinstance(resolved, tree.Variable) for _, resolved in instance.scope)
        return own if is_plain else {**use.cube, **own}

    def _body(self, signature: Signature, cube: Cube, use: Site) -> Task:
        node = functions.instance_of(signature).item.node
        task = self._task(key_of(functions.body, signature), cube, node, use, is_whole=False)
        self.bodies[task] = signature
        return task

    def options_leading_to(self, sites: Iterable[Site]) -> set[str]:
        """Every option that can decide whether these places are part of the program."""
        found = {name for task in self.imports for name in task.options_around(None)}
        seen: set[tuple[Task, Unit | None]] = set()
        waiting = list(sites)
        while waiting:
            site = waiting.pop()
            if (site.task, site.unit) not in seen:
                seen.add((site.task, site.unit))
                found |= site.task.options_around(site.unit)
                waiting += site.task.users
        return found


def _asks(question: Key, memoised: Callable[..., object]) -> bool:
    return question[0] is key_of(memoised)[0]


def _pointers_in(types: Sequence[Type]) -> list[DeclaredPointer]:
    found = list(dict.fromkeys(innermost(type) for type in types if type.has_pointers))
    for type in found:
        for field in type.fields if isinstance(type, Struct) else ():
            if field.type.has_pointers and innermost(field.type) not in found:
                found.append(innermost(field.type))
    return [type for type in found if isinstance(type, DeclaredPointer)]


def _note_types(task: Task, run: Run, types: dict[Unit, object]) -> bool:
    """Whether this run shows for the first time that some variable's type depends on options."""
    before = len(task.varying)
    for span, resolved in run.observations:
        if isinstance(resolved, (tree.Variable, Failed)):
            unit, type = task.units.at(span), resolved if isinstance(resolved, Failed) else resolved.type
            if unit and unit.name is span and types.setdefault(unit, type) is not type:
                task.varying.add(unit)
    return len(task.varying) > before
