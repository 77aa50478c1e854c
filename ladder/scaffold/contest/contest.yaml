# The ladder that entrants upload to. Start it with `ladder host`.
game: thieves
bots: [../entries/*, ../bots/coin.py, ../bots/thieves_greedy.py]
format: {kind: round-robin, tables_per_bot: 40}
deals: 20
deadline: $deadline
host:
  join: true
  uploads_per_day: 20
  # url: https://ladder.example.org
