"""Running somebody's program in a sandbox. `runner.py` has what the languages have in common."""
