"""The functions that `ladder` exports. Each imports what it needs, so that `ladder.game` stays light."""

import math
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from numbers import Integral, Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar, get_args, overload

from ladder.bot import Bot
from ladder.config.load import load_config
from ladder.core.errors import UsageError
from ladder.core.progress import ProgressListener
from ladder.core.records import Transcript
from ladder.core.standings import Standings
from ladder.games.contract import AnyGame, Game
from ladder.games.registry import made_game

if TYPE_CHECKING:
    from ladder.authoring.evidence import Comparison
    from ladder.authoring.tune import Tuning
    from ladder.config.model import Config
    from ladder.entrants.find import Entry
    from ladder.games import sticky_fingers, thieves

B = TypeVar("B", bound=Bot)
PathLike = str | os.PathLike[str]


@overload
def game(
    name: Literal["thieves", "blue-lion"], players: int = 2, rules: Mapping[str, Any] | None = None
) -> "thieves.Game": ...
@overload
def game(
    name: Literal["sticky-fingers", "langfinger"], players: int = 2, rules: Mapping[str, Any] | None = None
) -> "sticky_fingers.Game": ...
@overload
def game(name: str, players: int | None = None, rules: Mapping[str, Any] | None = None) -> AnyGame: ...
def game(name: str, players: int | None = None, rules: Mapping[str, Any] | None = None) -> AnyGame:
    """Return the game with this name, for this many players, or else for the fewest that it takes.

    `name` takes all that `game` does in a config, such as a path. `rules` takes the same options as
    `rules` in a config. An unknown game or a wrong option raises `UsageError`.
    """
    return load_config({"game": name, "players": players, "rules": rules}).make_game()


def make_bot(
    bot_class: type[B],
    game: AnyGame,
    seat: int = 0,
    *,
    params: Mapping[str, Any] | None = None,
    seed: int = 0,
) -> B:
    """Return a bot that is ready to play in this seat, so that a unit test can call its `act`.

    As in a match, it has its `seat`, `game` and `rng` before its `__init__` is called with `params`.
    `seed` starts its `rng`. It has no limits, so its `time_left()` is infinite.
    """
    from ladder.runtime.python.bot_calls import match_members, new_bot

    if not isinstance(bot_class, type):
        raise TypeError(
            f"make_bot takes the bot's class, such as `Mine` and not `Mine()`; it got {bot_class!r}"
        )
    game = made_game(game)
    if seat not in range(game.players):
        raise UsageError(f"there is no seat {seat!r}; the seats are 0 to {game.players - 1}")
    members = match_members(game, seat, seed, lambda: math.inf, lambda: math.inf)
    return new_bot(bot_class, dict(params or {}), members)


def play_match(
    game: str,
    bots: Sequence[Bot | Callable[[], Bot] | type[Bot] | str | os.PathLike[str]],
    rules: Mapping[str, Any] | None = None,
    seed: int = 0,
) -> Transcript:
    """Play one match of the named game, and return its record with every move.

    `bots` has one bot for each seat. Each may be a path, a house bot's name, a subclass of `Bot`, an instance
    of one, or a function that returns one. The deal is that of `game.start(seed)`.

    Python bots run in this process with no sandbox and no limits, so give only code that you trust.
    An exception in a bot is raised to you, and is not turned into a forfeit.
    """
    from ladder.authoring.own_bots import play_one

    return play_one(load_config({"game": game, "players": len(bots), "rules": rules}), bots, seed)


def run(config: str | os.PathLike[str] | Mapping[str, Any]) -> Standings:
    """Do what `ladder run` does, but print nothing and return the standings.

    Give the path of a config, or a dict with the same keys, whose paths are relative to the current
    folder. A wrong config raises `UsageError`, and a run that cannot finish raises `RunError`.

    On macOS and Windows, call this under `if __name__ == "__main__":`, since the workers import your script.
    """
    from ladder.tournament.load import load_tournament
    from ladder.tournament.loop import run_tournament
    from ladder.tournament.prepare import RunOptions

    return run_tournament(load_tournament(config), RunOptions(), ProgressListener())


def _set_up(
    game: str | None, config: PathLike | Mapping[str, Any] | None, workers: int | str | None
) -> "tuple[Config, list[Entry]]":
    """Return the config, and the bots that it enters."""
    from ladder.entrants.find import find_entries

    if (game is None) == (config is None):
        raise UsageError("give either `game` or `config`")
    if isinstance(game, Game):
        raise UsageError("`game` must be a game's name or path; for other players or rules, give a `config`")
    if workers not in (None, "auto"):
        _check_counts(workers=workers)
    overrides = [] if workers is None else [f"workers={workers}"]
    loaded = load_config({"game": game} if config is None else config, overrides)
    return loaded, find_entries(loaded).entries


def _check_counts(**counts: object) -> None:
    for name, count in counts.items():
        if not isinstance(count, Integral) or int(count) < 1:
            raise UsageError(f"{name} is {count!r}; give a whole number from 1")


def _output_folder(output: object) -> Path | None:
    if output is not None and not isinstance(output, str | os.PathLike):
        raise UsageError(f"output is {output!r}; give the path of a folder")
    return Path(output) if output else None


def _texts(bots: PathLike | Sequence[PathLike]) -> list[str]:
    several = [bots] if isinstance(bots, str | os.PathLike) or not isinstance(bots, Iterable) else list(bots)
    for bot in several:
        if bot is None:
            raise UsageError("None is not a bot; give the path of a bot's file, or its name")
        if not isinstance(bot, str | os.PathLike):
            raise UsageError(f"{bot!r} cannot play in a process of its own; give the path of its file")
    return [os.fspath(bot) for bot in several]


def compare(
    new: PathLike,
    old: PathLike,
    *,
    game: str | None = None,
    config: PathLike | Mapping[str, Any] | None = None,
    against: PathLike | Sequence[PathLike] = (),
    elo0: float = 0,
    elo1: float = 20,
    model: Literal["normalised", "logistic"] = "normalised",
    error_rate: float = 0.05,
    max_deals: int = 5000,
    output: PathLike | None = None,
    workers: int | Literal["auto"] | None = None,
) -> "Comparison":
    """Do what `ladder compare` does, but print nothing and return what it found.

    Give each bot as on the command line, such as `"mine.py:depth=3"`. Give either `game`, or else `config` as
    a path or a dict. The other arguments are the command's options. A wrong one raises `UsageError`.
    """
    from ladder.authoring.compare import compare_bots
    from ladder.entrants.bot_argument import find_bots, find_labelled_bot
    from ladder.rating.sprt import Model, SequentialTest

    are_numbers = all(isinstance(one, Real) for one in (elo0, elo1, error_rate))
    if not (are_numbers and -100 <= elo0 < elo1 <= 100 and 1e-6 <= error_rate <= 0.4):
        raise UsageError("give numbers: elo0 below elo1 and both within 100, and error_rate up to 0.4")
    if model not in get_args(Model):
        raise UsageError(f'model is {model!r}; give "normalised" or "logistic"')
    _check_counts(max_deals=max_deals)
    loaded, entered = _set_up(game, config, workers)
    new_bot, old_bot = (find_labelled_bot(bot, entered) for bot in _texts([new, old]))
    test, rivals = SequentialTest(elo0, elo1, error_rate, model), find_bots(_texts(against), entered)
    folder = _output_folder(output)
    return compare_bots(new_bot, old_bot, loaded, test, max_deals, ProgressListener(), folder, rivals)


def tune(
    bot: PathLike,
    params: Mapping[str, str | tuple[float, float] | range | list[Any]],
    *,
    game: str | None = None,
    config: PathLike | Mapping[str, Any] | None = None,
    against: PathLike | Sequence[PathLike] = (),
    matches: int = 10_000,
    max_deals: int = 5000,
    output: PathLike | None = None,
    workers: int | Literal["auto"] | None = None,
    dask: str | None = None,
) -> "Tuning":
    """Do what `ladder tune` does, but print nothing and return what it found.

    `params` gives each parameter a tuple of its two bounds, a range, a list of choices, or text such as
    `"1..6"`. The other arguments are as for `compare`, or are the command's options.
    """
    from ladder.authoring.parameters import read_values
    from ladder.authoring.tune import TuningPlan, tune_bot, usual_folder
    from ladder.entrants.bot_argument import find_bots, find_labelled_bot
    from ladder.web.tuning import write_tuning_page

    _check_counts(matches=matches, max_deals=max_deals)
    if not (isinstance(params, Mapping) and all(isinstance(name, str) for name in params)):
        raise UsageError(f'params is {params!r}; give a dict, such as {{"depth": (1, 6)}}')
    loaded, entered = _set_up(game, config, workers)
    entry = find_labelled_bot(_texts([bot])[0], entered)
    parameters = {name: read_values(name, values) for name, values in params.items()}
    plan = TuningPlan(parameters, find_bots(_texts(against), entered), matches, max_deals, dask)
    folder = _output_folder(output) or usual_folder(entry)
    tuning = tune_bot(entry, plan, loaded, folder, ProgressListener())
    write_tuning_page(tuning, folder)
    return tuning
