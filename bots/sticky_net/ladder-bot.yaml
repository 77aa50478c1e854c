main: sticky_net.py
