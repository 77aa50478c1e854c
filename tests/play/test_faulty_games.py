"""A game's own mistake stops the run. It is put down neither to a bot nor to the store."""

import pytest

STATE = "games/thieves/_state.py"


def test_a_result_that_cannot_be_read_is_not_called_a_damaged_store(club):
    club.patch_ladder({"play/referee.py": ("ranks=ranks,", "ranks=(0.5, 0.5),")})
    club.coins(2)
    refusal = club.refusal(status=1)
    assert "whole numbers as its ranks" in refusal
    assert not any(words in refusal for words in ("damaged", "--fresh"))


@pytest.mark.slow
@pytest.mark.parametrize("turn", ["str(self._turn)", "self._turn if self.legal else 'over'"])
def test_a_view_that_cannot_be_read_blames_no_bot(club, turn):
    club.patch_ladder({STATE: ("            self._turn,\n", f"            {turn},\n")})
    club.bot("one", end="pass")
    club.bot("two")
    said = club.ladder("run", "cup.yaml", "--set", "trials=0", status=1, allows_traceback=True).stderr
    assert "No bot is at fault" in said
    assert club.stored() == 0


@pytest.mark.slow
def test_damaged_logs_are_not_called_a_damaged_store(club):
    club.coins(2)
    club.run()
    store, club.store = club.store, club.folder / "out/private/logs.db"
    club.sql("DROP TABLE move_times")
    assert "logs.db is damaged" in club.refusal("--set", "deals=3", status=1)
    club.store = store
    club.sql("UPDATE matches SET ranks = 'nonsense'")
    assert "ladder.db is damaged" in club.ladder("export", "out", status=1).stderr
