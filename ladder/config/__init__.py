"""YAML in, a typed Config out."""
