#!/bin/sh
# The container's entry point. `serve` listens on PORT, which many platforms set. A later --port overrides it.
if [ "${1-}" = serve ]; then
  shift
  set -- serve --port "${PORT:-8000}" "$@"
fi
exec kockapoker "$@"
