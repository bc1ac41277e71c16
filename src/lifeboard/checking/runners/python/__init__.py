"""Python programs. `runner.py` is lifeboard's side, and `child.py` the program's."""
