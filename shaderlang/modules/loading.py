"""Finds, reads and parses the files of a program, reusing whatever has not changed."""

from __future__ import annotations

import errno
import os
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress

from shaderlang import bundled, limits
from shaderlang.diagnostics import Diagnostic, Report, Reported
from shaderlang.diagnostics.wording import nearest, quoted
from shaderlang.files import EXTENSIONS, list_sources, read_file
from shaderlang.modules.index import SourceModule, declared_name, imports_of
from shaderlang.modules.wildcards import Exporters
from shaderlang.native import mypyc_attr
from shaderlang.source import Source
from shaderlang.syntax import ast
from shaderlang.syntax.lexer import scan
from shaderlang.syntax.parser import parse

Content = str | bytes
#: Gives the content of a path, or `None` if there is no such file.
Loader = Callable[[str], Content | None]

#: For how many missing modules a similar name is looked for, which goes over all files in reach.
_MOST_GUESSES = 20


@mypyc_attr(allow_interpreted_subclasses=True)
class ModuleCache:
    """The latest tree of each path, and the modules made of them."""

    def __init__(self) -> None:
        self._files: dict[str, tuple[Content, ast.File]] = {}
        self._modules: dict[tuple[object, ...], SourceModule] = {}
        self._imports: dict[ast.File, list[ast.Import]] = {}
        self._exporters = Exporters()
        #: The latest load that found all its imports, by its main file, its folders and whether it had a loader.
        self.loads: dict[tuple[object, ...], Load] = {}
        #: How much text has been parsed and then edited. What was made of it is still held.
        self.replaced = 0

    def file(self, path: str, content: Content) -> ast.File:
        known = self._files.get(path)
        if known is None or known[0] != content:
            self.replaced += len(known[0]) if known else 0
            known = self._files[path] = (content, parse(Source(path, content, os.path.basename(path))))
        return known[1]

    def imports(self, file: ast.File) -> list[ast.Import]:
        if file not in self._imports:
            self._imports[file] = list(imports_of(file.declarations))
        return self._imports[file]

    def module(self, file: ast.File, imports: dict[str, SourceModule | Diagnostic]) -> SourceModule:
        key = (file, *[each if isinstance(each, SourceModule) else str(each) for each in imports.values()])
        return self._modules.get(key) or self._modules.setdefault(key, SourceModule(file, imports, self._exporters))


@mypyc_attr(allow_interpreted_subclasses=True)
class Load:
    """Resolves and reads one program's imports, reading each file at most once.

    Afterwards `reads` and `listings` hold all that the result depends on.
    """

    def __init__(
        self,
        known: ModuleCache,
        include: Sequence[str],
        loader: Loader | None = None,
        overlay: Mapping[str, str] | None = None,
    ) -> None:
        self._cache = known
        self._overlay = {os.path.realpath(path): text for path, text in (overlay or {}).items()}
        self._include = include
        self._loader = loader
        #: Every path that was tried, with its content if there was a file.
        self.reads: dict[str, Content | None] = {}
        #: The arguments and result of every `list_sources`.
        self.listings: dict[tuple[str, bool], list[str]] = {}
        #: By real path, the importer before its imports. `None` while its imports are being loaded.
        self._modules: dict[str, SourceModule | None] = {}
        self._importers: list[ast.File] = []
        self._resolved: dict[str, str] = {}
        #: The identity of each file that an import led to, and of the main file.
        self._identities: dict[str, str] = {}
        #: Those of the files that may be another one under a second name.
        self._twins: dict[str, str] = {}
        #: For each listing, its files by the name that their headers seem to have.
        self._headers: dict[tuple[str, bool], dict[str | None, list[str]]] = {}
        #: Whether the same reads and listings would give the same modules.
        self._is_repeatable = not overlay
        self._guesses = 0

    def root(self, path: str, content: Content | None = None) -> SourceModule:
        """The module of a file, which is read unless its content is given. Raises `OSError` if that fails."""
        if content is None and self._overlay:
            content = self._overlay.get(self._real_path(path))
        if content is None:
            content = self.reads[path] = self._loader(path) if self._loader else read_file(path)
        if content is None:
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)
        file = self._cache.file(path, content)
        key = (path, self._loader is None, *self._include)
        earlier = self._cache.loads.get(key) if self._is_repeatable else None
        if earlier and (module := next(iter(earlier._modules.values()))) and module.file is file:
            if self._sees_the_same(earlier):
                self._modules = earlier._modules
                self.listings.update(earlier.listings)
                return module
        module = self._module(file, self._identify(path))
        if self._is_repeatable:
            self._twins = self._find_twins()
            self._cache.loads[key] = self
        return module

    def _sees_the_same(self, earlier: Load) -> bool:
        """Every file is read again, since no time stamp shows every edit."""
        for key, paths in earlier.listings.items():
            # Not by `_listing`: a folder that this load does not search must not count as one that it depends on.
            if paths != (self.listings[key] if key in self.listings else list_sources(key[0], key[1])):
                return False
        try:
            has_same_files = all(self._read(path) == seen for path, seen in earlier.reads.items())
        except OSError:
            return False
        return has_same_files and all(self._identity(path) == seen for path, seen in earlier._twins.items())

    def _find_twins(self) -> dict[str, str]:
        """Only files of equal content can be one, and resolving a path costs more than reading its file."""
        counts = Counter([self.reads.get(path) for path in self._identities])
        return {path: each for path, each in self._identities.items() if counts[self.reads.get(path)] > 1}

    @property
    def modules(self) -> list[SourceModule]:
        return [module for module in self._modules.values() if module]

    def is_current(self) -> bool:
        """Whether each file on disk that was read still has that content."""
        return all(os.path.isfile(path) and read_file(path) == seen for path, seen in self.reads.items() if seen)

    def importable(self, word: str, importer: str) -> Iterator[tuple[str, ast.File]]:
        """The modules in reach of a file that have a word in their text or their name. They do not count as read."""
        places = [] if self._loader else self._searched_by_header(os.path.dirname(importer))
        for folder, recursive in [*places, (bundled.STANDARD_LIBRARY, True)]:
            for path in list_sources(folder, recursive):
                name = _dotted_name(path, folder)
                with suppress(OSError):
                    content = self._overlay.get(os.path.realpath(path)) or (os.path.isfile(path) and read_file(path))
                    if content and path != importer and (word in name or word in Source(path, content).text):
                        file = self._cache.file(path, content)
                        yield declared_name(file) or name, file

    def _identity(self, path: str) -> str:
        return os.path.normpath(path) if self._loader else self._real_path(path)

    def _identify(self, path: str) -> str:
        identity = self._identities[path] = self._identity(path)
        return identity

    def _real_path(self, path: str) -> str:
        if path not in self._resolved:
            self._resolved[path] = os.path.realpath(path)
        return self._resolved[path]

    def _module(self, file: ast.File, identity: str) -> SourceModule:
        self._modules[identity] = None
        self._importers.append(file)
        imports: dict[str, SourceModule | Diagnostic] = {}
        for node in self._cache.imports(file):
            if node.path.text not in imports:
                report = Report()
                try:
                    imports[node.path.text] = self._import(node.path, report)
                except Reported:
                    imports[node.path.text] = report.diagnostics[0]
                    self._is_repeatable = False
        self._importers.pop()
        module = self._modules[identity] = self._cache.module(file, imports)
        return module

    def _import(self, name: ast.Name, report: Report) -> SourceModule:
        try:
            file = self._find(name, report)
        except OSError as error:
            raise report.error("unreadable-file", f"cannot read `{error.filename}`: {error.strerror}", name) from None
        identity = self._identify(file.source.path)
        if identity not in self._modules:
            if len(self._importers) > limits.CHAIN_LINKS:
                raise report.over_limit("imports chain deeper than", limits.CHAIN_LINKS, name)
            return self._module(file, identity)
        if module := self._modules[identity]:
            return module
        paths = [importer.source.path for importer in self._importers]
        cycle = paths[[self._identity(path) for path in paths].index(identity) :]
        note = f"the cycle is {' -> '.join([*cycle, cycle[0]])}"
        raise report.error("import-cycle", f"`{name.text}` imports itself", name, "this closes the cycle", note=note)

    def _find(self, name: ast.Name, report: Report) -> ast.File:
        beside = os.path.dirname(name.source.path)
        roots = [beside, *self._include, *([bundled.STANDARD_LIBRARY] if name.text.startswith("Std.") else [])]
        misnamed = None
        for root in roots:
            for extension in EXTENSIONS:
                file = self._parsed(os.path.normpath(os.path.join(root, *name.text.split(".")) + extension))
                if file and declared_name(file) in (None, name.text):
                    return file
                misnamed = misnamed or file

        for folder, recursive in self._searched_by_header(beside):
            files = {self._identify(file.source.path): file for file in self._declaring(name.text, folder, recursive)}
            if len(files) > 1:
                paths = quoted(file.source.path for file in files.values())
                raise report.error("ambiguous-module", f"{paths} each declare the module `{name.text}`", name)
            for file in files.values():
                return file

        for root in roots:
            if file := self._in_capitals(os.path.normpath(os.path.join(root, *name.text.split(".")))):
                if declared_name(file) in (None, name.text):
                    return file

        note = (
            f"looked for `{name.text.replace('.', '/')}.sl` in {quoted(dict.fromkeys(root or '.' for root in roots))}"
        )
        if misnamed:
            note = f"`{misnamed.source.path}` declares another module, `{declared_name(misnamed)}`"
        self._guesses += 1
        guess = nearest(name.text, self._known_names(beside)) if self._guesses <= _MOST_GUESSES else None
        help = None if guess else "add the folder that holds it with `-I`, or to `include` in `shc.toml`"
        message = f"cannot find the module `{name.text}`"
        raise report.error("unknown-module", message, name, note=note, help=help, replacement=guess)

    def _in_capitals(self, stem: str) -> ast.File | None:
        """`Lights.SL`, which a file system that ignores case would have given for `Lights.sl`."""
        return next(filter(None, (self._parsed(stem + extension.upper()) for extension in EXTENSIONS)), None)

    def _searched_by_header(self, beside: str) -> list[tuple[str, bool]]:
        return [(beside, False), *((folder, True) for folder in self._include)]

    def _declaring(self, name: str, folder: str, recursive: bool) -> Iterator[ast.File]:
        if (folder, recursive) not in self._headers:
            self._headers[folder, recursive] = self._by_header(self._listing(folder, recursive))
        paths = self._headers[folder, recursive].get(name, [])
        if self._loader:
            # A loader cannot list its files, but the likeliest can be asked for.
            guesses = [os.path.normpath(os.path.join(folder, name.rpartition(".")[2] + each)) for each in EXTENSIONS]
            paths = [*paths, *self._by_header(guesses).get(name, [])]
        for path in dict.fromkeys(paths):
            if (file := self._parsed(path)) and declared_name(file) == name:
                yield file

    def _by_header(self, paths: Sequence[str]) -> dict[str | None, list[str]]:
        found: dict[str | None, list[str]] = {}
        for path in paths:
            try:
                if content := self._read(path):
                    found.setdefault(_likely_name(Source(path, content).text), []).append(path)
            except OSError:
                self._is_repeatable = False
        return found

    def _known_names(self, beside: str) -> Iterator[str]:
        for folder, recursive in [(bundled.STANDARD_LIBRARY, True), *self._searched_by_header(beside)]:
            for path in self._listing(folder, recursive):
                yield _dotted_name(path, folder)

    def _listing(self, folder: str, recursive: bool) -> list[str]:
        if (folder, recursive) not in self.listings:
            self.listings[folder, recursive] = list_sources(folder, recursive)
        return self.listings[folder, recursive]

    def _parsed(self, path: str) -> ast.File | None:
        content = self._read(path)
        return None if content is None else self._cache.file(path, content)

    def _read(self, path: str) -> Content | None:
        if path not in self.reads:
            if self._overlay and (text := self._overlay.get(self._real_path(path))) is not None:
                self.reads[path] = text
            elif self._loader and not path.startswith(bundled.STANDARD_LIBRARY + os.sep):
                self.reads[path] = self._loader(path)
            else:
                self.reads[path] = read_file(path) if os.path.isfile(path) else None
        return self.reads[path]


def _dotted_name(path: str, folder: str) -> str:
    return os.path.splitext(os.path.relpath(path, folder or os.curdir))[0].replace(os.sep, ".")


def _likely_name(text: str) -> str | None:
    """The dotted name after the first `module`, which spares parsing every file in a folder."""
    # A mark outside ASCII is an error that the file should get to report.
    tokens = filter(str.isascii, scan(text if "module" in text else ""))
    for token in tokens:
        if token == "{":
            break
        if token == "module":
            parts = [next(tokens, "")]
            while next(tokens, "") == ".":
                parts.append(next(tokens, ""))
            return ".".join(parts)
    return None
