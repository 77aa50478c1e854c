"""Bots in any language, which speak one JSON object a line."""
