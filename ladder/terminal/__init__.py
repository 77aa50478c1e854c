"""All that the commands print, for people and for programs. It lays results out, and works none out."""
