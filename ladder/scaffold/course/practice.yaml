# Run this as often as you like, and publish its report.
game: thieves
roster: ../roster.csv
bots: [../entries/*, ../bots/coin.py, ../bots/thieves_greedy.py]
format: {kind: benchmark, baselines: [coin, thieves_greedy]}
deals: 50
marks:
  - {against: coin, score: 90%, points: 40}
  - {against: thieves_greedy, score: 60%, points: 60}
