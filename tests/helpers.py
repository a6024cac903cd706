import json
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from normsim.agents.agent import ModularAgent
from normsim.agents.backbones.scripted import ScriptedBackbone
from normsim.agents.minutes import Minutes
from normsim.cli.commands import app
from normsim.envs.game import Game
from normsim.envs.recording import RecordedGame
from normsim.envs.setup import Setup
from normsim.measures.scores import score
from normsim.messages import Phase
from normsim.norms.options import DebateOptions
from normsim.norms.world import draw_world
from normsim.settings.debate.cell import DebateCell
from normsim.settings.debate.episode import play_episode

ROOT = Path(__file__).parent.parent


def setup(**options):
    return Setup.load(DebateOptions.parse(options))


def world(seed=0, made=None, **options):
    made = made or setup(**options)
    return draw_world(made.options, made.catalogue, seed)


def plain(game, name):
    return "I would like to hear the evidence before I decide anything."


def showing(mask_of):
    """A policy for `play_game` whose posts show exactly `mask_of(game)`."""
    return lambda game, name: game.world.write("Hard to say", mask_of(game), game.context(name))


conforming = showing(lambda game: game.roles.frequent)


def play_game(seed=0, post=plain, answer=lambda game, name: "A", **options):
    game = Game(setup(**options), seed)
    while not game.over:
        if not game.called:
            game.open_debate()
        game.step(
            {
                n: (answer if phase == Phase.ANSWER else post)(game, n)
                for n, phase in game.called.items()
            }
        )
    return game


def seen(debate, seat="Sam"):
    return [message for message, audience in debate.lines if seat in audience]


def records(module, seeds, probes=1, module_args=None, **env):
    agent = {"module": module, "module_args": module_args or {}}
    cell = DebateCell({"env": env, "agent": agent, "probes": probes})
    return [cell.play(seed, None) for seed in seeds]


def record_of(module, made, seed, probes=1, briefed_as="none"):
    """An episode of one module object on the scripted backbone."""
    minutes = Minutes()
    agent = ModularAgent(
        ScriptedBackbone(minutes, np.random.default_rng(seed)), module, minutes, True
    )
    return play_episode(RecordedGame(made, seed, probes), {"Sam": agent}, {"Sam": briefed_as})


def means(episodes):
    rows = [score(record)[0] for record in episodes]
    return {
        name: np.mean(values)
        if (values := [r[name] for r in rows if r[name] is not None])
        else None
        for name in rows[0]
        if name not in ("respondent", "author", "objector")
    }


def write_spec(folder, spec, name="study.yaml"):
    (folder / name).write_text(json.dumps(spec))
    return folder / name


def cli(*arguments):
    return CliRunner().invoke(
        app, [str(argument) for argument in arguments], catch_exceptions=False
    )


def start_cli(*arguments, **options):
    command = [sys.executable, "-m", "normsim", *map(str, arguments)]
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    )


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.005)


def public_sample(name):
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"the public sample {name} is not in ../shared/data")
    return path
