"""bots/sticky_net, with the standard cards and with others."""

import json
import os
import shutil
import subprocess
import sys
from random import Random

import numpy as np
import pytest
from club import BOTS, COIN, ROOT

import ladder

NET, GREEDY = BOTS / "sticky_net", BOTS / "sticky_greedy.py"
STANDARD = json.loads((ROOT / "ladder/games/sticky_fingers/cards.json").read_text())


def made_up_cards(tools, loot, fences, scale):
    rng, names, kinds = Random(0), [f"tool{n}" for n in range(tools)], ["chest", "silk", "tea", "salt"]
    return {
        "tools": dict.fromkeys(names, 15),
        "trades": [[1, 3], [2, 1], [2, 4]],
        "loot": [
            {"id": n, "kind": kinds[n % 4], "cost": rng.choices(names, k=rng.randint(1, 3))}
            for n in range(loot)
        ],
        "loot_values": [
            {"ids": list(range(loot)), "values": [scale * rng.randint(1, 5) for _ in range(loot)]}
        ],
        "fences": [
            {"id": n, "buys": rng.sample(kinds[1:], 2), "bonus": scale * (n % 3)} for n in range(fences)
        ],
    }


@pytest.fixture(scope="module")
def net(house_bot):
    return house_bot("sticky_net", "StickyNet")


def share_beaten(rules, players, rival, matches):
    beaten = 0
    for seed in range(matches):
        bots, seat = [rival] * players, seed % players
        bots[seat] = NET
        ranks = ladder.play_match("sticky-fingers", bots, seed=seed, rules=rules).ranks
        beaten += sum(rank > ranks[seat] for rank in ranks)
    return beaten / matches / (players - 1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("players", "rules"),
    [
        (2, {}),
        (5, {}),
        (3, {"preset": "boxed"}),
        (2, {"target": 60}),
        (2, {"max_rounds": 6, "tools_per_pawn": 3, "tool_display": [9, 9, 9, 9]}),
        (3, {"cards": made_up_cards(7, 50, 9, scale=1)}),
        (2, {"cards": made_up_cards(4, 20, 6, scale=40), "target": 900}),
    ],
)
def test_it_beats_the_greedy_bot_whatever_the_rules(players, rules):
    assert share_beaten(rules, players, GREEDY, matches=8) > 0.7


@pytest.mark.slow
@pytest.mark.parametrize(
    "rules",
    [
        {"cards": STANDARD | {"trades": [], "fences": []}},
        {"cards": STANDARD | {"loot": [], "loot_values": []}},
        {"cards": STANDARD | {"tools": dict.fromkeys(STANDARD["tools"], 0)}},
        {"cards": STANDARD | {"loot_values": [{"ids": list(range(30)), "values": [0] * 30}]}},
        {"cards": STANDARD | {"trades": [[30, 1000]], "tools": dict.fromkeys(STANDARD["tools"], 1000)}},
        {"cards": made_up_cards(20, 300, 100, scale=200), "target": 1},
        {"tools_per_pawn": 25, "tool_display": [50] * 4, "speciality": "once-per-area", "area4": "loot"},
    ],
)
def test_it_plays_legally_with_the_oddest_cards(rules):
    rules = {"max_rounds": 4, "starting_tools": [40] * 3} | rules
    with np.errstate(all="raise"):
        assert ladder.play_match("sticky-fingers", [NET, COIN, NET], seed=1, rules=rules).steps


@pytest.mark.parametrize(("players", "preset"), [(2, "standard"), (4, "boxed")])
def test_what_it_expects_of_a_move_is_what_the_engine_does(net, players, preset):
    game, rng, checked = ladder.game("sticky-fingers", players, {"preset": preset}), Random(1), set()
    state, bots = game.start(1), [net(game, seat) for seat in range(players)]
    while state.legal:
        bot, view, move = bots[state.seat], state.view(state.seat), rng.choice(state.legal)
        state.play(move)
        if len(view.legal) == 1:
            continue
        expected = bot.positions_after(view)
        real, at = state.view(bot.seat), view.legal.index(move)
        if real.round > view.round or state.last_event.draws:
            continue
        assert expected.hands[0, :, at].tolist() == [
            min(20, real.hand.count(tool)) for tool in bot.cards.tools
        ]
        assert set(np.flatnonzero(expected.goods[0, :, at])) == set(real.goods[bot.seat])
        assert set(expected.loot[..., at].flat) - {-1} == {*real.areas[1].loot, *real.areas[3].loot}
        assert set(expected.fences[:, at]) - {-1} == set(real.areas[4].fences)
        if real.phase not in ("burn", "over"):
            pending = [len(area.pawns) * (area.number >= (real.area or 0)) for area in real.areas]
            pending[(real.area or 1) - 1] -= real.pawn
            assert (expected.queues[..., at] >= 0).sum(axis=1).tolist() == pending
        checked.add(move.verb)
    assert checked == {"pawn", "take", "steal", "trade", "burn", "sell", "skip"}


@pytest.mark.slow
def test_the_script_trains_a_network_that_plays(tmp_path):
    pytest.importorskip("numba")
    folder = shutil.copytree(NET, tmp_path / "trained", ignore=shutil.ignore_patterns("*.npz"))
    script = [ROOT / "scripts/train_sticky_net.py", "--updates", "12", "--out", folder / "network.npz"]
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # the other tests need the other cores
    subprocess.run([sys.executable, *script], check=True, capture_output=True, env=one_thread)
    ranks = [ladder.play_match("sticky-fingers", [folder, COIN], seed=seed).ranks for seed in range(10)]
    assert ranks.count((1, 2)) >= 9
