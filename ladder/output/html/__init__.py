"""The static site that `ladder report` writes."""
