from ladder import Bot

N_SIMS = 8  # per move. 50 was better but slow
HORIZON = 5


class MonteCarloBot(Bot):
    games = ("thieves",)

    def simulate(self, view, first_move):
        sim = self.game.sample(view, self.rng)
        sim.play(first_move)
        steps = 0
        while sim.ranks is None and steps < HORIZON:
            sim.play(self.rng.choice(sim.legal))
            steps += 1

        my_gain = sim.scores[view.seat] - view.scores[view.seat]
        opp = (view.seat + 1) % 2
        opp_gain = sim.scores[opp] - view.scores[opp]
        if my_gain > opp_gain:
            return 1.0
        if my_gain < opp_gain:
            return 0.0
        return 0.5

    def act(self, view):
        best_move = None
        best_rate = -1
        n = N_SIMS
        if len(view.legal) > 12:
            n = N_SIMS // 2
        for mv in view.legal:
            wins = 0
            for _ in range(n):
                wins += self.simulate(view, mv)
            rate = wins / n
            if rate > best_rate:
                best_rate = rate
                best_move = mv
        return best_move
