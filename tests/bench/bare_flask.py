"""The baseline for scoring: the least that a Flask view can do."""

from flask import Flask

app = Flask(__name__)


@app.get("/v1/scores")
def scores():
    return "{}"
