# Run this as often as you like, and publish its report.
game: thieves
roster: ../roster.csv
bots: [../entries/*, ../bots/thieves_greedy.py, ../bots/thieves_memory.py]
format: {kind: benchmark, baselines: [thieves_greedy, thieves_memory]}
deals: 50
marks:  # the template earns 0 and the tutorial's bot 40, so the rest takes a student's own ideas
  - {against: thieves_greedy, from: 60%, score: 90%, points: 40}
  - {against: thieves_memory, from: 50%, score: 80%, points: 60}
