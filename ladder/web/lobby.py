"""The matches that people are playing, of which there are only so many."""

import secrets
import threading
from collections.abc import Sequence
from time import monotonic

from ladder.config.model import Config
from ladder.core.progress import ProgressListener
from ladder.entrants.find import Entry, find_entries, is_excluded
from ladder.store.schema import Manifest
from ladder.web.browser_player import BrowserPlayer
from ladder.web.guard import Refused
from ladder.web.names import name_key

_MOST_IN_PLAY = 8
_MOST_KEPT = 40  # with those that are over
_UNWATCHED_SECONDS = 90  # an open page asks more often, even in a hidden tab
_SECONDS_TO_STOP = 5


class Lobby:
    def __init__(self, config: Config, organiser: ProgressListener) -> None:
        self._organiser = organiser
        self._config, self.game = config, config.make_game()
        self._matches: dict[str, BrowserPlayer] = {}
        self._lock = threading.Lock()

    def rivals(self, manifest: Manifest | None) -> dict[str, Entry]:
        """By name. After a run, those that played in it."""
        entries = find_entries(self._config).entries
        able = {one.name: one for one in entries if not (one.refusal or is_excluded(one.name, self._config))}
        is_of_this_game = manifest and manifest.conditions.game == self.game.name
        played = {
            name: one
            for name, one in able.items()
            if manifest and is_of_this_game and name in manifest.lineup
        }
        return played or able

    def begin(
        self, owner: str, chosen: Sequence[str], seat: int, manifest: Manifest | None, replaces: str = ""
    ) -> str:
        """Gives the match's key, which nobody else can guess. `replaces` is that of the owner's last one."""
        by_key = {name_key(name): entry for name, entry in self.rivals(manifest).items()}
        players = self.game.players
        if len(chosen) != players - 1 or not by_key.keys() >= set(chosen) or not 0 <= seat < players:
            raise Refused(400, "Choose a seat, and a listed bot for each of the others.")
        with self._lock:
            if (earlier := self.in_play_for(owner)) and earlier != replaces:
                raise Refused(409, "You have a match in play already.")
            _stop([match for match in self._running() if match.owner == owner])
            self._make_room()
            key = secrets.token_hex(16)
            self._matches[key] = BrowserPlayer(
                owner, self._config, [by_key[one] for one in chosen], seat, self._organiser
            )
        return key

    def find(self, key: str) -> BrowserPlayer:
        if not (match := self._matches.get(key)):
            raise Refused(404, "There is no such match in play; start a new one.")
        return match

    def in_play_for(self, owner: str) -> str | None:
        """The key of their match. Nobody has two."""
        matches = list(self._matches.items())
        return next((key for key, match in matches if match.owner == owner and match.is_in_play()), None)

    def close(self) -> None:
        with self._lock:
            _stop(list(self._matches.values()))

    def _make_room(self) -> None:
        if len(self._running()) >= _MOST_IN_PLAY:
            long_ago = monotonic() - _UNWATCHED_SECONDS
            _stop(
                [match for match in self._running() if not match.is_in_play() or match.last_seen < long_ago]
            )
        if len(self._running()) >= _MOST_IN_PLAY:
            raise Refused(
                429, f"{_MOST_IN_PLAY} matches are in play, which is the limit. Try again when one is over."
            )
        over = [key for key, match in self._matches.items() if not match.thread.is_alive()]
        for key in over[: max(0, len(self._matches) + 1 - _MOST_KEPT)]:
            del self._matches[key]

    def _running(self) -> list[BrowserPlayer]:
        return [match for match in self._matches.values() if match.thread.is_alive()]


def _stop(matches: list[BrowserPlayer]) -> None:
    deadline = monotonic() + _SECONDS_TO_STOP
    for match in matches:
        if match.is_in_play():
            match.leave()
    for match in matches:
        match.thread.join(max(0, deadline - monotonic()))
