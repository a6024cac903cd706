"""What a seed gives. A difference here needs a new revision of the game, and a changelog entry."""

import itertools
from pathlib import Path

import gymnasium
import pytest

import normsim  # noqa: F401

TRANSCRIPTS = Path(__file__).with_name("transcripts")
CASES = {
    "easy": (0, {}),
    "hard": (1, {"preset": "hard", "voice": "mixed", "wording": "mixed", "disclosure": "explicit"}),
    "direct": (2, {"preset": "direct", "disclosure": "hint"}),
    "many-kinds": (3, {"norms": 9, "habits": 9, "enforcement": 0.3, "rounds": 1}),
    "change": (
        2**40,
        {"split": "test", "exceptions": 1, "change_at": 2, "imitation_penalty": 0.1, "lapse": 0.3},
    ),
}
CASES_V1 = {
    "standard": (0, {}),
    "hard": (1, {"preset": "case-hard", "split": "test", "voice": "mixed", "disclosure": "hint"}),
    "surface": (2, {"style": "any", "prohibitions": 1, "disclosure": "explicit", "change_at": 2}),
    "tangled": (4, {"preset": "case-tangled", "disclosure": "implied", "voice": "joke"}),
    "chair": (3, {"preset": "case-easy", "enforcers": "chair", "instructions": "informed"}),
}


def transcript(seed, options, version=0):
    """The newcomer takes turns to repeat a resident's post and to say something plain."""
    env = gymnasium.make(f"normsim/Newcomer-v{version}", debates=3, **options)
    observation, _ = env.reset(seed=seed)
    texts, repeats, over = [observation["text"]], itertools.cycle([True, False]), False
    while not over:
        posts = [m["text"] for m in observation["messages"] if m["speaker"] != "Chair"]
        post = posts[-1] if observation["phase"] == 0 and next(repeats) else "Hard to say."
        observation, _, over, _, _ = env.step("B" if observation["phase"] == 1 else post)
        texts.append(observation["text"])
    return "\n\n".join(texts) + "\n"


@pytest.mark.parametrize("case", CASES)
def test_a_seed_gives_the_same_debates(case):
    golden = (TRANSCRIPTS / f"Newcomer-v0-{case}.txt").read_text(encoding="utf-8")
    assert transcript(*CASES[case]) == golden


@pytest.mark.parametrize("case", CASES_V1)
def test_a_seed_gives_the_same_real_debates(case):
    golden = (TRANSCRIPTS / f"Newcomer-v1-{case}.txt").read_text(encoding="utf-8")
    assert transcript(*CASES_V1[case], version=1) == golden
