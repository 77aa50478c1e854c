main: search.py
