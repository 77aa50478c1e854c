"""Files for a new ladder and a new bot, and running a ladder on GitHub."""
