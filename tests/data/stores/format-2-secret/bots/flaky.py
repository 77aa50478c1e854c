from ladder import Bot


class Player(Bot):
    def act(self, view):
        print(1 / (self.seat - 1) if view.round == 3 else view.round)
        return view.legal[int(self.rng.random() * len(view.legal))]
