"""The HTTP layer: routes, schemas, middleware, per-client limits and the OpenAPI document."""
