game: sticky-fingers
bots:
  - {name: eager, command: [node, bot.js], files: [bot.js], trusted: true}
  - ../../bots/coin.py
matches: 100
seed: 0
