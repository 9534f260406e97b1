"""The rules of the game. This package uses the standard library only, with no I/O, clock or randomness."""
