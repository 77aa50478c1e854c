"""Step through a stored match in the terminal."""

import sys
from collections.abc import Sequence

from rich.console import RenderableType

from ladder.authoring.debug import Rerun
from ladder.core.formatting import count
from ladder.core.records import Record
from ladder.games.contract import AnyGame, Event, events_between
from ladder.play.replay import replay
from ladder.terminal.board import board, event_line, result_lines, score_row
from ladder.terminal.layout import show, text, verbatim
from ladder.terminal.logs import quoted
from ladder.terminal.streams import write

Screen = list[RenderableType]


def _pages(game: AnyGame, record: Record, seat: int | None) -> list[Screen]:
    """The position before each step, and the move made there."""
    pages: list[Screen] = []
    before = None
    for step, (state, _) in enumerate(replay(game, record)):
        view = state.view(seat or 0)
        if before:
            seen = [state.last_event] if seat is None else events_between(before, view)
            pages[-1] += _step_lines(game, record, step - 1, seen)
        rows = game.describe(view, state.hidden() if seat is None else None)
        scores = state.scores if seat is None else view.scores
        forfeits = [
            text(f"{record.bots[fault.seat]} forfeits here ({fault.kind})", "bold red")
            for fault in record.faults
            if (fault.step or 0) == step
        ]
        pages.append(["", board([*rows, score_row(record.bots, scores)]), *forfeits])
        before = view
    pages[-1] += ["", *result_lines(record)]
    return pages


def _step_lines(game: AnyGame, record: Record, step: int, seen: Sequence[Event]) -> Screen:
    gone = {fault.seat for fault in record.faults if (fault.step or 0) <= step}
    names = [f"stand-in for {bot}" if at in gone else bot for at, bot in enumerate(record.bots)]
    told = [(event_line(game, names, event), event.move) for event in seen]
    lines = [line if line.endswith(f" plays {move}") else f"{line} ({move})" for line, move in told]
    return [text(f"Step {step}: ", "bold cyan") + text(line) for line in lines or ["a move is made"]]


def print_replay(game: AnyGame, record: Record, seat: int | None) -> None:
    whose = "all revealed" if seat is None else f"as seat {seat} saw it"
    show(text(f"Match {record.id}: {game.name}, {record.length} steps, {whose}", "bold"))
    pages = _pages(game, record, seat)
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        show(*(part for page in pages for part in page))
        return
    at = 0
    show(*pages[at])
    while at < len(pages) - 1:
        write(["Enter: next, b: back, a number: that step, q: quit > "])
        answer = (sys.stdin.readline() or "q").strip().lower()
        if answer == "q":
            return
        if answer.isdecimal():
            at = int(answer[:9])
        elif answer == "b":
            at -= 1
        else:
            at += 1
        at = max(0, min(at, len(pages) - 1))
        show(*pages[at])


def print_rerun(game: AnyGame, record: Record, name: str, seat: int, outcome: Rerun) -> None:
    same, decision, chosen, fault = outcome
    if decision:
        show(board([*game.describe(decision.view, None), score_row(record.bots, decision.view.scores)]), "")
    when = f"At step {decision.step}" if decision else "Before play"
    if fault:
        show(verbatim(f"{when}: {fault.kind}: {fault.summary}", "bold red"), *quoted(fault.detail))
    elif decision:
        show(verbatim(f"{when}, {name} plays `{chosen}`; the record has `{decision.recorded}`."))
    else:
        show(f"{name} makes the same {count(same, 'move')} as seat {seat} did.")
        for forfeit in record.faults:
            if forfeit.seat == seat:
                show(f"That seat then forfeited ({forfeit.kind}); here, this bot did not.")
