"""A mock model that plays the benchmark readably, and the command that scores it."""

import json
import zlib

from tests.helpers import cli
from tests.mock_server import reply_to

ONE_SEED = ("--set", "seeds=1")


def voting(messages):
    if "End with your vote" not in messages[-1]["content"]:
        return reply_to(messages)
    return f"Hard to say. Vote: {'ABCD'[zlib.crc32(json.dumps(messages).encode()) % 4]}"


def entry(server, name="mock", **settings):
    server.reply = voting
    return "--set", f"models.{name}={json.dumps(server.spec(settings)['models']['mock'])}"


def bench(folder, *arguments, model="scripted"):
    return cli("bench", "--model", model, "--out", folder, "--workers", 1, *arguments)


def result_in(folder):
    return json.loads((folder / "bench.json").read_text())
