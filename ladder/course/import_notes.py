"""What a marker must know of the last import, and the entries do not show. It is kept beside the roster."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import msgspec


def _file(roster: Path) -> Path:
    return roster.with_name(f".{roster.stem}-notes.json")


def read_notes(roster: Path) -> dict[str, str]:
    """By bot."""
    with suppress(FileNotFoundError, msgspec.DecodeError):
        return msgspec.json.decode(_file(roster).read_bytes(), type=dict[str, str])
    return {}


def update_notes(roster: Path, changes: Mapping[str, str]) -> None:
    """An empty note removes the earlier one."""
    before = read_notes(roster)
    notes = {bot: note for bot, note in {**before, **changes}.items() if note}
    if notes != before:
        draft = _file(roster).with_suffix(".new")
        draft.write_bytes(msgspec.json.encode(notes))
        os.replace(draft, _file(roster))
