game: openspiel:connect_four
bots:
  - ../../bots/coin.py
  - path: mcts.py
    grid: {simulations: [10, 100]}
deals: 10
seed: 0
