"""One blueprint a resource, with its schemas beside it."""
