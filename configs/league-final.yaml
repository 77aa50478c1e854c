# The knockout of the league's best four. Run league.yaml first.
game: thieves
bots:
  - ../bots/coin.py
  - ../bots/thieves_greedy.py
  - {path: ../bots/thieves_greedy.py, name: thieves_hasty, params: {guesses: 1}}
  - ../bots/thieves_memory.py
  - {path: ../bots/ismcts, params: {iterations: 30}}
format: {kind: knockout, seeding: league.yaml, size: 4}
deals: 20
seed: 0  # the deals are public, which suits only bots of your own
