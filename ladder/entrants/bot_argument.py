"""Find the bot that a BOT argument means: a path, a bot of the config, or a house bot."""

import glob
import os
import re
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from ladder.config.bots import name_with, read_bot_argument
from ladder.config.model import BotSpec
from ladder.config.reader import Reader
from ladder.core.errors import Problems, UsageError, listed, suggest
from ladder.entrants.find import Entry, Finder, is_at, is_called, is_glob
from ladder.entrants.house_bots import house_bot_path, house_bots

_BARE_NAME = re.compile(r"[\w -]+")


def find_bot(text: str, entered: Sequence[Entry] = ()) -> Entry:
    """Find the bot that a BOT argument means: a path, or else one of `entered`, or else a house bot.

    Params may follow any of the three, as in `ismcts:iterations=50`.
    """
    by_name = {entry.name: entry for entry in reversed(entered)}
    if text in by_name and not os.path.lexists(text):
        return by_name[text]
    for entry in entered:
        if entry.globbed and is_at(entry, text):
            return replace(entry, is_given_by_path=True)

    spec, name = _read_argument(text), text.partition(":")[0]
    # A folder beside its config has one word for its path and its name, and must not lose its params.
    own = next((one for one in entered if is_called(one.name, name) and is_at(one, name)), None)
    if own and not own.globbed and str(spec.path) == name and (own.name == name or spec.params):
        where = spec.where if spec.params else own.where
        return replace(own, name=name, params=own.params | spec.params, where=where, is_given_by_path=True)
    if str(spec.path) != name or os.path.lexists(name) or not _BARE_NAME.fullmatch(name):
        return _the_bot_at(spec)
    if name in by_name:
        return replace(by_name[name], params=by_name[name].params | spec.params, has_added_params=True)
    if grid := [entry for entry in entered if is_called(entry.name, name)]:
        if not spec.params:
            raise UsageError(f"{name} is a grid of bots; name one of {listed([one.name for one in grid], 5)}")
        return replace(grid[0], name=text, params=grid[0].params | spec.params, has_added_params=True)
    # Beside a NAME.py, the bare name is more likely a slip than a wish for the house bot.
    if os.path.lexists(f"{name}.py") or not (path := house_bot_path(name)):
        known = dict.fromkeys([*glob.glob("*.py"), *by_name, *house_bots()])
        hint = f"did you mean {name}.py?" if f"{name}.py" in known else suggest(name, known)
        raise UsageError(f"there is no file, folder or known bot called {name}; {hint}")
    return _the_bot_at(replace(spec, path=path))


def find_labelled_bot(text: str, entered: Sequence[Entry] = ()) -> Entry:
    """As `find_bot`, with any params that follow in its name, as a grid's bots have them."""
    entry = find_bot(text, entered)
    if ":" in entry.name or os.path.lexists(text) or not (params := _read_argument(text).params):
        return entry
    return replace(entry, name=name_with(entry.name, params))


def find_bots(texts: Sequence[str], entered: Sequence[Entry] = ()) -> list[Entry]:
    """As `find_labelled_bot` for each, but a glob gives all the bots that it matches."""
    found, problems = list[Entry](), Problems()
    for text in texts:
        if text not in (entry.name for entry in entered) and is_glob(
            (spec := _read_argument(text)).path, Path()
        ):
            found += Finder(Path(), problems, is_argument=True).entries(spec)
        else:
            one = find_labelled_bot(text, entered)
            # A shell may have expanded a glob, so a path does not show that an entrant is trusted.
            found.append(replace(one, is_given_by_path=False) if one.globbed else one)
    problems.check()
    return found


def find_bot_by_path(text: str) -> Entry:
    """As `find_bot`, where a name must not stand for anyone else's bot."""
    return _the_bot_at(_read_argument(text))


def find_house_bot(name: str) -> Entry:
    """It must exist, and no file of that name takes its place."""
    return _the_bot_at(replace(_read_argument(name), path=house_bot_path(name)))


def _read_argument(text: str) -> BotSpec:
    problems = Problems()
    spec = read_bot_argument(text, Reader(Path(), problems))
    problems.check()
    if not spec:
        raise UsageError(f"{text!r} names no bot; give a bot's path")
    return spec


def _the_bot_at(spec: BotSpec) -> Entry:
    problems = Problems()
    entries = list(Finder(Path(), problems, is_argument=True).entries(spec))
    problems.check()
    if len(entries) != 1:
        raise UsageError(f"{spec.where}: matches {len(entries)} bots; name one")
    return replace(entries[0], globbed=False, refusal=None, is_given_by_path=True)
