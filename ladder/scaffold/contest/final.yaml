# Run this once uploads have closed. Its deals are its own, so nobody's luck on the ladder carries over.
# Keep its game, rules, limits and any `exclude` the same as those of contest.yaml.
game: thieves
bots: ../entries/*
deals: 100
