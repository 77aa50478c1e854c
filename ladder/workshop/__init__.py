"""Tools for the author of one bot: try it, compare it, play it and enter it."""
