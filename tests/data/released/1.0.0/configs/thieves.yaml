# The standing Thieves ladder. Every bot in ../bots that plays Thieves is entered.
game: thieves
bots: ../bots/*
format: {kind: round-robin, tables_per_bot: 40}
deals: 100      # a table, each played from both seats; for a class of 100, 20 is plenty
