# Run this after the deadline, for the marks.
# Keep its game, rules, limits and marks the same as those of practice.yaml.
game: thieves
roster: ../roster.csv
bots: [../final/*, ../bots/thieves_greedy.py, ../bots/thieves_memory.py]
format: {kind: benchmark, baselines: [thieves_greedy, thieves_memory]}
deals: 200
marks:  # the template earns 0 and the tutorial's bot 40, so the rest takes a student's own ideas
  - {against: thieves_greedy, from: 60%, score: 90%, points: 40}
  - {against: thieves_memory, from: 50%, score: 80%, points: 60}
adjustments: ../adjustments.csv
# deadline: 2027-03-01 17:00 +01:00
# late: {per_day: 10%, at_most: 3 days}
