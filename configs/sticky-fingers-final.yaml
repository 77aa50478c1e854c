# A knockout of the best eight in sticky-fingers.yaml, on deals of its own. Run sticky-fingers.yaml first.
game: sticky-fingers
players: 4
bots: [../entrants/sticky-fingers/*, ../bots/*]
format: {kind: knockout, seeding: sticky-fingers.yaml, size: 8}
deals: 16
