#!/bin/bash
# For /usr/local/bin/kockapoker: runs a command with the service's user, folder and settings.
# systemd would expand variables in the arguments, so each dollar sign is doubled.
exec sudo systemd-run --pipe --quiet --collect --uid=kockapoker --working-directory=/var/lib/kockapoker \
  --setenv=KOCKAPOKER_DATABASE_URL=sqlite:////var/lib/kockapoker/games.db \
  --setenv=KOCKAPOKER_CACHE_DIR=/var/cache/kockapoker \
  --property=EnvironmentFile=-/etc/kockapoker.env \
  /opt/kockapoker/bin/kockapoker "${@//\$/\$\$}"
