game: sticky-fingers
players: 3
rules: {preset: boxed, max_rounds: 5}
bots: bots/*
deals: 1
isolation: process
output: out
