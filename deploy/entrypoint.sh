#!/bin/sh
# The container's entry point. `serve` listens on PORT, which many platforms set. A later --port overrides it.
file=/data/games.db

is_scoring_only() {
  printf '%s\n' "${KOCKAPOKER_SCORING_ONLY-}" | grep -Eiqx '[[:space:]]*(on|true|yes|1)[[:space:]]*'
}

if [ "${1-}" = serve ]; then
  # A platform that provides a database seldom keeps a container's files.
  if [ -n "${DATABASE_URL-}" ] && [ "${KOCKAPOKER_DATABASE_URL-}" = "sqlite:///$file" ] &&
    [ ! -e "$file" ] && ! is_scoring_only; then
    echo "kockapoker: DATABASE_URL is set, but the games would go to a new SQLite file, $file," \
      "and be lost with the container. To use that database, set KOCKAPOKER_DATABASE_URL to the same URL." \
      "To use SQLite, mount a volume at /data, and run the command migrate once, which creates the file." >&2
    exit 1
  fi
  shift
  set -- serve --port "${PORT:-8000}" "$@"
fi
exec kockapoker "$@"
