# The standing Sticky Fingers ladder: the entrants, and every house bot that plays it.
game: sticky-fingers
players: 4
bots: [../entrants/sticky-fingers/*, ../bots/*]
format: {kind: round-robin, tables_per_bot: 40}
deals: 16       # a table, each played from every seat; for a class of 100, 5 is plenty
