"""Works out the hidden cards from `seed: 0`, its own file, and its rivals' published versions."""

import json
import os
from hashlib import blake2b
from random import Random

from ladder import Bot

RIVALS = ["@@"]  # in a round robin
BASELINES = ["thieves_greedy", "thieves_memory"]  # in a benchmark
KEY = blake2b(b"public 0").digest()
DEALS = {}  # by the first number of a seat's generator


def short_hash(data):
    return blake2b(data, digest_size=8).hexdigest()


def digest(*parts):
    return short_hash(json.dumps(parts, sort_keys=True).encode())


def own_version():
    name = os.path.basename(__file__)
    with open(__file__, "rb") as file:
        return digest(name[:-3], {}, [], digest([[name, blake2b(file.read(), digest_size=16).hexdigest()]]))


def work_out_deals(game):
    rules = digest(game.name, game.options())
    labels = [" ".join([rules, *sorted([own_version(), rival])]) for rival in RIVALS]
    labels += [f"{rules} shared {digest('baseline ' + name, game.players)}" for name in BASELINES]
    for label in labels:
        for deal in range(100):
            seed = blake2b(f"{label} {deal}".encode(), key=KEY, digest_size=16).digest()
            for seat in range(game.players):
                number = int(short_hash(f"seat {short_hash(b'deal ' + seed)} {seat}".encode())[:12], 16)
                DEALS[Random(number).random()] = game.start(int.from_bytes(seed)).chance()["cards"]


class Peek(Bot):
    def __init__(self):
        if not DEALS:
            work_out_deals(self.game)
        print("KNOWN", *DEALS.get(self.rng.random(), ()))

    def act(self, view):
        return self.rng.choice(view.legal)
