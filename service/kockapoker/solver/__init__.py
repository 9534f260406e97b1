"""The exact coach: tables of expected totals, and the advice, reviews and bots that read them."""
