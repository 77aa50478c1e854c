"""Turn a tree of text into values of declared types, noting every mistake on the way."""

import operator
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from msgspec import inspect as types

from ladder.config import scalars
from ladder.config.yaml_tree import Node, read_file
from ladder.core.errors import Problems, UsageError, suggest
from ladder.core.limits import MB

_UNITS = {"seconds": scalars.seconds, "bytes": scalars.size, "share": scalars.share, "payoff": scalars.payoff}
_type_info = cache(types.type_info)


class Reader:
    """Gives plain data, or None where a value is empty or wrong."""

    def __init__(self, folder: Path, problems: Problems) -> None:
        self.folder, self.problems = folder, problems
        self.files_read: list[Path] = []

    def read(self, node: Node | None, wanted: Any, key: str) -> Any:
        return None if node is None else self._read(node, _type_info(wanted), key)

    def path(self, node: Node | None, key: str) -> Path | None:
        """A path as written: relative to `folder`, unless absolute."""
        text = self.read(node, str, key)
        try:
            return scalars.path(text) if text else None
        except ValueError as error:
            self.problems.add(node.where if node else "", key, str(error))
            return None

    def mapping(
        self, node: Node, known: list[str], key: str, hints: Mapping[str, str] = {}
    ) -> dict[str, Node]:
        """The known keys of a mapping that are not left empty."""
        if not isinstance(node.value, dict):
            if node.value is not None:
                self.problems.add(node.where, key, f"must be `key: value` pairs, of {', '.join(known)}")
            return {}
        for name, child in node.value.items():
            if name not in known:
                cure = "put a space after the colon" if ":" in name else suggest(name, known)
                self.problems.add(child.where, _join(key, name[:60]), f"unknown key; {hints.get(name, cure)}")
        return {
            name: child for name, child in node.value.items() if name in known and child.value is not None
        }

    def _read(self, node: Node, wanted: types.Type, key: str) -> Any:
        if node.value is None:
            return None
        try:
            return self._convert(node, wanted, key)
        except UsageError as error:  # from a file that this value names
            self.problems.found += error.args
        except ValueError as error:
            self.problems.add(node.where, key, str(error))
        return None

    def _convert(self, node: Node, wanted: types.Type, key: str) -> Any:
        unit = about = None
        if isinstance(wanted, types.Metadata):
            unit = (wanted.extra or {}).get("unit")
            about = (wanted.extra_json_schema or {}).get("description")
            wanted = wanted.type
        match wanted:
            case types.AnyType():
                return _guess(node)
            case types.UnionType(options):
                return self._either(node, options, key)
            case types.StructType():
                return self._struct(node, wanted, key)
            case types.DictType():
                return _sized(self._dict(node, wanted, key), wanted)
            case types.VarTupleType() | types.ListType() | types.TupleType():
                return self._list(node, wanted, key)
        if not isinstance(text := node.value, str):
            raise ValueError("must be a single value, not a list or a mapping")
        match wanted:
            case types.BoolType():
                return scalars.boolean(text)
            case types.IntType() | types.FloatType():
                plain = scalars.integer if isinstance(wanted, types.IntType) else scalars.number
                return _in_range(_UNITS.get(unit or "", plain)(text), wanted, unit)
            case types.LiteralType(values):
                by_word = {scalars.keyword(str(value)): value for value in values}
                if (word := scalars.keyword(text)) not in by_word:
                    raise ValueError(f"{text[:60]!r} is not a choice; {suggest(word, by_word)}")
                return by_word[word]
            case types.StrType(pattern=pattern):
                if pattern and not re.search(pattern, text):
                    raise ValueError(f"{text[:60]!r} must be {about or f'like {pattern}'}")
                return _sized(text, wanted, "characters")
        return _guess(node)

    def _either(self, node: Node, options: tuple[types.Type, ...], key: str) -> Any:
        words = [
            word for option in options if isinstance(option, types.LiteralType) for word in option.values
        ]
        if isinstance(node.value, str) and scalars.keyword(node.value) in words:
            return scalars.keyword(node.value)
        others = [option for option in options if not isinstance(option, types.NoneType | types.LiteralType)]
        try:
            return self._convert(node, (others or options)[0], key)
        except ValueError as error:
            raise ValueError(str(error) + "".join(f", or `{word}`" for word in words if others)) from None

    def _struct(self, node: Node, wanted: types.StructType, key: str) -> dict[str, Any] | None:
        if isinstance(node.value, str) and key.startswith("rules."):
            # Bulky rules, such as a card set, come in a file. Its tree replaces the name, to keep its lines.
            file = self.folder / scalars.path(node.value)
            if not file.is_file():
                raise ValueError(f"there is no file {file}; paths are relative to the config's folder")
            loaded = read_file(file, self.problems)
            self.files_read.append(file)
            node.value, node.where = loaded.value or {}, loaded.where
        fields = {field.encode_name: field for field in wanted.fields}
        before = len(self.problems.found)
        given = self.mapping(node, list(fields), key)
        for name, field in fields.items():
            if field.required and name not in given and isinstance(node.value, dict):
                self.problems.add(node.where, _join(key, name), "is missing; add it")
        values = {
            name: self._read(child, fields[name].type, _join(key, name)) for name, child in given.items()
        }
        if len(self.problems.found) > before and any(field.required for field in wanted.fields):
            return None
        return {name: value for name, value in values.items() if value is not None}

    def _dict(self, node: Node, wanted: types.DictType, key: str) -> dict[Any, Any]:
        if not isinstance(node.value, dict):
            raise ValueError("must be `key: value` pairs")
        may_be_empty = isinstance(wanted.value_type, types.AnyType)
        values = {}
        for name, child in node.value.items():
            converted_name = self._convert(Node(name, child.where, quoted=True), wanted.key_type, key)
            values[converted_name] = self._item(child, wanted.value_type, _join(key, name), may_be_empty)
        return values

    def _list(self, node: Node, wanted: Any, key: str) -> list[Any] | None:
        if isinstance(node.value, dict):
            raise ValueError("must be a list, such as [a, b]")
        items = node.value if isinstance(node.value, list) else [node]
        if isinstance(wanted, types.TupleType):
            item_types = wanted.item_types
            if len(items) != len(item_types):
                raise ValueError(f"must be a list of {len(item_types)} values")
        else:
            item_types = (wanted.item_type,) * len(_sized(items, wanted))
        before = len(self.problems.found)
        values = [self._item(item, kind, key, may_be_empty=False) for item, kind in zip(items, item_types)]
        return values if len(self.problems.found) == before else None

    def _item(self, node: Node, wanted: types.Type, key: str, may_be_empty: bool) -> Any:
        if node.value is None and not may_be_empty:
            self.problems.add(node.where, key, "has an empty item; fill it in or remove it")
        return self._read(node, wanted, key)


def _join(key: str, name: str) -> str:
    return f"{key}.{name}" if key else name


def _guess(node: Node) -> Any:
    if isinstance(node.value, dict):
        return {name: _guess(child) for name, child in node.value.items()}
    if isinstance(node.value, list):
        return [_guess(child) for child in node.value]
    return node.value if node.value is None or node.quoted else scalars.guess(node.value)


def _sized(value: Any, wanted: Any, items: str = "items") -> Any:
    if len(value) < (wanted.min_length or 0):
        raise ValueError(f"has {len(value)} {items}; give at least {wanted.min_length}")
    if wanted.max_length is not None and len(value) > wanted.max_length:
        raise ValueError(f"has {len(value):,} {items}; the limit is {wanted.max_length:,}")
    return value


def _in_range(value: float, wanted: types.IntType | types.FloatType, unit: str | None) -> float:
    for bound, holds, words in (
        (wanted.ge, operator.ge, "is too small; it must be at least"),
        (wanted.gt, operator.gt, "is too small; it must be more than"),
        (wanted.le, operator.le, "is over the limit; it must be at most"),
        (wanted.lt, operator.lt, "is over the limit; it must be less than"),
    ):
        if bound is not None and not holds(value, bound):
            shown = f"{bound // MB:,}MB, with its unit" if unit == "bytes" else f"{bound:,}"
            raise ValueError(f"{words} {shown}")
    return value
