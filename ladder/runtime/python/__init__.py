"""Bots written in Python: in a process of their own, or in this one."""
