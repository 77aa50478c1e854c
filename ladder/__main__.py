import os
import sys

if __name__ == "__main__":
    # `python -m` puts the current folder first, where a bot called random.py would hide the real module.
    if sys.path[0] == os.getcwd() != os.path.dirname(os.path.dirname(__file__)):
        del sys.path[0]

    from ladder.cli import main

    main(prog_name="ladder")
