"""Whole matches from a separate referee pin the rules."""

import json
from pathlib import Path

import pytest

import ladder

FILES = sorted((Path(__file__).parent.parent / "data/transcripts").glob("*.jsonl"))
TRANSCRIPTS = {
    f"{file.stem}-{number}": json.loads(line)
    for file in FILES
    for number, line in enumerate(file.read_text().splitlines(), 1)
}


def test_both_games_have_transcripts():
    assert {each["game"] for each in TRANSCRIPTS.values()} == {"thieves", "sticky-fingers"}


@pytest.mark.parametrize("name", TRANSCRIPTS)
def test_the_engine_agrees_at_every_step(name):
    transcript = TRANSCRIPTS[name]
    game = ladder.game(transcript["game"], len(transcript["ranks"]), transcript["rules"])
    state = game.restore(transcript["chance"])
    for number, step in enumerate(transcript["steps"]):
        assert (state.seat, list(state.legal)) == (step["seat"], sorted(step["legal"])), (
            f"before step {number}"
        )
        state.play(step["move"])
        assert list(state.scores) == step["scores"], f"after step {number}"
    assert list(state.ranks) == transcript["ranks"]
    assert state.chance() == transcript["chance"], "every recorded shuffle is used"


def test_a_reshuffle_must_hold_the_discards():
    transcript = TRANSCRIPTS["sticky-fingers-1"]
    chance = json.loads(json.dumps(transcript["chance"]))
    chance["shuffles"]["loot"][0][0] = chance["shuffles"]["loot"][0][1]
    with pytest.raises(ValueError, match="discards"):
        ladder.game("sticky-fingers", len(transcript["ranks"]), transcript["rules"]).restore(chance)
