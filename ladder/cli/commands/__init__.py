"""One thin module for each subcommand. They are listed, with their summaries, in cli/__init__.py."""
