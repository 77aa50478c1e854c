"""What a program was sent in a recorded match, so that its author can feed it to a debugger."""

import json
import math
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from ladder.config.load import glance_at_config
from ladder.config.model import Config
from ladder.core.errors import GameFault, UsageError
from ladder.core.ids import original_name, seat_seed
from ladder.core.progress import ProgressListener
from ladder.core.records import Record
from ladder.entrants.find import Entry, find_entries
from ladder.games.contract import AnyGame
from ladder.games.view_bytes import UnfitView
from ladder.play.replay import decisions_of, replay
from ladder.runtime.command.messages import Messages
from ladder.store.carried_matches import is_page
from ladder.store.locate import locate


def entry_called(name: str, config: Config, where: Path) -> Entry | None:
    """Only a config has a bot's params and own limits. A store has neither."""
    if not (config.bots or is_page(where)) and (own := locate(where).own_config()):
        with suppress(UsageError):
            config = glance_at_config(own)
    entered = {entry.name: entry for entry in find_entries(config).entries}
    return entered.get(name) or entered.get(original_name(name))


def lines_sent(
    entry: Entry | None, config: Config, game: AnyGame, record: Record, seat: int, progress: ProgressListener
) -> list[bytes]:
    """They stop at the line on which the seat forfeited, if it did."""
    limits = replace(config.settings.limits, **(entry.limits if entry else {}))
    if not entry:
        cure = "if it had any, add --bot PATH:NAME=VALUE"
        progress.notify(f"No config here has {record.bots[seat]}, so its `params` are left empty; {cure}.")
    if limits.match:
        progress.notify("The clock was not stored, so `match_time_left` stays at the whole of limits.match.")
    match_time = limits.match or math.inf
    try:
        messages, params = Messages(game), json.dumps(entry.params if entry else {})
        lines = [messages.start(seat, seat_seed(record.deal_id, seat), params)]
        for decision in decisions_of(game, record, seat):
            lines.append(messages.act(decision.view, min(limits.move, match_time), match_time))
        if all(fault.seat != seat for fault in record.faults):
            *_, (last, _) = replay(game, record)
            lines.append(messages.end(last.view(seat), record.ranks))
    except UnfitView as unfit:
        raise GameFault(f"in the game {game.name}, {unfit}") from None
    return lines
