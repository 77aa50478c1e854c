"""Files for a new ladder and a new bot, and a test of the machine that they are to run on."""
