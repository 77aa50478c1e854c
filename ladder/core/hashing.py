"""What a struct adds to an id or a checksum, so that it can gain a field and leave every store valid.

A struct that is hashed lists the fields of its first release in `always_hashed`, a list that never changes.
A field that came later counts only where it is not at its default.
"""

import json
from functools import cache
from hashlib import blake2b
from typing import Any

import msgspec
from msgspec import Struct


def short_hash(data: bytes) -> str:
    """Sixteen hex digits."""
    return blake2b(data, digest_size=8).hexdigest()


def digest(*parts: object) -> str:
    """The short hash of some JSON data."""
    return short_hash(json.dumps(parts, sort_keys=True).encode())


def hashed_form(value: Any) -> Any:
    """`value` as plain data, with the structs in it cut down to the fields that count."""
    if isinstance(value, Struct):
        return {name: hashed_form(item) for name, item in (first_fields(value) | later_fields(value)).items()}
    if isinstance(value, tuple | list):
        return [hashed_form(item) for item in value]
    if isinstance(value, dict):
        return {key: hashed_form(item) for key, item in value.items()}
    return value


def first_fields(value: Struct) -> dict[str, Any]:
    return {name: getattr(value, name) for name in _always_hashed(type(value))}


def later_fields(value: Struct) -> dict[str, Any]:
    """Those that are not at their default."""
    defaults = _later_defaults(type(value))
    return {name: getattr(value, name) for name in defaults if getattr(value, name) != defaults[name]}


def _always_hashed(kind: type[Struct]) -> tuple[str, ...]:
    return getattr(kind, "always_hashed", kind.__struct_fields__)  # a plug-in's rules may have no list


@cache
def _later_defaults(kind: type[Struct]) -> dict[str, Any]:
    later = [field for field in msgspec.structs.fields(kind) if field.name not in _always_hashed(kind)]
    return {
        field.name: field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory()
        for field in later
    }
