"""The coach's exact solver: tables of expected points, and the advice, reviews and bots that use them."""
