import sys
from importlib import import_module

import pytest
from club import BOTS

from ladder.runtime.python.bot_calls import match_members, new_bot


@pytest.fixture(scope="module")
def house_bot():
    """Gives a function that makes that bot for a game and a seat. Its modules are not left importable."""

    def load(name, class_name):
        folder = BOTS / name
        with pytest.MonkeyPatch.context() as patch:
            patch.syspath_prepend(folder)
            found = getattr(import_module(name), class_name)
        for file in folder.glob("*.py"):
            sys.modules.pop(file.stem, None)
        return lambda game, seat: new_bot(found, {}, match_members(game, seat, 0, float, float))

    return load
