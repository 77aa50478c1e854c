# The standing Thieves ladder: the entrants, and every house bot that plays Thieves.
game: thieves
bots: [../entrants/thieves/*, ../bots/*]
format: {kind: round-robin, tables_per_bot: 40}
deals: 100      # a table, each played from both seats; for a class of 100, 20 is plenty
