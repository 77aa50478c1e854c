"""Find pairs of bots that look copied: by their source, and by their moves in the same positions."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
from msgspec import Struct
from scipy import sparse

from ladder.config.model import Config
from ladder.core.errors import UsageError
from ladder.core.progress import ProgressListener
from ladder.course.class_list import Columns
from ladder.course.enrolment import enrolment
from ladder.course.fingerprints import fingerprints
from ladder.entrants.admission import Cause, Entrants
from ladder.entrants.find import Entry, find_entries, read_entry
from ladder.entrants.set_up import load_bots_in_workers
from ladder.entrants.versions import content_hash
from ladder.play.asking import NO_ANSWER
from ladder.play.jobs import PositionsJob, PositionsResult
from ladder.rating.outcomes import Floats
from ladder.runtime.bot_files import Files, UnusableFiles
from ladder.submissions.unpack import Unpacked

_MAX_BOTS = 2000
_SECONDS_FOR_A_BOT = 8
_FEWEST_POSITIONS = 8
_FEWEST_RUNS = 20  # a bot with fewer of its own counts as having so many, since a line or two proves nothing
_LEAST_SOURCE, _LEAST_MOVES = 0.5, 0.9  # either of which lists a pair
_CAUTION = (
    "These are leads for a person to read, not proof: bots that follow one idea, or play at random, look"
    " alike too, and a rewritten copy may not."
)


class Pair(Struct, frozen=True):
    bots: tuple[str, str]
    ids: tuple[list[str], list[str]]  # of each bot's students
    source: float
    moves: float  # 0 without positions
    positions: int  # in which both answered


class Similarity(Struct, frozen=True):
    """The fields of `similar --json`."""

    pairs: list[Pair]
    bots: int
    warnings: list[str]
    caution: str = _CAUTION


def find_similar(
    config: Config,
    house_bots: Mapping[str, Unpacked],
    templates: Iterable[Mapping[str, bytes]],
    starters: list[Entry],
    columns: Columns,
    progress: ProgressListener,
) -> Similarity:
    """Code that is in our `templates`, or in the course's own `starters`, does not count."""
    config, ids, warnings = _with_owners(config, columns)
    entries = find_entries(config).entries
    if not 0 < len(entries) <= _MAX_BOTS:
        raise UsageError(f"{config.source}: has {len(entries):,} bots; `similar` takes 1 to {_MAX_BOTS:,}")
    prints, contents = _read_sources(entries, progress)
    house = {name for name, bot in house_bots.items() if contents.get(name) == content_hash(bot.files)}
    for name, bot in house_bots.items():
        if name not in house:
            entry = Entry(
                f"{name} (house)" if name in prints else name, "", Path(name), globbed=True, unpacked=bot
            )
            entries.append(entry)
            house.add(entry.name)
            prints[entry.name] = _fingerprints(bot.files)
    entrants, choices = _ask_positions(entries, config, progress)
    elsewhere = {one.entry.name for one in entrants.refused if one.cause is Cause.OTHER_GAME} & house
    entries = [entry for entry in entries if entry.name not in elsewhere]
    common = set[int]().union(*map(fingerprints, templates), *_read_sources(starters, progress)[0].values())
    source = shared_source([prints[entry.name] - common for entry in entries])
    moves, positions = shared_moves([choices.get(entry.name, []) for entry in entries])
    pairs = []
    for one, other in np.argwhere(np.triu((source >= _LEAST_SOURCE) | (moves >= _LEAST_MOVES), 1)).tolist():
        bots = entries[one].name, entries[other].name
        if not house.issuperset(bots) and entries[one].path != entries[other].path:
            figures = round(float(source[one, other]), 3), round(float(moves[one, other]), 3)
            owners = ids.get(bots[0].casefold(), []), ids.get(bots[1].casefold(), [])
            pairs.append(Pair(bots, owners, *figures, int(positions[one, other])))
    pairs.sort(key=lambda pair: (-_likelihood(pair), pair.bots))
    return Similarity(pairs, len(entries), warnings)


def _likelihood(pair: Pair) -> float:
    """Good bots often agree, so only nearly all the moves count for much."""
    return pair.source + (pair.moves**4 if pair.positions else pair.source / 2)


def _with_owners(config: Config, columns: Columns) -> tuple[Config, dict[str, list[str]], list[str]]:
    """Return the config with aliases in `exclude`, the ids by bot, and any warning."""
    if config.roster and not config.roster.exists():
        return config, {}, [f"There is no {config.roster}, so only the aliases are shown."]
    with enrolment(config, "read", columns) as found:
        found.check_columns(columns)
        return found.config, found.ids_by_bot() if found.roster else {}, []


def _fingerprints(files: Files) -> set[int]:
    return fingerprints({name: file.content for name, file in files.items()})


def _read_sources(
    entries: list[Entry], progress: ProgressListener
) -> tuple[dict[str, set[int]], dict[str, str]]:
    """Each bot's fingerprints, and the hash of its files."""
    prints, contents = {}, {}
    with progress.step("bots read"):
        for done, entry in enumerate(entries):
            progress.update(done, len(entries))
            files: Files = {}
            with suppress(UnusableFiles):
                files = read_entry(entry).files
            prints[entry.name], contents[entry.name] = _fingerprints(files), content_hash(files)
    return prints, contents


def _ask_positions(
    entries: list[Entry], config: Config, progress: ProgressListener
) -> tuple[Entrants, dict[str, list[int]]]:
    config = config.with_settings(trials=0)
    choices: dict[str, list[int]] = {}
    with load_bots_in_workers(entries, config, progress, raise_for_named=False, obeys_exclude=True) as bots:
        entrants = bots.entrants
        names = {bot.version: name for name, bot in entrants.admitted.items()}
        jobs = [PositionsJob((bot,), _SECONDS_FOR_A_BOT) for bot in entrants.admitted.values()]
        with progress.step("bots asked for their moves"):
            for results in bots.executor.run(jobs):
                choices |= {
                    names[one.version]: one.choices for one in results if isinstance(one, PositionsResult)
                }
                progress.update(len(choices), len(jobs))
    return entrants, choices


def shared_source(prints: Sequence[set[int]]) -> Floats:
    """For each pair, the share of the smaller set that is in the other: so padding hides nothing."""
    shared = _overlaps(prints)
    sizes = np.maximum(np.diag(shared), _FEWEST_RUNS)
    return shared / np.minimum.outer(sizes, sizes)


def shared_moves(choices: Sequence[list[int]]) -> tuple[Floats, Floats]:
    """For each pair, the share of positions in which they chose alike, and how many both answered."""
    answers = [{one for one in enumerate(own) if one[1] != NO_ANSWER} for own in choices]
    both = _overlaps([{position for position, _ in own} for own in answers])
    both[both < _FEWEST_POSITIONS] = 0
    return np.where(both, _overlaps(answers) / np.maximum(both, 1), 0), both


def _overlaps(sets: Sequence[Iterable[object]]) -> Floats:
    numbers: dict[object, int] = {}
    columns = [[numbers.setdefault(item, len(numbers)) for item in one] for one in sets]
    starts = np.cumsum([0, *map(len, columns)])
    flat = np.array([column for row in columns for column in row], np.int64)
    holds = sparse.csr_array((np.ones(len(flat)), flat, starts), shape=(len(sets), len(numbers) + 1))
    overlaps: Floats = (holds @ holds.T).toarray()
    return overlaps
