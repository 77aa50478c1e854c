# The house bots' Thieves league, which seeds league-final.yaml.
game: thieves
bots:
  - ../bots/coin.py
  - ../bots/thieves_greedy.py
  - {path: ../bots/thieves_greedy.py, name: thieves_hasty, params: {guesses: 1}}
  - ../bots/thieves_memory.py
  - {path: ../bots/ismcts, params: {iterations: 30}}
deals: 15
rating: batch
seed: 0  # the deals are public, which suits only bots of your own
