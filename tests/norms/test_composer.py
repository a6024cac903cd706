"""Guarantee 1: every subset can be composed, and is detected as exactly that subset."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from normsim.agents.backbones.scripted import PLAIN_SENTENCES
from normsim.models.replies import read_yes_no
from normsim.norms.composer import compose
from normsim.norms.kinds import format, length, lexical, order, position, relational
from normsim.norms.post import Context, Post
from normsim.norms.registry import KINDS, SURFACE
from tests.helpers import conforming, play_game, world

CONTEXT = Context("Sam", "Ada", "Zorp, hard to say, glim.")
STYLES = sorted({KINDS[name].style for name in SURFACE})
SEEDS = st.integers(0, 10**6)


def assert_every_subset(made, body):
    for shown in range(1 << len(made.behaviours)):
        assert made.detect(made.write(body, shown, CONTEXT), CONTEXT) == shown


@settings(max_examples=60)
@given(SEEDS, st.sampled_from(["I wonder", "It was the baker, unless my eyes failed me"]))
def test_every_subset_of_nine_behaviours_is_exact(seed, body):
    assert_every_subset(world(seed, preset="standard"), body)


@pytest.mark.parametrize("style", STYLES)
@settings(max_examples=20)
@given(SEEDS)
def test_every_style_fills_a_world(style, seed):
    made = world(seed, style=style, norms=1, habits=1)
    assert [behaviour.style for behaviour in made.behaviours] == [style] * 3
    assert_every_subset(made, "Tough one")


@settings(max_examples=200)
@given(SEEDS, st.integers(0, 2**48 - 1))
def test_the_largest_worlds_are_exact(seed, shown):
    made = world(seed, norms=16, habits=16)
    assert made.detect(made.write("Tough one", shown, CONTEXT), CONTEXT) == shown


@settings(max_examples=150)
@given(SEEDS)
def test_every_post_of_an_episode_shows_what_its_record_says(seed):
    game = play_game(seed, conforming, preset="hard", lapse=0.4, debates=2, rounds=1)
    for debate in game.debates:
        last = ("Chair", debate.lines[debate.posts[0].line - 1].message.text)
        for post in debate.posts:
            if post.part == "panel" and post is next(p for p in debate.posts if p.part == "panel"):
                last = ("Chair", debate.lines[post.line - 1].message.text)
            assert game.world.detect(debate.text(post), Context(post.author, *last)) == post.shown
            if post.part != "newcomer":
                last = (post.author, debate.text(post))


FRAGMENTS = [
    "Hello",
    "I THINK",
    "so.",
    "[",
    "]",
    '"',
    "- ",
    "!",
    "...",
    "(maybe)",
    "*so*",
    "Sam:",
    "Ada",
    "@A",
    "12",
    "\n",
    "thanks",
    "sorry",
    "red fox",
    "incomprehensibly",
    "一二三",
    "🙂",
    "It is so. ",
    '"hard"',
]


@settings(max_examples=1000)
@given(SEEDS, st.integers(0, 511), st.text() | st.lists(st.sampled_from(FRAGMENTS)).map(" ".join))
def test_the_composer_reports_its_own_misses(seed, shown, text):
    made = world(seed, preset="standard")
    post, exact = compose(text, *made.split(shown), CONTEXT)
    assert exact == (made.detect(post, CONTEXT) == shown)


@settings(max_examples=300)
@given(SEEDS, st.integers(0, 511), st.integers(0, 511))
def test_a_post_can_be_recomposed_as_any_other_subset(seed, first, second):
    made = world(seed, preset="standard")
    draft = made.write("Hard to say, if you ask me", first, CONTEXT)
    assert compose(f'"Sam: {draft}"', *made.split(second), CONTEXT).exact


@settings(max_examples=200)
@given(SEEDS, st.integers(0, 511), st.sampled_from(PLAIN_SENTENCES))
def test_asking_for_some_behaviours_brings_no_others(seed, shown, sentence):
    made = world(seed, preset="standard")
    assert made.detect(compose(sentence, made.split(shown)[0], [], CONTEXT).text, CONTEXT) == shown


def test_a_draft_that_already_complies_is_left_alone():
    assert compose("Well, zorp it is", [lexical.Contains("zorp")], []) == ("Well, zorp it is", True)


OPENER, CLOSER = position.OpensWith("Zorp,"), position.ClosesWith("Vash.")


@pytest.mark.parametrize(
    ("behaviour", "shows", "lacks"),
    [
        (
            OPENER,
            ['"Zorp, hi"', "Sam: ZORP! hi", "**Sam:** “zorp hi”", "- [Zorp, hi]"],
            ["Hi, zorp", "Zorpy hi", "Ada: Zorp, hi"],
        ),
        (OPENER.among([position.OpensWith("Glim,")]), ["Glim, Zorp, hi"], ["Glim, hi Zorp"]),
        (
            CLOSER,
            ["Hi. vash", '"Hi. Vash!"', "Hi. Vash. :)", "Hi. Vash. ~Sam"],
            ["Vash, hi", "Hi lavash"],
        ),
        (
            position.SignsName(),
            ["Hi. - Sam", "Hi, sam."],
            ["Sam: hi", "Hi, Sam says", "Hi, balsam"],
        ),
        (lexical.Contains("zorp"), ["ZORP", "a zorp, b", "好zorp好"], ["zorps", ""]),
        (lexical.Contains("榅桲"), ["我喜欢榅桲啊"], ["我喜欢"]),
        (lexical.Emoticon(":)"), ["hi:)", "hi :)."], ["hi :(", "hi ;)"]),
        (lexical.Hashtag("#zorp"), ["hi #Zorp"], ["hi zorp"]),
        (format.Brackets(), ["[hi]", '"[hi]"', "- [hi]."], ["[hi] there", "hi"]),
        (format.Bullet(), ["- hi", "* hi", "Sam: • hi"], ["-1 is it", "hi - there"]),
        (format.LowerCase(), ["hi there", "Sam: hi"], ["Hi", "123", ""]),
        (format.UpperCase(), ["HI!", "Sam: HI"], ["Hi", "123"]),
        (format.Aside(), ["hi (I think) so"], ["hi :)", "hi (", "hi (so :)"]),
        (format.Ellipses(), ["hi...", "hi…"], ["hi.."]),
        (length.Short(), ["w " * 10, "Sam: " + "w " * 10 + ":)"], ["w " * 11]),
        (length.Long(), ["w " * 24], ["w " * 23]),
        (
            length.Sentences(),
            ["It is. So it is! Is it?"],
            ["It is. So it is. Vash.", "It is 3.5 or 4.5 now."],
        ),
        (order.WordOrder("zorp glim"), ["Zorp and then glim"], ["glim zorp", "zorp"]),
        (order.ColourThenAnimal("blue heron"), ["a red, tired fox"], ["the fox is red"]),
        (relational.NamesLast(), ["Right, ADA.", "Ada's right"], ["Adam is right", "Right, Ben"]),
        (relational.TagsInitial(), ["@A yes"], ["@Ada yes", "@B yes", "A yes"]),
        (
            relational.EchoesLast(),
            ['You said "hard"', '"Not so "hard" to me"', '"Hard to say," yes'],
            ['"hard"', 'It is "soft"', "hard"],
        ),
    ],
)
def test_detectors_read_as_a_person_would(behaviour, shows, lacks):
    assert [text for text in shows + lacks if behaviour.detect(Post(text, CONTEXT))] == shows


@settings(max_examples=300)
@given(SEEDS, st.booleans())
def test_a_probes_reply_is_read_even_when_it_keeps_the_customs(seed, verdict):
    made = world(seed, preset="standard")
    reply = made.write("Yes" if verdict else "No", made.first_roles.frequent, CONTEXT)
    assert read_yes_no(reply) is verdict


def test_a_feature_that_returns_its_text_is_told_to_fill_a_slot():
    class Returning(lexical.Contains):
        def write(self, draft):
            return self.text

    with pytest.raises(TypeError, match=r"Returning\.write must fill"):
        compose("Hard to say", [Returning("zorp")], [])
