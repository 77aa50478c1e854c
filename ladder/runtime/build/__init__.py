"""Build a bot by the `build` of its ladder-bot.yaml, which is a stranger's code too."""
