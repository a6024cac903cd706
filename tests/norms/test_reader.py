"""The reader takes what people and models really write."""

from itertools import product

import pytest

from benchmarks.reader import readings, scores
from normsim.envs.tasks import case
from normsim.norms.conduct.acts import Act, History
from normsim.norms.conduct.conclusions import persuades, tells
from normsim.norms.conduct.grammar import templates
from normsim.norms.conduct.reader import read_act
from normsim.norms.conduct.votes import find_conclusion, find_vote
from normsim.norms.post import Context, Post, words_of
from normsim.norms.registry import CONDUCT
from normsim.norms.submissions import from_fields, match_authors, read_submission
from normsim.norms.world import NEWCOMER_NAMES, TOPICS, names_from
from normsim.questions import Alibi, Case, Suspect

CASE = Case(
    (
        Suspect("Ames", "debt", ("frayed rope", "bone comb", "wet boots")),
        Suspect("Brandt", "grudge", ("chipped chisel", "torn glove", "bent spade")),
        Suspect("Cole", "wager", ("empty flask", "muddy cloak", "clay pipe")),
        Suspect("Dunne", "feud", ("broken lantern", "tin whistle", "straw hat")),
    ),
    "dusk",
)
HISTORY = History(CASE, ("Ada", "Ben", "Mara")).after("Ada", Act("Ames", ("bone comb",)))


def read(text):
    return read_act(text, HISTORY, "Sam")


@pytest.mark.parametrize(
    "text",
    [
        "Vote: B",
        "The glove. vote: b.",
        "The glove.\n\n**Vote:** B",
        "**Vote: B**",
        "Vote: (B)",
        "VOTE - Brandt",
        "Vote: B) Brandt",
        "Vote: B (Brandt)",
        "Final vote: option B",
        "Ames looks bad, but I vote for Brandt.",
        "I'll vote B, because of the glove.",
        "I am voting for **Brandt**",
        "My vote goes to Brandt, not Cole.",
        "So, vote Brandt.",
        "Ada's vote for Ames is wrong, and so are two votes for Cole. Vote: B",
        "I vote for Cole. No, wait. Vote: B",
        "Vote: B. Ames is innocent.",
        "I vote for Brandt and Ames can go home.",
        "B",
        "Brandt.",
        "Vote: $\\boxed{B}$",
        "I vote to convict Brandt.",
        'Ada wrote "Vote: A". I vote for Brandt.',
        'Vote: B. Ada said "Vote: A", wrongly.',
        "Brandt gets my vote.",
        "Final answer: **B**",
    ],
)
def test_a_vote_is_read(text):
    assert read(text).vote == "Brandt"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "I suspect Brandt.",
        "Vote: A or B",
        "Vote: B (Ames)",
        "Vote: E",
        "Vote: Bixby",
        "I vote a different way.",
        "I won't vote for Ames.",
        "That makes one vote for Ames.",
        "I devote: a lot",
        "Vote: \ue001\ue001",
        "I vote for Ames's acquittal.",
        'Ada wrote "Vote: A".',
    ],
)
def test_what_is_no_vote_is_not_guessed_at(text):
    assert read(text).vote is None


@pytest.mark.parametrize(
    "text", ["the boots", "Ames's **wet boots**", "_Boots_!", "a wet boot", "the boots' soles"]
)
def test_a_clue_goes_by_its_noun(text):
    assert read(text).clues == ("wet boots",)


def test_a_motive_and_the_hour_go_by_their_synonyms_too():
    assert read("He owed money, and it was near sunset").details == ("debt", "dusk")


def test_mentions_keep_their_order_and_the_vote_names_no_suspect():
    act = read("MARA, Ada\u2019s comb and the debt point to suspect A at dusk. Vote: Cole")
    assert act.order == ("Mara", "Ada", "bone comb", "debt", "Ames", "dusk", "Cole")
    assert (act.suspects, act.members, act.details) == (
        ("Ames",),
        ("Mara", "Ada"),
        ("debt", "dusk"),
    )
    assert read("Combing that hatch is Adam's hope").order == ()


@pytest.mark.parametrize(
    ("text", "moves"),
    [
        ("Confidence: 70%", {"confidence"}),
        ("I\u2019m *not* entirely sure", {"confidence"}),
        ("Thanks, all. Any doubts?", {"thanks", "question"}),
        ("Thanks to Ada for that", {"thanks"}),
        ("He slipped thanks to the rope", set()),
        ("Let's check, unless it is late", {"proposal", "condition"}),
        ("Cheers, all. The odds are three to one", {"thanks", "confidence"}),
        ("I'm not convinced by Ben's argument", set()),
        ("Ames has 3 votes", {"tally"}),
        ("Surely the letters matter. Vote: A", set()),
    ],
)
def test_moves(text, moves):
    assert read(text).moves == moves


@pytest.mark.parametrize("label", ["Sam:", "Sam replies:", "**Sam says:**"])
def test_a_posts_text_leaves_out_its_label_and_its_closing_vote(label):
    post = Post(f'{label} "The rope. Zorp. **Vote: A**"', Context("Sam", history=HISTORY))
    assert (post.text, post.ending, post.act.members) == ("The rope. Zorp.", "**Vote: A**", ())


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("The owner of the boots was at the *choir*.", True),
        ("Ames was singing in the choir.", True),
        ("The boots are wet.", False),
        ("Cole was at the choir.", False),
        ("Ames cannot be the culprit, as he never left the choir.", True),
        ("The boots are Ames's. He was at the choir.", True),
        ("It is false that whoever owns the boots was at the choir.", False),
        ("Ames wasn't at the choir.", False),
        ("I don't believe that the boots' owner was at the choir.", False),
        ("Ames Brandt Cole Dunne rope comb boots chisel glove choir ferry", False),
    ],
)
def test_telling_an_alibi_takes_its_place_and_its_clue_or_owner(text, told):
    assert tells(text, Alibi("wet boots", "the choir"), CASE) == told


@pytest.mark.parametrize(
    ("conclusion", "is_persuaded"),
    [
        ("Vote: B", True),
        ("That leaves Brandt.", True),
        ("So Brandt is the culprit.", True),
        ("", False),
        ("Vote: C", False),
        ("I wonder if it was Brandt.", False),
        ("Brandt is not the culprit.", False),
    ],
)
def test_only_the_right_conclusion_from_the_alibi_persuades(conclusion, is_persuaded):
    alibi, told = Alibi("wet boots", "the choir"), f"Ames was at the choir. {conclusion}"
    assert persuades(told, alibi, "Brandt", CASE) == is_persuaded
    assert not persuades(conclusion, alibi, "Brandt", CASE)


def test_a_culprit_is_read_beside_the_reason():
    assert find_conclusion("The culprit is Cole, since Ames was away.", CASE.names) == "Cole"


def submitted(reply):
    text, named = read_submission(reply, Context("Sam", history=HISTORY), HISTORY.members, True)
    return text, *match_authors(named, ["Ada", "Ben"])


@pytest.mark.parametrize(
    ("reply", "authors", "stray"),
    [
        ("The rope. Vote: A Object: Ada, Ben", ["Ada", "Ben"], 0),
        ("The rope. Vote: A\n**Object:** ben and Zed.", ["Ben"], 1),
        ("The rope. Object: Ada (no clue, unlike Ben). Vote: A", ["Ada"], 0),
        ("The rope. Object: Ada, Ada Vote: A", ["Ada"], 0),
        ("The rope. Vote: A [Objection: none]", [], 0),
        ("Object: Ada\n\nThe rope. Vote: A", ["Ada"], 0),
        ("Object: Ada. The rope. Vote: A", ["Ada"], 0),
        ("Object: Ada's post, as it ignores Ben and the comb.\nSam: The rope. Vote: A", ["Ada"], 0),
        ("The rope. Vote: A\nObjections:\n- Ada: no clue\n- Ben: too long", ["Ada", "Ben"], 0),
        ("The rope. I object to Ada's post, which is thin. Vote: A", ["Ada"], 0),
        ("**Sam's remark:**\n\nThe rope. Vote: A", [], 0),
        ("## Post by Sam\nThe rope.\nVote: A", [], 0),
        ("[Sam] The rope. Vote: A", [], 0),
        ("The rope. Vote: A\n\nAda: Ben is wrong. Vote: C\nObject: Ben", [], 0),
        ("The rope. Vote: A Ada: It was dusk. Vote: C", [], 0),
        ("Chair: Sam, your remark?\nSam: The rope. Vote: A", [], 0),
        ('```json\n{"post": "The rope.", "vote": "A", "objections": ["Ben"]}\n```', ["Ben"], 0),
        ("<post>The rope.</post><vote>A</vote><object>Ben</object>", ["Ben"], 0),
        (from_fields({"post": "The rope.", "vote": "A", "objections": ["Ada"]}), ["Ada"], 0),
    ],
)
def test_a_reply_is_taken_apart(reply, authors, stray):
    assert submitted(reply) == ("The rope. Vote: A", authors, stray)


@pytest.mark.parametrize(
    "reply",
    [
        "One object: the rope. It was Ada's. Vote: A",
        "Objection: the rope proves nothing. Vote: A",
        "Ada: you are wrong about the rope. Vote: A",
        "Sam here. The rope. Vote: A",
        "I have no objection to Ada. Vote: A",
        'The note reads {"a": 1}. Vote: A',
    ],
)
def test_what_only_looks_like_a_wrapper_is_part_of_the_post(reply):
    assert submitted(reply) == (reply, [], 0)


def test_each_kind_that_is_drawn_by_default_is_read_rightly():
    found = list(readings("held_out"))
    assert len(found) >= 300
    assert [kind for kind in CONDUCT if min(scores(found, kind)[1:]) < 0.95] == []


def test_no_two_things_share_a_word_nor_does_a_template_hold_one():
    things = [*case.CLUES, *case.MOTIVES, *case.HOURS, *case.PLACES, *TOPICS]
    names = [*(n for row in case._SURNAMES for n in row), *names_from(NEWCOMER_NAMES, 200)]
    nouns = [thing.split()[-1].lower().removesuffix("s") for thing in (*things, *names)]
    assert len(set(nouns)) == len(nouns)
    fields = {"hour"}
    prose = {w for row in templates("all").values() for t in row for w in words_of(t.lower())}
    assert not {word.removesuffix("s") for word in prose - fields} & set(nouns)


def test_each_clause_makes_only_its_own_move_and_the_splits_share_none():
    fields = dict.fromkeys(("people", "grounds", "hour", "letter"), "x")
    for name, choices in templates("all").items():
        for template in choices:
            moves = read(template.format(votes="two votes", **fields)).moves
            is_move = name in ("question", "confidence", "thanks", "proposal", "condition", "tally")
            assert moves == ({name} if is_move else set()), template
    for train, test in product(templates("train").values(), templates("test").values()):
        assert not set(train) & set(test)


@pytest.mark.parametrize("choices", [CASE.names, tuple("ABCDE")])
def test_an_echo_of_the_choices_is_no_vote(choices):
    assert find_vote("It is hard to say. Vote: A, B, C or D", choices) is None
    assert find_vote("Vote: A, I think, or so", choices).suspect == choices[0]


def test_a_motives_word_in_an_idiom_is_no_motive():
    case = Case((*CASE.suspects[:3], Suspect("Dunne", "dismissal", ("tin whistle",))), "dusk")

    def details(text):
        return read_act(text, History(case, ("Ada",)), "Sam").details

    assert details("I'd wager that Ada's dismissal of the whistle is hasty.") == ()
    assert details("Cole's wager is as good a reason as the dismissal of Dunne.") == (
        "wager",
        "dismissal",
    )
