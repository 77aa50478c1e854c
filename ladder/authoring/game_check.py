"""`games --check`: the conformance test, for each number of players and each preset of a game."""

from random import Random
from time import monotonic
from typing import NamedTuple

from ladder.config.load import load_config
from ladder.core.errors import GameFault, LadderError
from ladder.core.limits import Limits
from ladder.core.progress import ProgressListener
from ladder.games.conformance import checked_steps
from ladder.games.contract import AnyGame, Game, NotGivenError
from ladder.games.registry import origin_of
from ladder.play.rehearsal import rehearse
from ladder.runtime.settings import RuntimeSettings

_MOST_MATCHES, _SECONDS = 200, 5
_EVERY = 10


class GameReport(NamedTuple):
    name: str
    result: str
    matches: int
    steps: int
    cut_short: int  # matches
    lacking: dict[str, str]  # each optional part that it does not give, with what follows from that


def check_whole_game(kind: type[AnyGame], progress: ProgressListener) -> GameReport:
    """Raises GameFault at the first thing that is wrong."""
    origin, rng = origin_of(kind), Random(0)
    games = [
        load_config({"game": origin.source, "players": players, "rules": preset}).make_game()
        for players in kind.seats
        for preset in (None, *kind.presets)
    ]
    rehearse(RuntimeSettings(kind.name, games[0].players, {}, Limits(), "none", origin=origin))
    lengths, cut_short, deadline = list[int](), 0, monotonic() + _SECONDS
    with progress.step("matches"):
        while len(lengths) < len(games) or (len(lengths) < _MOST_MATCHES and monotonic() < deadline):
            game = games[len(lengths) % len(games)]
            length, is_cut_short = _check_match(game, rng.getrandbits(128))
            lengths.append(length)
            cut_short += is_cut_short
            progress.update(len(lengths), max(_MOST_MATCHES, len(games)))
    if cut_short == len(lengths) and games[0].max_steps == Game.max_steps and origin.path:
        cure = "call finish() when a match is over, or set `max_steps` if that is how they are meant to end"
        raise GameFault(f"no match of the game {kind.name} ended within {Game.max_steps:,} moves; {cure}")
    return GameReport(kind.name, kind.result, len(lengths), sum(lengths), cut_short, _lacking(games[0]))


def _check_match(game: AnyGame, seed: int) -> tuple[int, bool]:
    try:
        return checked_steps(game, seed, _EVERY)
    except LadderError:
        raise
    except (Exception, SystemExit) as error:
        shown = f"  To see it again, call check_game(game, {seed}, {_EVERY}) with {game.players} players."
        what = f"breaks the contract: {error}" if isinstance(error, AssertionError) else "failed"
        raise GameFault.of(error, f"the game {game.name} {what}", shown) from None


def _lacking(game: AnyGame) -> dict[str, str]:
    lacking, view = {}, game.start(0).view(0)
    try:
        game.sample(view, Random(0))
    except NotGivenError:
        lacking["sample"] = "a bot cannot search ahead with the game's own rules"
    if not game.moves:
        lacking["fixed list of moves"] = "ladder.learn has no environment for it"
    if game.result == "payoffs" and not game.payoff_range:
        lacking["payoff_range"] = "its intervals allow only for payoffs as large as those that have come"
    return lacking
