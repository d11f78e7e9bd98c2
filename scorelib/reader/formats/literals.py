"""JSON, and lists as Python, numpy and R write or print them, as values with their lines. Nothing is evaluated."""

import contextlib
import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import Ints
from ...errors import InputError
from ..table import Limits

# A JSON number. The first two branches only make the commonest ones quick.
_PLAIN = r"(?:0\.[0-9]++(?!e)|[0-9](?=[,)\]])|-?(?:0|[1-9][0-9]*+)(?:\.[0-9]++)?+(?:e[-+]?[0-9]++)?+)"
_ITEM = rf"(?:{_PLAIN}|\({_PLAIN}(?:,\ ?{_PLAIN})++\)|\[{_PLAIN}(?:,\ ?{_PLAIN})++\])"
# Many items that are JSON already, but for their round brackets, are taken in one step.
_RUN = rf"(?P<run>(?:{_ITEM},\s*+(?=[-\d(\[])){{20,2000}}+)|"
_OTHER_TOKENS = r"""(?P<skip>(?m:^[ \t]*+(?:(?:import|from)\ .*|Levels:.*|>>>|(?:In\ ?|Out)\[\d+\]:|>(?=\ )
            |(?:const|let|var)(?=\ )))
        |(?:\#|//).*|[^\S\n]++|\n|,\s*+(?:dtype|device|grad_fn|requires_grad|shape|name)\ *=\ *(?:\([^)]*\)|[^,)]+))
    |(?P<cut_short>\.\.\.|…)
    |(?P<number>[-+−]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?(?:\ ?%)?)L?(?![\w.]|[-+]\d)
    |(?P<text>"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+')
    |(?:\w++\.)*+(?P<open>[\[({]|(?:c|frame|tibble|dict|(?:as)?array|[tT]ensor|Series|DataFrame|list|tuple|factor
        |(?:float|u?int|bool|str)\w{0,2})\()
    |(?:(?:np|numpy|math|pd)\.)?(?P<word>-?[^\W\d][\w.$]*+(?:/A)?)(?!\()
    |(?P<close>[\])}])|(?P<comma>[,;])|(?P<assign>=|<-|:)|(?P<unclosed>\Z)|(?P<other>.)"""
_TOKEN = re.compile(_RUN + _OTHER_TOKENS, re.VERBOSE)
_PROMPT = r"(?m)^(?:>>>|>|In \[\d+\]:) +(?!.*(?:=|<-|[,(\[] *$))([^\W\d].*)(?=\n(?!In \[) *[^\s>])"
_R_PRINTOUT = re.compile(r"^ *\[1\] +[^\s,#\[].*(?:\n *\[(?!1\])\d+\] .*)*", re.MULTILINE)
# Any other call in the grammar changes a value's type, and leaves its numbers alone.
_LIST_OPENERS, _RECORD_OPENERS = ("[", "(", "c("), ("{", "frame(", "tibble(", "dict(")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|(.))")
_OPEN, _CLOSE, _COMMA, _QUOTE, _NEWLINE = b'[],"\n'
_BRACES_AS_BRACKETS = bytes.maketrans(b"{}", b"[]")
_OTHER_BYTES = bytes(set(range(256)) - set(b'[]{},"\n'))


class Node(NamedTuple):
    """A list or object. Each opening bracket and comma in it has a depth, and the line of the value after it."""

    value: Any
    depths: Ints
    lines: Ints

    def _find_items(self) -> Ints:
        starts = np.flatnonzero(self.depths == self.depths[0])
        if len(starts) != max(len(self.value), 1):
            raise InputError("repeated_key", line=int(self.lines[0]))
        return starts[: len(self.value)]

    def get_item_lines(self) -> Ints:
        return self.lines[self._find_items()]

    def list_containers(self) -> Iterator[tuple[str, "Node"]]:
        """The items that are lists or objects themselves, with their keys."""
        starts = self._find_items().tolist()
        items = self.value.items() if isinstance(self.value, dict) else (("", item) for item in self.value)
        for (key, item), start, end in zip(items, starts, [*starts[1:], None], strict=False):
            if isinstance(item, list | dict):
                yield key, Node(item, self.depths[start + 1 : end], self.lines[start + 1 : end])


def parse_literals(data: bytes, limits: Limits) -> Node:
    if re.match(rb"\s*[\[{]", data):
        with contextlib.suppress(json.JSONDecodeError):
            return _parse_json(data, limits)
    try:
        return _parse_json(_rewrite_as_json(data.decode(), limits).encode(errors="replace"), limits)
    except json.JSONDecodeError as error:
        raise InputError("syntax", line=error.lineno, value=data.decode().split("\n")[error.lineno - 1]) from None


def _parse_json(data: bytes, limits: Limits) -> Node:
    """Numbers stay text, to be read by the same rules as any other cell. Raises JSONDecodeError."""
    if b"\n" in data and b"}\n{" in data:
        data = b"[" + data.replace(b"}\n{", b"},\n{") + b"]"
    depths, lines = _locate_items(data, limits)
    value = json.loads(data.decode(), parse_float=str, parse_int=str, parse_constant=str)
    if not isinstance(value, list | dict):
        raise InputError("no_table")
    return Node(value, depths, lines)


def _locate_items(data: bytes, limits: Limits) -> tuple[Ints, Ints]:
    if b"\\" in data:
        data = data.replace(b"\\\\", b"").replace(b'\\"', b"")
    # Line breaks move ahead of the mark before them, which so lands on its value's line.
    data = data.translate(_BRACES_AS_BRACKETS, b" \t")
    if b"\n\n" in data:
        data = re.sub(rb"([,\[])(\n+)", rb"\2\1", data)
    else:
        data = data.replace(b",\n", b"\n,").replace(b"[\n", b"\n[")
    marks = np.frombuffer(data.translate(None, _OTHER_BYTES).replace(b'""', b""), np.uint8)
    marks = marks[~np.logical_xor.accumulate(marks == _QUOTE)]
    is_item = (marks == _OPEN) | (marks == _COMMA)
    depths = np.cumsum((marks == _OPEN).view(np.int8) - (marks == _CLOSE), dtype=np.int32)[is_item]
    limits.check("nesting", int(depths.max(initial=0)))
    limits.check("cells", int(np.count_nonzero(marks == _COMMA)))
    return depths, np.cumsum(marks == _NEWLINE, dtype=np.int32)[is_item] + 1


def _rewrite_as_json(text: str, limits: Limits) -> str:
    """Each value stays on its line."""
    # In (0,9; 1) the semicolon separates, so the comma is a decimal mark.
    if ";" in text and re.search(r"[(\[][^()\[\];\n]*+;", text):
        text = re.sub(r"(?<=\d),(?=\d)", ".", text)
    if "> " in text or "[1]" in text or "]: " in text:
        # A console shows an expression after its prompt and then its values, which R numbers.
        text = re.sub(_PROMPT, lambda match: json.dumps(match[1].strip()) + " =", text)
        text = _R_PRINTOUT.sub(lambda match: "c(" + re.sub(r"(?m)^ *\[\d+\]", "", match[0]) + ")", text)
    return _convert_items(_list_tokens(text.rstrip()), "", 0, limits)


def _list_tokens(text: str) -> Iterator[tuple[re.Match[str], str]]:
    """Each token and, if it begins a value, the line breaks since the last one that did."""
    position = 0
    for match in _TOKEN.finditer(text):
        if match.lastgroup in ("comma", "close", "assign"):
            yield match, ""
        elif match.lastgroup != "skip":
            yield match, "\n" * text.count("\n", position, match.start())
            position = match.end()


def _convert_items(tokens: Iterator[tuple[re.Match[str], str]], opener: str, depth: int, limits: Limits) -> str:
    """The JSON of the tokens up to the bracket that closes `opener` or, without one, of all that are left."""
    limits.check("nesting", depth)
    closer, is_record = {"": "", "[": "]", "{": "}"}.get(opener, ")"), opener in _RECORD_OPENERS
    # The values before any name, and those after each name.
    items: list[str] = []
    unnamed, named, previous = items, dict[str, tuple[str, list[str]]](), ""
    for match, breaks in tokens:
        kind, token = match.lastgroup or "", match[match.lastgroup or 0]
        has_room = not (items and opener) or opener in _LIST_OPENERS or is_record
        can_name = previous in ("number", "text", "word") and (is_record or not opener) and len(unnamed) <= 1
        if token == closer:
            break
        if kind == "comma":
            # Skipping an empty item would shift every later value.
            items += ['""'] * (previous == "comma")
        elif kind == "assign" and can_name and items[-1].strip() not in named:
            name, items = items.pop(), []
            named[name.strip()] = name, items
        elif kind == "run" and has_room:
            items.append(breaks + "".join(token.replace("(", "[").replace(")", "]").rsplit(",", 1)))
        elif kind in ("number", "text", "word") and has_room:
            text = _ESCAPE.sub(lambda m: m[2] or chr(int(m[1], 16)), token[1:-1]) if kind == "text" else token
            items.append(breaks + json.dumps(text.removesuffix("_") if match[0] != token else text))
        elif kind == "open" and has_room:
            items.append(breaks + _convert_items(tokens, token, depth + 1, limits))
        else:
            line, rest = match.string.count("\n", 0, match.start()) + 1, match.string[match.start() :][:20]
            code = kind if kind in ("cut_short", "unclosed") else "syntax"
            raise InputError(code, line=line, value=rest.split("\n")[0] or closer)
        previous = kind
    if named or is_record:
        # Only a statement may list its values without brackets.
        members = [f"{name}:{' '.join(values) if opener else _join_items(values)}" for name, values in named.values()]
        return "{" + ",".join(unnamed + members) + "}"
    return f"[{','.join(items)}]" if opener in _LIST_OPENERS else _join_items(items)


def _join_items(items: list[str]) -> str:
    return f"[{','.join(items)}]" if len(items) > 1 else "".join(items)
