"""How one bot runs. The referee sees only the BotConnection of connection.py."""
