"""Tools for the author of one bot: check, compare, debug, play against and submit it."""
