"""PettingZoo's turn-based environments behind the game contract."""

import ast
import sys
from collections.abc import Callable, Mapping
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import Any, ClassVar, Self

import numpy as np

from ladder import games
from ladder.core.errors import UsageError, nearest, needs_extra
from ladder.games.adapters import AdaptedGame, Move, View, named_moves, own_part, whole_if_possible
from ladder.games.own_game import code_hash

with needs_extra("learn", "a game of PettingZoo's"):
    import pettingzoo
    from gymnasium import spaces

# An environment does not say whether it hides anything, so all others are taken to.
_HIDING_NOTHING = tuple(f"pettingzoo.classic.{one}." for one in ("chess", "connect_four", "go", "tictactoe"))
_EXAMPLE = "pettingzoo:pettingzoo.classic.connect_four_v3"


class State(games.State[Move, View]):
    def __init__(self, game: "Game", seed: int) -> None:
        super().__init__(game.players)
        self._game, self._seed = game, seed
        self._env = game.make_env()
        self._env.reset(seed=seed % 2**31)  # the most that every environment takes
        self._agents = list(self._env.possible_agents)
        self._made: tuple[Move, ...] = ()
        self._last_seen: dict[str, Any] = {}  # by agents that are out, which cannot be asked again
        self._last_text = ""
        self._go_on()

    def apply(self, move: Move) -> None:
        self._made += (move,)
        self._env.step(move.action)
        self._go_on()

    def _go_on(self) -> None:
        env, scores = self._env, list(self.scores)
        self._last_text = env.render() if self._game.draws_text else ""
        while env.agents:
            agent = env.agent_selection
            observation, reward, is_terminated, is_truncated, info = env.last()
            self.seat = self._agents.index(agent)
            scores[self.seat] += float(reward)
            if not (is_terminated or is_truncated):
                self.scores = whole_if_possible(scores)
                actions = _legal_actions(env.action_space(agent), observation, info)
                self.legal = named_moves(tuple(map(str, actions)), actions)
                return
            self._last_seen[agent] = observation
            env.step(None)
        self.finish(whole_if_possible(scores))

    def _seen_by(self, seat: int) -> tuple[Any, Any]:
        """Its observation without the mask of legal actions, and the space of that."""
        agent = self._agents[seat]
        space = self._env.observation_space(agent)
        if agent in self._last_seen or agent in self._env.agents:
            seen = self._last_seen[agent] if agent in self._last_seen else self._env.observe(agent)
        else:
            return spaces.Box(0, 0, (0,)), np.zeros(0)  # it has yet to join
        if isinstance(seen, Mapping) and "action_mask" in seen:
            return space["observation"], seen["observation"]
        return space, seen

    def view(self, seat: int) -> View:
        space, seen = self._seen_by(seat)
        legal = self.legal if seat == self.seat else ()
        tensor = np.asarray(spaces.flatten(space, seen), np.float32).tobytes()
        if self._game.hides_something:
            return View(seat, legal, *own_part(self, seat), _as_text(seen), tensor)
        text = self._last_text or _as_text(seen)
        return View(seat, legal, self.scores, self.events(seat), text, tensor)

    def hidden(self) -> dict[str, Any]:
        seats = range(self._game.players) if self._game.hides_something else ()
        each = "\n".join(f"Seat {seat} sees:\n{_as_text(self._seen_by(seat)[1])}" for seat in seats)
        return {"text": self._last_text or each or _as_text(self._seen_by(0)[1])}

    def copy(self) -> Self:
        """By playing the match again, since a copy of an environment starts from the beginning."""
        twin = type(self)(self._game, self._seed)
        for move in self._made:
            twin.play(move)
        return twin


def _legal_actions(space: Any, observation: Any, info: Mapping[str, Any]) -> tuple[int, ...]:
    mask = observation.get("action_mask") if isinstance(observation, Mapping) else None
    mask = info.get("action_mask", np.ones(space.n)) if mask is None else mask
    return tuple((np.flatnonzero(mask) + space.start).tolist())


def _as_text(seen: Any) -> str:
    """Most environments draw only pictures. For a board, X marks its first plane, and O its second."""
    if not isinstance(seen, np.ndarray):
        return str(seen)
    is_binary = seen.size > 1 and bool(np.isin(seen, (0, 1)).all())
    if is_binary and seen.ndim == 3 and seen.shape[2] > 1:
        return "\n".join(map(" ".join, np.where(seen[..., 0], "X", np.where(seen[..., 1], "O", "."))))
    if is_binary and seen.ndim == 1:
        return f"Ones at: {' '.join(map(str, np.flatnonzero(seen)))}"
    return np.array2string(seen)


class Game(AdaptedGame):
    result = "payoffs"
    make_env: ClassVar[Callable[..., Any]]
    draws_text: ClassVar[bool]
    hides_something: ClassVar[bool]

    def start(self, seed: int = 0) -> State:
        return State(self, seed)


@cache
def adapt(text: str) -> tuple[type[Game], str]:
    """The game of a module that has `env()`, such as `pettingzoo.classic.rps_v2(max_cycles=5)`."""
    module, arguments = _parse(text)
    try:
        make_env = partial(import_module(module).env, **arguments)
        env = make_env()
        env.reset(seed=0)
    except ModuleNotFoundError as error:
        package, _, name = module.rpartition(".")
        beside = [one.name for one in iter_modules(getattr(sys.modules.get(package), "__path__", ()))]
        if error.name == module and (meant := nearest(name, beside)):
            raise UsageError(f"there is no module {module}; did you mean {meant}?") from None
        extra = "the classic games need `pip install 'pettingzoo[classic]'`"
        cure = f"give its whole name, as in {_EXAMPLE}; {extra}"
        raise UsageError(f"pettingzoo:{text} needs the module {error.name}; {cure}") from None
    except Exception as error:
        why = f"its env() fails with {type(error).__name__}: {error}"
        raise UsageError(f"pettingzoo:{text} cannot be played here, since {why}") from None
    if not isinstance(env, pettingzoo.AECEnv):
        raise UsageError(f"pettingzoo:{text} cannot be played here, since its env() returns no AECEnv")
    if not all(isinstance(env.action_space(agent), spaces.Discrete) for agent in env.possible_agents):
        raise UsageError(f"pettingzoo:{text} cannot be played here, since its actions are not Discrete")
    draws_text = "ansi" in env.metadata.get("render_modes", ())
    rules = type(env.unwrapped).__module__
    spelled = ",".join(f"{key}={value!r}" for key, value in sorted(arguments.items()))
    attributes = {
        "name": f"pettingzoo:{module}" + (f"({spelled})" if arguments else ""),
        "summary": f"PettingZoo's {env.metadata.get('name', module)}.",
        "seats": [len(env.possible_agents)],
        "make_env": staticmethod(partial(make_env, render_mode="ansi") if draws_text else make_env),
        "draws_text": draws_text,
        "hides_something": not rules.startswith(_HIDING_NOTHING),
    }
    release = f"PettingZoo {pettingzoo.__version__}, {code_hash(Path(sys.modules[rules].__file__ or ''))}"
    return type(Game.__name__, (Game,), attributes), release


def _parse(text: str) -> tuple[str, dict[str, Any]]:
    try:
        call = ast.parse(text if "(" in text else f"{text}()", mode="eval").body
        if isinstance(call, ast.Call) and not call.args:
            return ast.unparse(call.func), {
                one.arg or "": ast.literal_eval(one.value) for one in call.keywords
            }
    except (SyntaxError, ValueError):
        pass
    raise UsageError(f"pettingzoo:{text} names no module; write it as in {_EXAMPLE}, with any (key=value)")
