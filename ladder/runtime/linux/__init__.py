"""Calls to the Linux kernel that Python has no wrapper for."""
