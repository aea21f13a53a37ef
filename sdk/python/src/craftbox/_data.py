"""Nested values, and their flat form in the WIT."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from wit_world.imports import types as wit

from . import _check as check

Value: TypeAlias = bool | int | float | str | bytes | Sequence["Value"] | Mapping[str, "Value"]
"""One value in item data, a parameter, a setting or storage. None is not a value."""

Data: TypeAlias = dict[str, Any]
"""Values by id. Write the ids in full, as that is how the host gives them back."""

_MAX_DEPTH = 32
_SCOPES = {scope.name.lower(): scope for scope in wit.Scope}


def _write(key: str, value: object, nodes: list[wit.Node], depth: int) -> None:
    if depth > _MAX_DEPTH:
        raise ValueError(f"values nest at most {_MAX_DEPTH} deep")
    content: wit.Content
    inside: list[tuple[str, object]] = []
    if isinstance(value, bool):
        content = wit.Content_Flag(value)
    elif isinstance(value, int):
        content = wit.Content_Integer(check.whole(value, "an int", -(2**63), 2**63 - 1))
    elif isinstance(value, float):
        if not math.isfinite(value):
            raise ValueError(f"a float must be finite, not {value}")
        content = wit.Content_Float(value)
    elif isinstance(value, str):
        content = wit.Content_Text(check.text(value, "text"))
    elif isinstance(value, (bytes, bytearray)):
        content = wit.Content_Bytes(bytes(value))
    elif isinstance(value, (list, Sequence)):
        inside = [("", element) for element in value]
        content = wit.Content_List(len(inside))
    elif isinstance(value, (dict, Mapping)):
        inside = [(check.text(name, "a key"), element) for name, element in value.items()]
        content = wit.Content_Map(len(inside))
    else:
        what = f"the value at {key!r}" if key else "a value"
        raise check.wrong(what, "a bool, int, float, str, bytes, list or dict", value)
    nodes.append(wit.Node(key, content))
    for name, element in inside:
        _write(name, element, nodes, depth + 1)


def _read(node: wit.Node, rest: Iterator[wit.Node]) -> Any:
    content = node.content
    if isinstance(content, wit.Content_List):
        return [_read(next(rest), rest) for _ in range(content.value)]
    if isinstance(content, wit.Content_Map):
        return {(inner := next(rest)).key: _read(inner, rest) for _ in range(content.value)}
    return content.value


def lower_value(value: Value) -> list[wit.Node]:
    nodes: list[wit.Node] = []
    _write("", value, nodes, 0)
    return nodes


def lower_data(data: Mapping[str, Value] | None) -> list[wit.Node]:
    nodes: list[wit.Node] = []
    for key, value in check.pairs(data, "data"):
        _write(check.text(key, "a key"), value, nodes, 0)
    return nodes


def lift_value(nodes: list[wit.Node] | None, default: object) -> Any:
    if nodes is None:
        return default
    rest = iter(nodes)
    return _read(next(rest), rest)


def lift_data(nodes: list[wit.Node]) -> Data:
    rest = iter(nodes)
    return {node.key: _read(node, rest) for node in rest}


def lower_scope(scope: str) -> wit.Scope:
    return check.choice(scope, "scope", _SCOPES)
