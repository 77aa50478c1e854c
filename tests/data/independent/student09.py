# Depth-2 minimax on my own model of the row (a list of (top, bottom) tuples).
# Simplifications: ignores bans for the opponent, and cards leaving the row.
from ladder import Bot

POINTS = [
    {"BDB": 2, "HWH": 1, "WDW": -2, "HBH": -1, "DDD": 3},
    {"BDB": -2, "HWH": -1, "WDW": 2, "HBH": 1, "DDD": 3},
]


def triples(cards):
    found = {}
    for k in range(2, len(cards)):
        a, b, c = cards[k - 2], cards[k - 1], cards[k]
        word = a[0] + b[0] + c[0]
        if word in POINTS[0]:
            found[frozenset((a, b, c))] = word
    return found


def gain(was, cards, who):
    return sum(POINTS[who][word] for key, word in triples(cards).items() if key not in was)


def neighbours(cards):
    out = {"carry left": cards[1:] + cards[:1], "carry right": cards[-1:] + cards[:-1]}
    for k, (top, bottom) in enumerate(cards):
        tmp = list(cards)
        tmp[k] = (bottom, top)
        out[f"flip {k}"] = tmp
    for k in range(1, len(cards) - 2):
        tmp = list(cards)
        tmp[k], tmp[k + 1] = tmp[k + 1], tmp[k]
        out[f"swap {k}"] = tmp
    return out


class Player(Bot):
    games = ("thieves",)

    def __init__(self):
        self.last = None
        self.back = ["x"] * 6  # x: not seen yet, matches nothing

    def observe(self, faces):
        if self.last:
            for n in range(6):
                if faces[n] != self.last[n]:
                    self.back[n] = self.last[n]
        self.last = faces

    def act(self, obs):
        self.observe(obs.faces)
        deck = list(zip(obs.faces, self.back, strict=True))
        cards = [deck[n] for n in obs.row]
        start = triples(cards)
        shuffles = neighbours(cards) if obs.phase == "rearrange" else {}

        ranking = []
        for option in obs.legal:
            if option.verb == "place":
                new = deck[option.card][::-1] if option.flip else deck[option.card]
                nxt = [new, *cards] if option.end == "left" else [*cards, new]
            else:
                nxt = shuffles.get(str(option), cards)
            mine = 0 if obs.phase == "put-back" else gain(start, nxt, obs.seat)
            middle = triples(nxt)
            theirs = max(gain(middle, answer, 1 - obs.seat) for answer in neighbours(nxt).values())
            ranking.append((mine - 0.8 * theirs, self.rng.random(), str(option)))
        ranking.sort()
        return ranking.pop()[2]
