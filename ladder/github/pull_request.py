"""Check the bots that a pull request changes, and find what it adds that could never play."""

import glob
import os
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from ladder.authoring.check import DEFAULT_MATCHES, check_bot
from ladder.config.bot_description import DEFAULT_MAIN, DESCRIPTION_FILE
from ladder.config.load import load_config
from ladder.config.model import Config
from ladder.core.errors import UsageError
from ladder.core.progress import ProgressListener
from ladder.entrants.find import Entry, find_entries, globs_of
from ladder.github.ladders import Ladder
from ladder.submissions.bot_layout import NOTEBOOK, ZIP
from ladder.tournament.load import load_tournament

_NOT_FOR_ENTRIES = {"docs", "tests", "examples", "benchmarks"}  # folders where a bot is no entry
_NOT_A_BOT = (
    "No ladder would enter this. "
    "A bot is a .py file, or a folder with a bot.py or a ladder-bot.yaml, that matches"
)


Changes = dict[Path, str]  # by file, git's letter for what became of it
_ADDED, _DELETED = "A", "D"


class Failure(NamedTuple):
    file: Path
    line: int
    message: str


class OfferedBot(NamedTuple):
    """A file or folder that the pull request offers as a bot, and each way that a config enters it."""

    path: Path
    entries: list[tuple[Config, Entry]]


def read_configs(ladders: Sequence[Ladder], changed: Changes) -> tuple[list[Config], list[Failure]]:
    """Those that can be read, and what would stop a ladder's run."""
    deletes_files = _DELETED in changed.values()
    configs, failures = [], []
    for ladder in ladders:
        try:
            ladder.check_listing()
            configs.append(load_config(ladder.config, ["isolation=sandbox"]))
            # Otherwise its field is not this pull request's doing, and may well be too small still.
            if deletes_files or ladder.config in changed:
                load_tournament(ladder.config)
        except UsageError as error:
            failures.append(Failure(ladder.config, 1, str(error)))
    return configs, failures


def find_offered_bots(configs: Sequence[Config], changed: Changes) -> list[OfferedBot]:
    touched = {path for file in changed for path in (file, *file.parents)}
    entries: dict[Path, list[tuple[Config, Entry]]] = defaultdict(list)
    entered: set[Path] = set()
    for config in configs:
        for entry in find_entries(config).entries:
            entered.add(path := _from_root(entry.path))
            if path in touched:
                entries[path].append((config, entry))
    unentered = [file for file in changed if entered.isdisjoint((file, *file.parents))]
    folders = _entry_folders(configs)
    strays = {stray for file in unentered for stray in _strays(file, folders, entered)}
    elsewhere = [file for file in unentered if changed[file] == _ADDED and folders.isdisjoint(file.parents)]
    strays.update(file for file in elsewhere if _is_misplaced_bot(file))
    return [OfferedBot(path, entries.get(path, [])) for path in sorted({*entries, *strays})]


def check_offered_bot(
    offer: OfferedBot, configs: Sequence[Config], progress: ProgressListener
) -> list[Failure]:
    main = offer.path
    main = next((main / name for name in (DESCRIPTION_FILE, DEFAULT_MAIN) if (main / name).exists()), main)
    if not offer.entries:
        globs = sorted(
            {_from_root(config.folder / one).as_posix() for config in configs for one in globs_of(config)}
        )
        return [Failure(main, 1, f"{_NOT_A_BOT} {' or '.join(globs) or 'a path in a config'}.")]
    failures = []
    plays_a_game = False
    for config, entry in offer.entries:
        try:
            report = check_bot(entry, config, DEFAULT_MATCHES, progress)
        except UsageError as error:
            return [Failure(main, 1, str(error))]
        if report.other_games is not None and not entry.globbed:
            failures.append(
                Failure(main, 1, f"{config.source} enters it, but its `games` lacks {report.game}.")
            )
        plays_a_game = plays_a_game or report.other_games is None
        if report.faults:
            fault = report.faults[0]
            file = main.parent / fault.file if fault.file else main
            failures.append(Failure(file, fault.line or 1, f"{fault.kind}: {fault.summary}\n{fault.detail}"))
    if not plays_a_game and not failures:
        failures.append(Failure(main, 1, "Its `games` names none of the games that are played here."))
    return list(dict.fromkeys(failures))


def changes_since(base: str) -> Changes:
    command = ["git", "diff", "--name-status", "--no-renames", "--relative", "-z"]
    result = subprocess.run(
        [*command, "--end-of-options", base, "HEAD", "--"], capture_output=True, check=False
    )
    if result.returncode:
        why = result.stderr.decode(errors="replace").partition("\n")[0]
        raise UsageError(f"git cannot compare HEAD with {base} ({why}); name a commit that was fetched")
    fields = os.fsdecode(result.stdout).split("\0")
    return {Path(name): letter for letter, name in zip(fields[::2], fields[1::2])}


def _from_root(path: Path) -> Path:
    return Path(os.path.relpath(path))


def _entry_folders(configs: Sequence[Config]) -> set[Path]:
    """Where the globs look. A folder that holds the config too is not for entries alone, and is left out."""
    folders = set()
    for config in configs:
        for pattern in globs_of(config):
            fixed_parts = takewhile(lambda part: not glob.has_magic(part), pattern.parts)
            folder = _from_root(config.folder.joinpath(*fixed_parts))
            if not _from_root(config.folder).is_relative_to(folder):
                folders.add(folder)
    return folders


def _strays(file: Path, entry_folders: set[Path], entered: set[Path]) -> Iterator[Path]:
    """For a changed file among the entries that belongs to no bot: the largest thing around it with none."""
    for folder in entry_folders.intersection(file.parents):
        parts = file.relative_to(folder).parts
        if file.suffix == ".md" or any(part.startswith((".", "__")) for part in parts):
            continue
        around = [folder.joinpath(*parts[:depth]) for depth in range(1, len(parts) + 1)]
        without_bots = [path for path in around if not any(bot.is_relative_to(path) for bot in entered)]
        if without_bots and os.path.lexists(without_bots[0]):
            yield without_bots[0]


def _is_misplaced_bot(file: Path) -> bool:
    if _NOT_FOR_ENTRIES.intersection(file.parts):
        return False
    if file.suffix.lower() == ".py" and file.is_file():
        return bool(re.search(rb"^class \w+\(.*\bBot\b", file.read_bytes(), re.MULTILINE))
    return file.suffix.lower() in (NOTEBOOK, ZIP) or file.name == DESCRIPTION_FILE
