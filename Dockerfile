# Any Debian-like image with Python 3.11 to 3.14 and its venv module will do.
ARG BASE_IMAGE=python:3.11-slim-bookworm

FROM ${BASE_IMAGE} AS build
COPY pyproject.toml README.md constraints.txt /source/
COPY migrations /source/migrations
COPY service /source/service
RUN python3 -m venv /opt/kockapoker \
    && /opt/kockapoker/bin/pip install --no-cache-dir --constraint /source/constraints.txt '/source[postgres,redis]' \
    && KOCKAPOKER_CACHE_DIR=/opt/kockapoker/tables /opt/kockapoker/bin/kockapoker build-tables

FROM ${BASE_IMAGE}
COPY --from=build /opt/kockapoker /opt/kockapoker
COPY deploy/entrypoint.sh /opt/kockapoker/bin/entrypoint.sh
# The odds of house rules are built on first need, beside the other tables.
RUN useradd --uid 10001 --no-create-home kockapoker && install -d -o kockapoker -m 700 /data \
    && chown kockapoker /opt/kockapoker/tables
ENV PATH=/opt/kockapoker/bin:$PATH \
    KOCKAPOKER_DATABASE_URL=sqlite:////data/games.db \
    KOCKAPOKER_CACHE_DIR=/opt/kockapoker/tables
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=30s CMD ["python3", "-c", "import os, urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:%s/readyz' % (os.environ.get('PORT') or 8000), timeout=10)"]
ENTRYPOINT ["sh", "/opt/kockapoker/bin/entrypoint.sh"]
CMD ["serve", "--host", "0.0.0.0"]
