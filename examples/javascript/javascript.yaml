game: sticky-fingers
bots: [eager, ../../bots/coin.py]
matches: 100
seed: 0
isolation: best
