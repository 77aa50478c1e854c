"""What was asked for: YAML in, a typed Config out."""
