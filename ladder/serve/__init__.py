"""`ladder serve`: the report's pages from a local server, live, and matches for a person to play."""
