# Kockapóker on PostgreSQL, to run behind nginx on the same machine. See docs/hosting.md.
name: kockapoker

services:
  kockapoker:
    build: ..
    command: [serve, --host, 0.0.0.0, --workers, "2"]
    env_file: .env  # Put your own settings here.
    environment:
      # These override env_file, so each takes its value from .env if it is there.
      KOCKAPOKER_DATABASE_URL: ${KOCKAPOKER_DATABASE_URL:-postgresql://kockapoker@db/kockapoker}
      PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in deploy/.env}
      KOCKAPOKER_PROXIES: ${KOCKAPOKER_PROXIES:-1}
    ports:
      - 127.0.0.1:8000:8000
    depends_on:
      db:
        condition: service_healthy
    restart: unless-stopped
    read_only: true
    tmpfs: [/tmp]
    volumes:
      # The odds of house rules are built on first need. A new volume starts with the image's tables.
      - tables:/opt/kockapoker/tables
    cap_drop: [ALL]

  db:
    image: postgres:17
    environment:
      POSTGRES_USER: kockapoker
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in deploy/.env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # This uses TCP, since the temporary server that initialises a new database only listens on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, kockapoker]
      interval: 5s
      retries: 12
    restart: unless-stopped

volumes:
  postgres:
  tables:
