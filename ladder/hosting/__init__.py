"""A ladder that takes uploads and plays by itself, apart from what a browser gets."""
