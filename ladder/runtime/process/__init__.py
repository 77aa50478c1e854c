"""Start, time and stop a bot's process, whatever its language."""
