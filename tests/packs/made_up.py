"""Secrets made at run time, so that no scanner takes the tests for a leak."""

import base64
import json
import random
import string

LETTERS = string.ascii_letters + string.digits
HEX = "0123456789abcdef"


def run(length, alphabet=LETTERS, seed=0):
    return "".join(random.Random(f"{length}{alphabet}{seed}").choices(alphabet, k=length))


def signed_token(seed=0):
    parts = ({"alg": "HS256"}, {"sub": run(12, seed=seed)})
    encoded = [base64.urlsafe_b64encode(json.dumps(part).encode()).decode().rstrip("=") for part in parts]
    return ".".join([*encoded, run(43, seed=seed)])


API_KEY = "sk-" + run(48)
HEX_KEY = run(32, HEX)
PASSWORD = "Birch" + run(4, string.digits) + "-qZ"
