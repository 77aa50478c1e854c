"""Files for a new ladder, and for a new bot."""
