"""What any route needs: middleware, limits, parsers, errors and the request's context."""
