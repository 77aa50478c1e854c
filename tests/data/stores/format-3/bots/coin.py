from ladder import Bot


class Player(Bot):
    def act(self, view):
        return view.legal[int(self.rng.random() * len(view.legal))]
