"""Matlab programs, in GNU Octave. `runner.py` is lifeboard's side, and driver/ the program's."""
