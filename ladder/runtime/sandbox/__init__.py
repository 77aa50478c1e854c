"""What a bot's process may do. Linux only."""
