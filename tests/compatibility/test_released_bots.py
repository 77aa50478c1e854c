"""Bots that the first release took, and that a change to ours could trip."""

import pytest
from club import THIEVES, bot_source


@pytest.mark.parametrize("bases", ["Generic[T], Bot", "Bot, Generic[T]", "ABC, Bot"])
def test_a_bot_may_have_other_bases(club, bases):
    top = "from abc import ABC\nfrom typing import Generic, TypeVar\nT = TypeVar('T')"
    club.write("mine.py", bot_source(top=top).replace("Player(Bot)", f"Player({bases})"))
    assert club.json("check", "mine.py", *THIEVES, "--matches", 1)["ok"]
