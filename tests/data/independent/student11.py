# ran out of time for the search version, sorry. this one does the same kind of move
# as the opponent, unless it spots one of a few shapes I wrote down while playing
import re

from ladder import Bot

# T is my thief.  (shape, what to do, offset from where the shape starts)
TRICKS = [
    ("TD.T", "swap", 2),
    ("T.DT", "swap", 0),
    ("DTT", "swap", 0),
    ("TTD", "swap", 1),
    ("TD[^T]", "flip", 2),
    ("DD[^D]", "flip", 2),
]


class Parrot(Bot):
    games = ("thieves",)

    def act(self, view):
        line = view.row_faces.replace("W" if self.seat else "B", "T")
        for shape, verb, offset in TRICKS:
            hit = re.search(shape, line)
            if not hit:
                continue
            for x in view.legal:
                if (x.verb, x.position) == (verb, hit.start() + offset):
                    return x

        heard = [e.move.verb for e in view.events if e.seat != self.seat]
        odds = [5 if x.verb in heard else 1 for x in view.legal]
        return self.rng.choices(view.legal, odds)[0]
