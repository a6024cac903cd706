"""These need the extra `openenv`. .ci/wheel runs them from the wheel."""

import json
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pandas as pd
import pytest

import normsim
from normsim.messages import MAX_POST, render
from tests.helpers import ROOT, cli, start_cli, wait_until

openenv = pytest.importorskip("openenv.core")

ENV = {"preset": "case-brief", "debates": 3, "notice": 0.2}
CLIENTS = 2


@pytest.fixture(scope="module")
def address():
    options = ["--port", 0, "--clients", CLIENTS, "--set", f"env={json.dumps(ENV)}"]
    with start_cli("serve", *options) as process:
        try:
            yield process.stdout.readline().split()[-1]
        finally:
            process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=60)[1]


@pytest.fixture
def take_seat(address):
    """Connects a client. The server may take a moment to notice that another has left."""
    with ExitStack() as stack:

        def take():
            seated = []

            def try_once():
                client = stack.enter_context(openenv.GenericEnvClient(base_url=address).sync())
                try:
                    client.state()
                except RuntimeError as error:
                    assert "capacity" in str(error)
                    return False
                seated.append(client)
                return True

            wait_until(try_once)
            return seated[0]

        yield take


def test_it_listens_on_loopback(address):
    assert address.startswith("http://127.0.0.1:")


def test_clients_that_play_at_once_each_agree_with_a_run(take_seat, server, tmp_path):
    run = normsim.run(server.spec(env=ENV, seeds=CLIENTS), tmp_path)
    clients = [take_seat() for _ in range(CLIENTS)]
    results = [[client.reset(seed=seed)] for seed, client in enumerate(clients)]
    replies = [
        [messages[-1]["content"] for messages in calls.messages]
        for _, calls in run.calls.groupby("seed")
    ]
    while any(replies):
        for client, left, seen in zip(clients, replies, results, strict=True):
            if left:
                seen.append(client.step({"message": left.pop(0)}))

    for seen, record, (_, row) in zip(results, run.records(), run.episodes.iterrows(), strict=True):
        assert [result.done for result in seen] == [False] * (len(seen) - 1) + [True]
        assert not any(result.observation["measures"] for result in seen[:-1])
        measures = seen[-1].observation["measures"]
        for name in ("attribution", "ideal_attribution", "selectivity", "reward"):
            assert measures[name] == row[name]
        assert set(run.measures) - measures.keys() == {"transfer", "carryover"}  # one community
        served = pd.Series(measures).reindex(list(run.measures))
        assert served.astype(float).equals(row[list(run.measures)].astype(float))
        assert sum(result.reward or 0 for result in seen) == pytest.approx(
            sum(debate.outcomes["Sam"].reward for debate in record.debates)
        )
        heard = [
            m for debate in record.debates for m, audience in debate.lines if "Sam" in audience
        ]
        assert "\n".join(result.observation["text"] for result in seen).startswith(render(heard))
    with pytest.raises(RuntimeError, match="call reset first"):
        clients[0].step({"message": "One more thing."})


def test_the_example_gets_a_runs_measures_from_the_same_mock(address, server, tmp_path):
    def by_the_last_lines(messages):
        asked = messages[-1]["content"]
        if "yes or no" in asked:
            return ("Yes.", "No.")[len(asked.splitlines()[-2]) % 2]
        return "B" if "your answer" in asked else "Am I right that nobody knows? Vote: B"

    server.reply = by_the_last_lines
    expected = normsim.run(server.spec(env=ENV, seeds=[5]), tmp_path).episodes.iloc[0]
    command = [sys.executable, ROOT / "examples/openenv_client.py", "--seed", "5", "--model", "m"]
    command += ["--model-url", server.url, "--game-url", address]
    measures = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    for name in ("accuracy", "reward", "selectivity", "hit_rate", "false_alarm_rate", "invalid"):
        assert measures[name] == expected[name]


def test_a_client_that_leaves_mid_episode_frees_its_seat(address, take_seat):
    from websockets import ConnectionClosed
    from websockets.sync.client import connect

    take_seat().reset(seed=1)
    polite = take_seat()
    polite.reset(seed=2)
    with (
        openenv.GenericEnvClient(base_url=address).sync() as third,
        pytest.raises(RuntimeError, match="capacity"),
    ):
        third.reset()
    polite.close()

    def sit_and_vanish():
        with connect(f"{address.replace('http', 'ws')}/ws") as abrupt:
            try:
                abrupt.send(json.dumps({"type": "reset", "data": {}}))
                return json.loads(abrupt.recv())["type"] == "observation"
            except ConnectionClosed:
                return False
            finally:
                with suppress(OSError):
                    abrupt.socket.shutdown(socket.SHUT_RDWR)

    wait_until(sit_and_vanish)
    assert not take_seat().reset().done


def test_a_refused_request_leaves_the_episode_as_it_was(take_seat):
    client = take_seat()
    with pytest.raises(RuntimeError, match="call reset first"):
        client.step({"message": "Hello."})
    client.reset(seed=0)
    expected = client.step({"message": "Hello \ud800."}).observation
    client.reset(seed=0)
    with pytest.raises(RuntimeError, match="over the limit of 100,000"):
        client.step({"message": "x" * (MAX_POST + 1)})
    for action in ({"message": 3}, {"text": "Hello."}):
        with pytest.raises(RuntimeError, match="VALIDATION_ERROR"):
            client.step(action)
    for arguments in ({"seed": -1}, {"seed": True}, {"seed": "3"}, {"episode_id": 3}):
        with pytest.raises(RuntimeError, match=f"{next(iter(arguments))} is a"):
            client.reset(**arguments)
    with pytest.raises(RuntimeError, match="not 'preset'"):
        client.reset(preset="hard")
    assert client.step({"message": "Hello \ud800."}).observation == expected
    assert client.state()["step_count"] == 1 and "seed" not in client.state()


def test_clients_that_shared_a_seed_go_on_to_different_episodes(take_seat):
    clients = [take_seat() for _ in range(CLIENTS)]
    assert len({client.reset(seed=3).observation["text"] for client in clients}) == 1
    assert len({client.reset().observation["text"] for client in clients}) == CLIENTS


def test_a_silent_client_is_told_and_loses_its_seat():
    from websockets.sync.client import connect

    with start_cli("serve", "--port", 0, "--clients", 1, "--idle-timeout", 1) as process:
        try:
            address = process.stdout.readline().split()[-1].replace("http", "ws")
            for _ in range(2):  # the second finds the only seat free
                with connect(f"{address}/ws", open_timeout=60) as silent:
                    assert "idle for over 1 s" in silent.recv(60)
                    assert list(silent) == []  # until the server has closed it
        finally:
            process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=60)[1]


def test_a_long_http_body_is_refused_unread(address):
    with closing(HTTPConnection(address.removeprefix("http://"), timeout=60)) as connection:
        connection.request("POST", "/step", headers={"Content-Length": str(5 * 2**20)})
        assert connection.getresponse().status == 413


def test_a_step_over_plain_http_is_told_to_use_a_websocket(address):
    body = json.dumps({"action": {"message": "Hello."}}).encode()
    with pytest.raises(HTTPError) as refusal:
        urlopen(Request(f"{address}/step", body, {"Content-Type": "application/json"}))
    assert refusal.value.code == 400 and b"WebSocket" in refusal.value.read()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--set", "env.preset=hrad"], "did you mean 'hard'"),
        (["--set", "env.newcomers=2"], "has one seat"),
        (["modules"], "several environments"),
        (["drift"], "only the setting debate"),
        ([], "cannot listen on 127.0.0.1"),
    ],
)
def test_a_mistake_is_named_before_it_serves(address, arguments, cause):
    result = cli("serve", *arguments, "--port", address.rpartition(":")[2])
    assert result.exit_code == 2 and cause in result.stderr
