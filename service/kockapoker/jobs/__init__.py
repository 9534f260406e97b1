"""Background jobs: the turn clock, the webhook sender, and the runner that starts them."""
