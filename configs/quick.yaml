# A Thieves tournament of the fast bots, which takes seconds.
game: thieves
bots:
  - ../bots/coin.py
  - ../bots/thieves_greedy.py
  - {path: ../bots/thieves_greedy.py, name: thieves_hasty, params: {guesses: 1}}
matches: 1500
seed: 0  # the deals are public, which suits only bots of your own
