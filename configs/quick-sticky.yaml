# Four-player Sticky Fingers among the fast bots, which takes seconds.
game: sticky-fingers
players: 4
bots:
  - ../bots/coin.py
  - ../bots/sticky_greedy.py
  - {path: ../bots/coin.py, name: coin_2}
  - {path: ../bots/sticky_greedy.py, name: sticky_greedy_2}
matches: 1000
seed: 0  # the deals are public, which suits only bots of your own
