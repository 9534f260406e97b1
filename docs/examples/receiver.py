"""A webhook receiver that checks each message and prints it: `python receiver.py PORT WEBHOOK_SECRET`.

It needs Flask and standardwebhooks.
"""

import json
import sys

from flask import Flask, abort, request
from standardwebhooks import Webhook, WebhookVerificationError

app = Flask(__name__)
port, secret = sys.argv[1:]


@app.post("/webhook")
def receive():
    try:
        message = Webhook(secret).verify(request.get_data(), dict(request.headers))
    except WebhookVerificationError:
        abort(401)
    print(json.dumps(message), flush=True)
    return "", 204


app.run(port=int(port))
