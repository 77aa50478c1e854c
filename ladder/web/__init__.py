"""All that a browser gets: the static report, the feedback, the live server, and a person's match."""
