"""Where a decision's time goes: each part alone, on the same matches of random moves.

The parts take turns on one core, and each keeps its best time, which a busy machine disturbs least.
"""

import os
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from random import Random
from typing import Any

from floors import round_trip
from harness import copies, print_table, scratch

from ladder.config.load import load_config
from ladder.config.model import Rating
from ladder.core.records import Outcome, Record
from ladder.entrants.find import find_entries
from ladder.entrants.snapshot import read_snapshot
from ladder.games.contract import AnyGame
from ladder.games.view_bytes import view_decoder, view_encoder
from ladder.play.job_runner import JobRunner
from ladder.play.jobs import MatchJob, MatchResult
from ladder.play.match_factory import MatchFactory
from ladder.play.replay import replay
from ladder.rating import true_skill
from ladder.rating.outcomes import Outcomes
from ladder.runtime.bot_files import write_files
from ladder.runtime.build.build_folder import WorkFolders
from ladder.runtime.settings import RuntimeSettings

ROUNDS = 100
Parts = dict[str, Callable[[], object]]


def parts_of(game: AnyGame, seeds: Sequence[int], records: Sequence[Record], views: Sequence[Any]) -> Parts:
    scripts = [[move for _, move in replay(game, record) if move] for record in records]
    encode, decode = view_encoder(game), view_decoder(game)
    choose, ping = Random(0).choice, round_trip()
    results = [Outcome(record.deal_id, record.bots, record.ranks) for record in records]
    outcomes = Outcomes.collect(records[0].bots, game.players, results)

    def rules() -> None:
        for seed, script in zip(seeds, scripts):
            state = game.start(seed)
            for move in script:
                if len(state.legal) > 1:
                    state.view(state.seat)
                state.play(move)

    return {
        "Rules, shuffles and views": rules,
        "The bot's random choice": lambda: [choose(view.legal) for view in views],
        "Encoding and decoding a view": lambda: [decode(encode(view)).seat for view in views],
        "A bare round trip": lambda: [ping() for _ in views],
        "TrueSkill, after play": lambda: true_skill.rate(outcomes, Rating()),
    }


def microseconds(name: str, players: int, deals: int, work: Path) -> dict[str, float]:
    config = load_config({"game": name, "players": players, "bots": copies("coin.py", players)})
    folders = WorkFolders(copies=work, builds=work)
    read = [read_snapshot(entry, config, folders) for entry in find_entries(config).entries]
    for snapshot, files in read:
        write_files(Path(snapshot.root), files)
    snapshots = tuple(snapshot for snapshot, _ in read)
    with ExitStack() as stack:
        inline, sandbox = (
            stack.enter_context(
                closing(JobRunner(RuntimeSettings(name, players, {}, config.settings.limits, level)))
            )
            for level in ("none", "sandbox")
        )
        game = inline.game
        job = MatchJob(snapshots, list(MatchFactory("", game, None).matches(snapshots, range(deals))))
        records = [played.record for played in inline.run(job) if isinstance(played, MatchResult)]
        states = (state for record in records for state, _ in replay(game, record))
        views = [state.view(state.seat) for state in states if len(state.legal) > 1]
        parts = parts_of(game, [int.from_bytes(match.seed) for match in job.matches], records, views)
        parts["All of play, `none`"] = lambda: list(inline.run(job))
        parts["All of play, `sandbox`"] = lambda: list(sandbox.run(job))
        best = dict.fromkeys(parts, float("inf"))
        for _ in range(ROUNDS):
            for part, action in parts.items():
                began = time.perf_counter()
                action()
                best[part] = min(best[part], time.perf_counter() - began)
    return {part: seconds / len(views) * 1e6 for part, seconds in best.items()}


if __name__ == "__main__":
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    with scratch() as folder:
        columns = microseconds("thieves", 2, 40, folder), microseconds("sticky-fingers", 4, 3, folder)
    rows = ((part, *(f"{column[part]:.2f}" for column in columns)) for part in columns[0])
    print_table(["Microseconds a decision", "Thieves", "Sticky Fingers, 4 players"], rows)
