run: node bot.js
games: [sticky-fingers]
