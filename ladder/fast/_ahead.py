"""Importing this compiles all that a bot can call, or loads it. A bot's server does so before it forks."""

import numpy as np

from ladder import fast
from ladder.fast import _loops
from ladder.games.registry import games_in_use, stored_game

for _name in _loops.KERNELS:
    _kind = stored_game(_name, games_in_use()[_name])
    _game = _kind(_kind.seats[0], {})
    _kernel = fast.kernel(_game)
    _state = _kernel.pack(_game.start())
    _kernel.copy(_kernel.rules, _state, _state)
    _kernel.reseed(_state, _kernel.below(_state, 2))
    _loops._play_legal(_kernel.rules, _state, int(_kernel.legal(_state)[0]))
    for _type in (np.int16, np.int32, np.int64):
        _kernel.play(_kernel.rules, _state, _type(_kernel.legal(_state)[0]))
    _kernel.playout(_kernel.rules, _state)
    fast.playouts(_game.start(), 1)
