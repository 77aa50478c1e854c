# The standing Sticky Fingers ladder. Every bot in ../bots that plays it is entered.
game: sticky-fingers
players: 4
bots: ../bots/*
format: {kind: round-robin, tables_per_bot: 40}
deals: 16       # a table, each played from every seat; for a class of 100, 5 is plenty
