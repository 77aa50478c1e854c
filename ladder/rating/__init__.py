"""Records in, ratings out. The methods are described in docs/reference/ratings.md."""
