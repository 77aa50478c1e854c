"""All that people and programs read. It draws and escapes, and leaves sums to analysis/."""
