# A knockout of the best eight in thieves.yaml, on deals of its own. Run thieves.yaml first.
game: thieves
bots: [../entrants/thieves/*, ../bots/*]
format: {kind: knockout, seeding: thieves.yaml, size: 8}
deals: 50
