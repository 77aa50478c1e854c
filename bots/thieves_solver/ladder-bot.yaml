main: thieves_solver.py
