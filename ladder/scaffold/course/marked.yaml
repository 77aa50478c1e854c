# Run this after the deadline, for the marks.
# Keep its game, rules, limits and marks the same as those of practice.yaml.
game: thieves
roster: ../roster.csv
bots: [../entries/*, ../bots/coin.py, ../bots/thieves_greedy.py]
format: {kind: benchmark, baselines: [coin, thieves_greedy]}
deals: 200
marks:
  - {against: coin, score: 90%, points: 40}
  - {against: thieves_greedy, score: 60%, points: 60}
