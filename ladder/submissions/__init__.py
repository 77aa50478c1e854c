"""What people hand in, and how it becomes a bot: zips, notebooks, folders and platforms' downloads."""
