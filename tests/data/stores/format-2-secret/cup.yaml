game: sticky-fingers
rules: {max_rounds: 5}
bots: bots/*
format: {kind: benchmark, baselines: [coin]}
marks: [{against: coin, score: 50%, points: 10}]
deals: 2
seed: secret
isolation: process
output: out
