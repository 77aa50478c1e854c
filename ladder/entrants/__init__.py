"""Who plays: find the bots, copy them, and admit them."""
