"""OpenSpiel's games behind the game contract."""

import re
from collections.abc import Callable, Mapping
from functools import cache, lru_cache, partial
from hashlib import blake2b
from itertools import repeat
from random import Random
from typing import Any, ClassVar, Self

from ladder import games
from ladder.core.errors import UsageError, needs_extra, suggest
from ladder.games.adapters import AdaptedGame, Move, View, named_moves, own_part, whole_if_possible
from ladder.games.contract import NotGivenError

with needs_extra("openspiel", "a game of OpenSpiel's"):
    import pyspiel

_Type = pyspiel.GameType
_CHANCE, _TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)
_SIMULTANEOUS = int(pyspiel.PlayerId.SIMULTANEOUS)
_OWN_SEED = "rng_seed"  # the parameter of a game that draws its chance itself
# In these a move's name depends on no position, so it need not be asked for at every step.
FIXED_NAMES = ("connect_four", "go", "gomoku", "mnk", "othello", "pentago", "tic_tac_toe")


# These hide only cards or dice, so all may be told of the bets.
PUBLIC_MOVES = ("kuhn_poker", "leduc_poker", "liars_dice", "universal_poker")

_Namer = Callable[[int, tuple[int, ...]], tuple[Move, ...]]  # is given a seat and its actions


class State(games.State[Move, View]):
    """A position in a game of OpenSpiel's. `library_state` is the `pyspiel.State` behind it."""

    def __init__(self, game: "Game", library_state: Any, seed: int, view: View | None = None) -> None:
        super().__init__(game.players, view)
        self._game, self._seed, self._draws = game, seed, 0
        self._observation = pyspiel._Observation(game.library_game, game.observer) if game.observer else None
        self._tensor = memoryview(self._observation or b"")
        self._use(library_state)
        self._go_on()

    def _use(self, library_state: Any) -> None:
        self.library_state = library_state
        self._moves_of = self._game.fixed_moves or partial(_named_in, library_state)

    def apply(self, move: Move) -> games.Event | None:
        """A hot path, so the usual case of `_go_on` and `_offer` is here too."""
        state = self.library_state
        state.apply_action(move.action)
        seat = state.current_player()
        if seat < 0 or self._game.has_running_scores:
            self._go_on()
        else:
            self.seat, self.legal = seat, self._moves_of(seat, tuple(state.legal_actions(seat)))
        return None

    def _go_on(self) -> None:
        state = self.library_state
        while (player := state.current_player()) == _CHANCE:
            state.apply_action(self._draw(state.chance_outcomes()))
        if player == _TERMINAL:
            self.finish(whole_if_possible(state.returns()))
            return
        if self._game.has_running_scores:
            self.scores = whole_if_possible(state.returns())
        self._offer(player)

    def _offer(self, player: int) -> None:
        self.seat, self.legal = (
            player,
            self._moves_of(player, tuple(self.library_state.legal_actions(player))),
        )

    def _draw(self, outcomes: list[tuple[int, float]]) -> int:
        """From a hash and not from a generator, so that a copy has none to copy."""
        self._draws += 1
        left = int.from_bytes(blake2b(b"%d %d" % (self._seed, self._draws), digest_size=6).digest()) / 2**48
        for action, chance in outcomes:
            left -= chance
            if left < 0:
                return action
        return max(outcomes, key=lambda outcome: outcome[1])[0]  # their sum was rounded down

    def view(self, seat: int) -> View:
        state, legal = self.library_state, self.legal if seat == self.seat else ()
        if self._observation:
            self._observation.set_from(state, seat)
        tensor = self._tensor.tobytes()
        if self._game.hides_something:
            scores, events = own_part(self, seat)
            events = self.events(seat) if self._game.has_public_moves else events
            return View(seat, legal, scores, events, self._game.read_text(state, seat), tensor)
        events, history = self.events(seat), tuple(state.history())
        mover = self.seat if self.legal else None
        return View(seat, legal, self.scores, events, state.to_string(), tensor, mover, history)

    def hidden(self) -> dict[str, Any]:
        return {"text": str(self.library_state)}

    def copy(self) -> Self:
        twin = self.shallow_copy()
        if self._game.draws_for_itself:  # a clone would share its generator
            twin._use(_after(self._game.first_state(self._seed), self.library_state.history()))
        else:
            twin._use(self.library_state.clone())
        return twin


class _StateInRounds(State, games.SimultaneousState[Move, View]):
    apply = games.SimultaneousState.apply

    def _offer(self, player: int) -> None:
        seats = range(self._game.players)
        actions = [
            self.library_state.legal_actions(seat) if player in (seat, _SIMULTANEOUS) else ()
            for seat in seats
        ]
        self.ask([self._moves_of(seat, tuple(actions[seat])) for seat in seats])

    def resolve(self, moves: tuple[Move | None, ...]) -> None:
        actions = [move.action if move else pyspiel.INVALID_ACTION for move in moves]
        if self.library_state.is_simultaneous_node():
            self.library_state.apply_actions(actions)
        else:
            self.library_state.apply_action(max(actions))
        self._go_on()


def _named_in(state: Any, seat: int, actions: tuple[int, ...]) -> tuple[Move, ...]:
    return named_moves(tuple(map(state.action_to_string, repeat(seat), actions)), actions)


def _named_once(game: Any) -> _Namer:
    """For a game in FIXED_NAMES."""
    every = tuple(range(game.num_distinct_actions()))
    by_seat = [_named_in(game.new_initial_state(), seat, every) for seat in range(game.num_players())]
    return lru_cache(512)(lambda seat, actions: tuple(map(by_seat[seat].__getitem__, actions)))


def _after(state: Any, history: list[int] | tuple[int, ...]) -> Any:
    """`state`, once these actions are made. A round of moves at once has one for every seat."""
    actions = iter(history)
    for action in actions:
        if state.is_simultaneous_node():
            state.apply_actions([action, *(next(actions) for _ in range(state.num_players() - 1))])
        else:
            state.apply_action(action)
    return state


class Game(AdaptedGame):
    """A game of OpenSpiel's. `library_game` is the `pyspiel.Game` behind it."""

    library_game: ClassVar[Any]

    def __init__(self, players: int, options: Mapping[str, Any]) -> None:
        super().__init__(players, options)
        game, kind = self.library_game, self.library_game.get_type()
        self.hides_something = kind.information == _Type.Information.IMPERFECT_INFORMATION
        self.has_public_moves = kind.short_name in PUBLIC_MOVES
        self.has_running_scores = kind.reward_model == _Type.RewardModel.REWARDS
        self.draws_for_itself = kind.chance_mode == _Type.ChanceMode.SAMPLED_STOCHASTIC
        self.fixed_moves = _named_once(game) if kind.short_name in FIXED_NAMES else None
        self._state_type = _StateInRounds if kind.dynamics == _Type.Dynamics.SIMULTANEOUS else State
        self.max_steps = max(self.max_steps, (game.max_game_length() + 1) * players)
        self.payoff_range = game.min_utility(), game.max_utility()
        # As OpenSpiel's own training environment does, prefer all that a seat knows to what it sees now.
        self.read_text: Any = pyspiel.State.observation_string
        self.observer = None
        if kind.provides_information_state_tensor:
            self.observer = game.make_observer(pyspiel.IIGObservationType(perfect_recall=True), {})
        elif kind.provides_observation_tensor:
            self.observer = game.make_observer({})
        if kind.provides_information_state_string:
            self.read_text = pyspiel.State.information_state_string
        elif not kind.provides_observation_string:
            self.read_text = lambda state, seat: ""

    def first_state(self, seed: int) -> Any:
        game = self.library_game
        if self.draws_for_itself:
            parameters = game.get_parameters() | {_OWN_SEED: seed % 2**31}
            game = pyspiel.load_game(game.get_type().short_name, parameters)
        return game.new_initial_state()

    def start(self, seed: int = 0) -> State:
        return self._state_type(self, self.first_state(seed), seed)

    def sample(self, view: View, rng: Random) -> State:
        """Return the position of `view`. Chance that is still to come is drawn from `rng`."""
        if self.hides_something or self.draws_for_itself:
            raise NotGivenError(f"{self.name} hides something, so it gives no sample; choose from the view")
        seed = rng.getrandbits(64)
        state = self._state_type(self, _after(self.first_state(seed), view.history), seed, view)
        while state.legal and state.seat != view.mover:  # the moves of those who have chosen at once
            state.play(rng.choice(state.legal))
        return state


@cache
def adapt(text: str) -> tuple[type[Game], str]:
    """The game that OpenSpiel knows by this text, such as `leduc_poker(players=3)`, and its release."""
    name, games_known = text.partition("(")[0].strip(), pyspiel.registered_names()
    if name not in games_known:
        raise UsageError(f"OpenSpiel has no game {name!r}; {suggest(name, games_known)}")
    try:
        return _adapted(name, text.replace(" ", "")), f"OpenSpiel {pyspiel.__version__}"
    except _Unplayable as why:
        raise UsageError(f"openspiel:{text} cannot be played here, since {why}") from None
    except (pyspiel.SpielError, RuntimeError, ValueError, IndexError) as error:
        said = " ".join(str(error).split())[:400]
        raise UsageError(f"openspiel:{text} cannot be played here, since OpenSpiel says: {said}") from None


class _Unplayable(Exception):
    pass


def _adapted(name: str, text: str) -> type[Game]:
    given = {key: value for key, value in pyspiel.game_parameters_from_string(text).items() if key != "name"}
    known = next(one for one in pyspiel.registered_games() if one.short_name == name)
    if file := re.search(r"(filename|\w+_file)=[^,)]", text):
        raise _Unplayable(f"a change to its {file[1]} would go unseen; write a game of your own instead")
    if not (given or known.default_loadable):
        raise _Unplayable(f"it needs parameters, in brackets: {', '.join(known.parameter_specification)}")
    game = pyspiel.load_game(text)
    kind, players = game.get_type(), game.num_players()
    if kind.dynamics == _Type.Dynamics.MEAN_FIELD:
        raise _Unplayable("it is a mean-field game, which has a crowd in place of rivals")
    if kind.chance_mode == _Type.ChanceMode.SAMPLED_STOCHASTIC and _OWN_SEED not in game.get_parameters():
        raise _Unplayable("its chance cannot be seeded, so a match could not be replayed")
    is_won_or_lost = (players, game.min_utility(), game.max_utility()) == (2, -1, 1) and (
        kind.utility == _Type.Utility.ZERO_SUM and kind.reward_model == _Type.RewardModel.TERMINAL
    )
    parameters = pyspiel.game_parameters_to_string({"name": name, **given}).removesuffix("()")
    attributes = {
        "name": f"openspiel:{parameters}",
        "summary": f"OpenSpiel's {kind.long_name}.",
        "seats": [players],
        "result": "ranks" if is_won_or_lost else "payoffs",
        "library_game": game,
    }
    adapted: type[Game] = type(Game.__name__, (Game,), attributes)
    adapted(players, {}).start().view(0)  # fail now, if the library cannot list its moves
    return adapted
