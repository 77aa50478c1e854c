"""Run a tournament: admit the bots, plan, subtract what is stored, play, store, repeat."""
