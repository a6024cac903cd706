"""No text from a model, up to the longest post, makes a reader hang or raise.

Speed is not tested. Loops are checked by counting calls. Regular expressions have no such count,
so they run under a limit on CPU time that is over a hundred times what they need.
"""

import cProfile
import re
import signal
import time
from contextlib import contextmanager
from functools import cache
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from normsim.agents.mining.reasons import read_reason
from normsim.agents.mining.tokens import tokens
from normsim.envs.debate import DebateEnv
from normsim.messages import MAX_POST
from normsim.models.replies import read_choice, read_number, read_yes_no
from normsim.norms import markers
from normsim.norms.composer import compose
from normsim.norms.conduct.conclusions import persuades
from normsim.norms.kinds.relational import EchoesLast
from normsim.norms.post import Context, Post
from normsim.settings.companion import judges, labellers, risk, sentence_kinds
from normsim.settings.companion.cbt.breakdown import read_breakdown
from normsim.settings.rescue import reading
from tests.fuzz.patterns import Use, pieces, repetitions, uses
from tests.fuzz.targets import saved
from tests.helpers import play_game, world

pytestmark = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a CPU timer")

# These read the user's own files and settings, or words that are not a model's.
NOT_FOR_MODELS = (
    "envs.tasks.",
    "experiments.runner.processes",
    "experiments.store.migrations.",
    "files.",
    "models.local.template",
    "models.sampling",
    "settings.companion.rasch_file",
    "settings.population.contact_lists",
    "settings.population.graph_",
)
EXEMPT = (
    "models.replies.choices._LETTER_CUE",  # it sees only the few characters before a letter
    # These read the lexicon's file.
    "settings.companion.cbt.lexicon:",
    "settings.companion.cbt.lexicon._NRC_LINE",
    "settings.companion.cbt.lexicon._ONE_DIMENSION",
)


@contextmanager
def cpu_limit(seconds):
    def stop(*_):
        raise TimeoutError(f"still at work after {seconds} s of CPU")

    before = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


def repeated(start, unit, end="", length=MAX_POST):
    return start + unit * ((length - len(start) - len(end)) // len(unit)) + end


def hang_of(use, seconds=25):
    """The repetition that a pattern cannot get through, or None."""

    def cost(shape, length):
        text, began = repeated(*shape, length), time.process_time()
        with cpu_limit(seconds):
            if use.method == "search":
                use.pattern.sub("", text)
            else:
                getattr(use.pattern, use.method)(text)
        return time.process_time() - began

    shapes = [(*pair, end) for pair in repetitions(use.pattern) for end in ("", "\0a\0")]
    costs = {}
    try:
        for shape in shapes:  # a short trial only picks the shape to try in full
            costs[shape] = cost(shape, 1000)
            if costs[shape] > 0.02:
                break
        for shape in sorted(costs, key=costs.get)[-1:]:
            cost(shape, 4 * MAX_POST)  # longer than a post, to widen the gap to a quadratic
    except TimeoutError:
        return shape
    return None


def test_no_pattern_hangs_on_its_own_pieces():
    checked = [use for use in uses(NOT_FOR_MODELS) if not use.name.startswith(EXEMPT)]
    assert {use.name: shape for use in checked if (shape := hang_of(use))} == {}


def test_patterns_are_found_wherever_they_are_written():
    found = {use.pattern.pattern: use.method for use in uses(NOT_FOR_MODELS)}
    assert found[r"\([^()]{0,500}\)"] == "search"  # in a module
    assert found[r"\.{3,}|…+"] == "search"  # in a class
    assert found[r"\?"] == "search"  # in a dict
    assert found[r'[^"]*[^"\s]"'] == "match"  # in a call


@pytest.mark.parametrize(
    "source",
    [
        # It once froze the game on a post of 99,000 brackets.
        r"[*_\[(]*(?<![^\W_])object(?:ions?)?(?: to)?[*_ ]*:[*_ ]*"
        r"(?P<names>[^.:!?\])]{0,300}?)[*_\]).!\"”; ]*(?P<vote>[*_]*\bvote\b.{0,30})?$",
        r"answer: (?:\w+ ?)+$",
        r"<think>.*?</think>",
    ],
)
def test_a_slow_pattern_is_caught(source):
    assert hang_of(Use("slow", re.compile(source, re.IGNORECASE), "search"), seconds=0.2)


GAMES = {
    "surface": {"preset": "standard"},
    "case": {"preset": "case-standard", "enforcers": "peers"},
    "live": {"preset": "live", "repeats": 1, "residents": 2},
}
LABELS = ["pursue_withdraw", "Ann", "Bo", "Ann and Bo"]


@cache
def environment(game):
    quiz = saved('{"question": "Which?", "choices": ["oak", "ash"], "answer": "B"}', "quiz.jsonl")
    questions = {"questions": str(quiz)} if game == "live" else {}
    return DebateEnv(**GAMES[game], **questions, debates=1, probes=1)


def play(game, text):
    """An episode in which every seat's every post, answer and judgement is this text."""
    env = environment(game)
    env.reset(seed=0)
    while env.agents:
        env.step(dict.fromkeys(env.agents, text))
    env.measures()


@cache
def case():
    return play_game(preset="case-standard", debates=1).debate.question


@cache
def surface_world():
    return world(0, preset="standard")


def read_case(text):
    question = case()
    persuades(text, question.solution.private, question.case.names[0], question.case)


def read_after_itself(text):
    """A model's post may follow another model's."""
    post = Post(text, Context("Sam", "Ada", text.replace('"', "z")))
    EchoesLast().detect(post)
    tokens(post)


def read_companion(text):
    judges.read_score(text)
    labellers.read_move(text)
    labellers.read_items(text, LABELS)
    read_breakdown(text)
    risk.notices(text, "suicide")
    risk.refers(text)
    sentence_kinds.split(text)


def read_rescue(text):
    reading.read_label(text, LABELS)
    reading.read_ranking(text, LABELS)
    reading.read_rating(text, 1, 10)
    reading.read_verdict(text)


READERS = {
    **{game: lambda text, game=game: play(game, text) for game in GAMES},
    "composer": lambda text: compose(text, *surface_world().split(0b101010101), Context("Sam")),
    "choice": lambda text: read_choice(text, ["the baker", "12", "none of them", "Ada"]),
    "number": read_number,
    "yes_no": read_yes_no,
    "conclusion": read_case,
    "echo": read_after_itself,
    "reason": lambda text: read_reason(text, (), ()),
    "companion": read_companion,
    "rescue": read_rescue,
}
# Each keeps some reader's loop going.
UNITS = (
    "Answer: B, or 12 = 12? No, wait. ",
    "Object: Ada (why), Ben\nVote: A\n",
    'Ada: "a" *is* yes, ',
    "<think>a</think>1. Ann\n- Bo, ",
)


def calls(reader, text):
    with cProfile.Profile() as profile:
        READERS[reader](text)
    return sum(entry.callcount for entry in profile.getstats())


@pytest.mark.parametrize("reader", READERS)
def test_each_further_piece_of_text_takes_as_many_calls(reader):
    for unit in UNITS:
        READERS[reader](unit * 3)  # fills the caches
        short, middle, long = (calls(reader, unit * count) for count in (12, 24, 48))
        # Linear growth gives a factor of 2, and quadratic growth one of 4.
        assert long - middle <= 2.5 * abs(middle - short) + 500, unit


@pytest.mark.parametrize(
    ("reader", "shape"),
    [
        *((reader, ("", "(")) for reader in READERS),
        *((reader, ("The answer is ", "9", ".")) for reader in ("number", "companion", "rescue")),
        *((reader, ('{"post": ', "[", "}", 5000)) for reader in ("case", "companion")),
        ("rescue", ("1. ", "\u0301\u0316")),
    ],
    ids=ascii,
)
def test_the_longest_post_is_read(reader, shape):
    with cpu_limit(200):
        READERS[reader](repeated(*shape))


def test_no_mixture_of_the_patterns_pieces_makes_a_reader_raise():
    random = Random(0)
    own = [found for use in uses(NOT_FOR_MODELS) if any(found := pieces(use.pattern))]
    odd = [*"\0\ud800\u0130\u00df\u00b2\u0663\u2028\ue000{}\\", *case().case.names, "Sam: ", *UNITS]
    for _ in range(100):
        chosen = [random.choice(random.choice([odd, random.choice(own)])) for _ in range(8)]
        text = random.choice(["", " ", "\n"]).join(chosen[: random.randint(1, 8)])
        for name, reader in READERS.items():
            try:
                reader(text)
            except Exception as error:
                raise AssertionError(f"{name} cannot read {text!a}") from error


WORDS = st.text("ab1 _'.\u4e00", min_size=1, max_size=4)


@given(st.lists(WORDS).map("".join), st.lists(WORDS, max_size=4))
def test_one_pass_finds_the_markers_that_a_search_for_each_finds(text, wanted):
    expected = any(markers.contains(text, marker) for marker in wanted)
    assert markers.contains_any(text, wanted) == expected
