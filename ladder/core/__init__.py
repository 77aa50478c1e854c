"""Values that every stage shares. It imports nothing else of ours."""
