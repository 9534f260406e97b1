"""This is separate from its test, so that new processes can import it."""

from kockapoker.settings import database_url
from kockapoker.store.migrate import migrate


def migrate_each(urls, barrier):
    for url in urls:
        barrier.wait(60)
        migrate(database_url(url))
