"""What only Linux has. The rest of ladder reaches it through seats/machine.py."""
