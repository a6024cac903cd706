"""The package's regular expressions, and the repetitive texts that are hardest on each."""

import ast
import re
from collections import defaultdict
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from re import _compiler, _parser
from typing import NamedTuple

import normsim

PACKAGE = Path(normsim.__file__).parent
ANCHORED = {"match", "fullmatch"}
SEARCHING = {"search", "sub", "subn", "split", "findall", "finditer"}


class Use(NamedTuple):
    """A pattern, and whether it is tried at every place ("search") or only at one."""

    name: str
    pattern: re.Pattern
    method: str


@cache
def uses(skipped=()):
    """Each pattern that a module or its classes hold, or that it passes to a function of `re`."""
    found = {}
    for path in sorted(PACKAGE.rglob("*.py")):
        code = path.read_text("utf-8")
        module = ".".join(path.relative_to(PACKAGE).with_suffix("").parts)
        if module.startswith(skipped) or not re.search(r"\bimport re\b|\bfrom re ", code):
            continue
        names = vars(import_module(f"normsim.{module}"))
        methods, assigned = defaultdict(set), {}
        for node in ast.walk(ast.parse(code)):
            match node:
                case ast.Assign([ast.Name(name)], ast.JoinedStr() as value) if name not in names:
                    assigned[name] = value
                case ast.Call(ast.Attribute(ast.Name("re"), method), [source, *_]):
                    if method in ANCHORED | SEARCHING | {"compile"}:
                        source = assigned.get(ast.unparse(source), source)
                        with suppress(re.error, TypeError):
                            pattern = re.compile(_evaluated(source, names), _flags(node, names))
                            method = method if method in ANCHORED else "search"
                            found[pattern] = Use(f"{module}:{node.lineno}", pattern, method)
                case ast.Attribute(ast.Name(name), method) if method in ANCHORED | SEARCHING:
                    methods[name].add(method)
        for name, value in names.items():
            is_anchored = methods[name] and methods[name] <= ANCHORED
            for pattern in _held(value, names["__name__"]):
                if pattern not in found or found[pattern].name.startswith(f"{module}:"):
                    method = min(methods[name]) if is_anchored else "search"
                    found[pattern] = Use(f"{module}.{name}", pattern, method)
    return list(found.values())


def _evaluated(node, names):
    """A pattern's source, with "x" for each part that is known only when it runs."""
    if isinstance(node, ast.JoinedStr):
        return "".join(str(_evaluated(getattr(part, "value", part), names)) for part in node.values)
    if isinstance(node, str):
        return node
    try:
        return eval(ast.unparse(node), dict(names))
    except NameError:
        return "x"


def _flags(call, names):
    given = [_evaluated(part, names) for part in call.args[1:] if ast.unparse(part)[:3] == "re."]
    given += [_evaluated(word.value, names) for word in call.keywords if word.arg == "flags"]
    return next((flags for flags in given if isinstance(flags, re.RegexFlag)), 0)


def _held(value, module):
    if isinstance(value, re.Pattern):
        yield value
    elif isinstance(value, type) and value.__module__ == module:
        yield from (own for own in vars(value).values() if isinstance(own, re.Pattern))
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _held(item, module)


def pieces(pattern):
    """Short texts that, between them, take every branch of the pattern."""
    return _examples(_parser.parse(pattern.pattern, pattern.flags))


def repetitions(pattern):
    """Each start, and unit to repeat after it, that keeps one of the pattern's loops going.

    A pattern without an unbounded loop has none, and cannot take more than linear time.
    """
    found = []
    for start, unit in _loops(_parser.parse(pattern.pattern, pattern.flags), [""]):
        found += [(start, unit), ("", unit), ("", start + unit)]
    return [(start, unit) for start, unit in dict.fromkeys(found) if unit]


def _loops(sequence, starts):
    for kind, value in sequence:
        for part in _parts(kind.name, value):
            if kind.name.endswith("REPEAT") and value[1] == _parser.MAXREPEAT:
                yield from _paired(starts, _examples(part))
            yield from _loops(part, starts)
        starts = _joined(starts, _choices(kind, value, sequence.state))


def _parts(kind, value):
    if kind == "BRANCH":
        return value[1]
    if kind.endswith("REPEAT") or kind in ("SUBPATTERN", "ASSERT", "ASSERT_NOT"):
        return [value[-1]]
    return [value] if kind == "ATOMIC_GROUP" else []


def _examples(sequence):
    texts = [""]
    for kind, value in sequence:
        texts = _joined(texts, _choices(kind, value, sequence.state))
    return texts


def _choices(kind, value, state):
    if kind.name == "LITERAL":
        return [chr(value)]
    if kind.name in ("IN", "ANY", "NOT_LITERAL"):
        members = value if kind.name == "IN" else []
        own = [chr(v if k.name == "LITERAL" else v[0]) for k, v in members if k.name[0] in "LR"]
        accepts = _compiler.compile(_parser.SubPattern(state, [(kind, value)])).match
        return [char for char in dict.fromkeys([*own, *"a1 \n_.("]) if accepts(char)] or [""]
    if kind.name == "ASSERT_NOT" or (kind.name == "ASSERT" and value[0] > 0):
        return [""]
    texts = [text for part in _parts(kind.name, value) for text in _examples(part)] or [""]
    if kind.name.endswith("REPEAT"):
        return [text * value[0] for text in texts] if value[0] else ["", *texts]
    return texts


def _joined(starts, ends):
    return list(dict.fromkeys(start + end for start, end in _paired(starts, ends)))


def _paired(firsts, seconds):
    """Enough pairs to have each of both. All pairs would be too many."""
    count = max(len(firsts), len(seconds))
    return [(firsts[n % len(firsts)], seconds[n % len(seconds)]) for n in range(count)]
