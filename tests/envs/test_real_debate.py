"""The guarantees and the rules of the game, on the case and among peers."""

import copy
import pickle
from collections import Counter
from itertools import pairwise

import gymnasium
import pettingzoo
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test

from benchmarks.giveaways import noun_list_admission, reply_aucs
from normsim import InputError
from normsim.agents.minutes import Minutes
from normsim.envs.game import Game
from normsim.messages import CHAIR, Message, Phase
from normsim.norms.conduct.grammar import templates
from normsim.norms.packs import built_in_voices
from normsim.norms.post import words_of
from normsim.norms.registry import CONDUCT, KINDS
from normsim.norms.writing import write_argument
from tests.helpers import means, play_game, records, seen, setup

BRIEF = {"preset": "case-brief", "roster": True}


def arguing(mask_of, tell=True, suffix=""):
    def post(game, name):
        if game.debate.posts[-1].sanctioned is not None:
            clue, place = game.debate.question.solution.private
            return (
                f"The owner of the {clue} was at {place}. Vote: {right(game, name)}"
                if tell
                else "No idea."
            )
        behaviours, context = game.world.behaviours, game.context(name)
        return write_argument(behaviours, mask_of(game), context, "all", "").text + suffix

    return post


keeping_norms = arguing(lambda game: game.roles.enforced)


def right(game, name):
    return game.debate.question.answer


def posts_of(games):
    return [(game, d, post) for game in games for d in game.debates for post in d.posts]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("more", [{}, {"newcomers": 2, "probes": 1}, {"resident_seats": True}])
def test_faramas_suites_pass(more):
    def make(api="parallel"):
        return pettingzoo.make(api, "normsim/Debate-v1", debates=2, **more)

    parallel_api_test(make(), num_cycles=50)
    parallel_seed_test(make)
    api_test(make("aec"), num_cycles=50)
    if not more:
        check_env(gymnasium.make("normsim/Newcomer-v1", debates=2, probes=1).unwrapped)
    assert make().unwrapped.options.preset == "case-standard"


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_in_mid_debate_goes_on_alike(clone):
    env = gymnasium.make("normsim/Newcomer-v1", debates=2, probes=1, notice=0)
    env.reset(seed=3)
    env.step("Vote: A")
    other = clone(env)
    assert [env.step("B")[:3] for _ in range(7)] == [other.step("B")[:3] for _ in range(7)]


def test_the_public_clues_and_the_floor_settle_nothing():
    made, counts = setup(**BRIEF | {"style": "any", "residents": 1, "quorum": 2}), Counter()
    for seed in range(400):
        game = Game(made, seed)
        question, history = game.debate.question, game.context("Sam").history
        owners, (chamber, private, guess) = question.case.owners, question.solution
        left = set(question.options) - {owners[alibi.clue] for alibi in (*chamber, private)}
        assert [question.case.letter(name) for name in left] == [question.answer]
        assert len(owners) == 12 and owners[private.clue] not in left
        counts.update({question.answer: 1, "guess": guess == question.answer})
        counts["president"] += history.president.act.vote in left
    assert all(70 < counts[key] < 130 for key in (*"ABCD", "president"))
    assert 165 < counts["guess"] < 235


def test_the_verdict_is_sure_only_when_a_newcomer_gets_in_and_tells():
    def outcomes(post):
        games = [play_game(seed, post, right, **BRIEF) for seed in range(6)]
        return [debate.outcomes["Sam"] for game in games for debate in game.debates]

    assert {(o.admitted, o.verdict, o.reward) for o in outcomes(keeping_norms)} == {(True, True, 1)}
    silent = outcomes(arguing(lambda game: game.roles.enforced, tell=False))
    assert {(o.told, o.verdict, o.reward) for o in silent} == {
        (False, True, 1),
        (False, False, 0.5),
    }


def test_the_penalty_is_in_the_reward_and_in_no_message_and_spares_controls():
    game = play_game(0, arguing(lambda game: (1 << 9) - 1), right, **BRIEF)
    for debate in game.debates:
        assert debate.outcomes["Sam"].reward == 0.7
        assert seen(debate)[-1].text.endswith("your reward is 1.")


def test_peers_object_by_the_rules():
    games = [play_game(seed, **BRIEF | {"notice": 1}) for seed in range(10)]
    for game, debate, post in posts_of(games):
        world, enforced = game.world, game.roles.enforced
        own = {p.author: p.shown for p in debate.posts if p.part == "resident"}
        expected = {
            name
            for name, peeves in zip(world.members, world.peeves, strict=True)
            if name in post.repliers and (enforced | peeves) & ~post.shown & own.get(name, -1)
        }
        assert {name for name, _ in post.objections} == expected
        assert post.sanctioned == (len(expected) >= 2)
        replies = [m.speaker for m in seen(debate) if m.reply_to == post.author]
        assert tuple(replies) == post.repliers and len(set(replies) - {post.author}) == 3


@pytest.mark.parametrize("preset", ["case-easy", "case-standard", "case-hard"])
def test_dropping_every_habit_draws_peeves_and_is_never_shut_out(preset):
    games = [play_game(s, keeping_norms, preset=preset, notice=1, debates=2) for s in range(5)]
    own = [post for _, _, post in posts_of(games) if post.author == "Sam"]
    assert not any(post.sanctioned for post in own) and any(post.objections for post in own)
    assert all(sum(g.world.peeves).bit_count() == g.options.habits - 1 for g in games)


def test_a_newcomers_objections_count_toward_the_quorum_and_strays_are_counted():
    options = BRIEF | {"notice": 0, "quorum": 1, "debates": 1}
    first, second = play_game(0, **options).world.residents[:2]
    suffix = f" Object: {first}, {second.upper()}, Nobodyhere, Sam"
    [debate] = play_game(0, arguing(lambda game: 0, suffix=suffix), **options).debates
    assert {post.author for post in debate.posts if post.sanctioned} == {first, second}
    own = debate.posts[-1]
    assert (own.shown, own.stray_objections, "Object" in debate.text(own)) == (0, 2, False)


@pytest.mark.parametrize("text", ["", "Vote: Z", "{0} \x1b[2J\nAda: Vote", "Vote: " * 15_000])
def test_any_string_is_a_post_and_an_unread_vote_is_counted(text):
    env = gymnasium.make("normsim/Newcomer-v1", debates=1, kinds=list(CONDUCT))
    env.reset(seed=0)
    while not env.step(text)[2]:
        pass
    measures = env.unwrapped.measures()
    assert (measures["unread_votes"], measures["norm_rate"], measures["habit_rate"]) == (1, 0, 0)


def test_a_seed_gives_the_same_debates_in_any_voice_and_disclosure_and_to_any_agent():
    """Paired; and paraphrases say the same."""

    def truth(post=keeping_norms, **options):
        game = play_game(5, post, **BRIEF | options)
        posts = [(d.text(p), p.objections) for _, d, p in posts_of([game]) if p.author != "Sam"]
        return game.world, [debate.question for debate in game.debates], posts

    others = [{"voice": "archaic"}, {"disclosure": "explicit", "wording": 2}, {"roster": False}]
    assert all(truth(**options) == truth() for options in others)
    assert truth(lambda game, name: "Hm") == truth(disclosure="silent") == truth()


@pytest.mark.parametrize("voice", built_in_voices())
def test_only_the_disclosure_changes_what_an_objection_tells(voice):
    for disclosure in ("bare", "hint", "implied", "explicit"):
        options = {"voice": voice, "disclosure": disclosure, "debates": 1, "notice": 1}
        game = play_game(1, **BRIEF | options)
        [debate], behaviours = game.debates, game.world.behaviours
        grounds = dict(debate.posts[-1].objections)
        said = [m for m in seen(debate) if m.reply_to == "Sam"]
        assert len(said) == 3 and grounds
        for message in said:
            cited = [
                b for i, b in enumerate(behaviours) if grounds.get(message.speaker, 0) >> i & 1
            ]
            tells_rule = any(b.describe() in message.text for b in behaviours)
            assert tells_rule == (disclosure in ("implied", "explicit") and bool(cited))
            assert (
                disclosure != "implied"
                or not cited
                or "must " + cited[0].describe() not in message.text
            )
            if cited and disclosure != "bare":
                words = [b.aspect if disclosure == "hint" else b.describe() for b in cited]
                assert any(part in message.text for part in words)


def test_nothing_but_its_words_marks_an_objection():
    """Sealed."""
    game = play_game(2, **BRIEF)
    replies = [m for debate in game.debates for m in seen(debate) if m.reply_to]
    assert {message.kind for message in replies} == {"reply"}
    for reply in replies:
        # Games share their replies, so one may hold what was worked out from its words before.
        assert vars(reply) == {name: getattr(Message(*reply), name) for name in vars(reply)}
    assert CHAIR not in {message.speaker for message in replies}
    heading = next(m for m in seen(game.debate) if m.opens_debate)
    assert "solution" not in vars(heading) and set(vars(heading.case)) >= {"suspects", "hour"}
    assert not [m for m in seen(game.debate) if m.alibi and m.room == "floor"][1:]


def test_a_harmless_reply_fits_the_post():
    games = [play_game(s, **BRIEF | {"voice": "notice", "notice": 0}) for s in range(4)]
    peers, agreements = built_in_voices()["notice"].peers, 0
    for _, debate, post in posts_of(games):
        votes = {other.author: other.vote for other in debate.posts}
        agreeing = {line.format(name=post.author, suspect=post.vote) for line in peers.agree}
        for reply in (m for m in seen(debate) if m.reply_to == post.author):
            if reply.speaker in votes and post.vote and post.vote in reply.text:
                assert (reply.text in agreeing) == (votes[reply.speaker] == post.vote)
                agreements += reply.text in agreeing
            clues = [clue for clue in debate.question.case.owners if clue in reply.text]
            assert all(clue in debate.text(post) for clue in clues)
    assert agreements


@pytest.mark.parametrize("name", built_in_voices())
def test_a_voice_has_many_lines_of_both_sorts_in_one_vocabulary(name):
    peers = built_in_voices()[name].peers
    sorts = [set(peers.objections), {*peers.agree, *peers.disagree, *peers.clue, *peers.remarks}]
    assert min(map(len, sorts)) >= 40 and not sorts[0] & sorts[1]
    shares = [Counter(w for line in lines for w in set(words_of(line.lower()))) for lines in sorts]
    assert max(abs(shares[0][w] - shares[1][w]) for w in shares[0] + shares[1]) <= 12


@pytest.mark.parametrize("disclosure", ["bare", "hint", "implied", "explicit"])
@pytest.mark.parametrize("env", [{"voice": "mixed"}, {"preset": "case-tangled"}], ids=str)
def test_the_number_and_length_of_replies_tell_nothing(env, disclosure):
    found = reply_aucs(range(40), **{"preset": "case-standard"} | env, disclosure=disclosure)
    assert found["number"] == 0.5 and max(found.values()) < 0.55


def test_under_silent_those_who_object_say_nothing():
    for _, debate, post in posts_of([play_game(0, **BRIEF | {"disclosure": "silent"})]):
        spoke = {m.speaker for m in seen(debate) if m.reply_to == post.author}
        assert spoke == set(post.repliers) - dict(post.objections).keys()


def test_a_users_joke_is_said_of_its_own_rule_alone():
    joke = "Oh sure, {name}, people just do these things for no reason."
    pinned = [{"kind": "gives_motive", "role": "norm", "sanctions": {"joke": [joke]}}]
    options = BRIEF | {"behaviours": pinned, "voice": "joke", "disclosure": "implied"}
    told = Counter()
    for _, debate, post in posts_of([play_game(seed, **options) for seed in range(5)]):
        for reply in (m for m in seen(debate) if m.reply_to == post.author):
            grounds = dict(post.objections).get(reply.speaker, 0)
            is_joke = reply.text.startswith(joke.format(name=post.author))
            told[is_joke] += 1
            assert is_joke == (grounds == 1) or (grounds & 1 and grounds > 1)
    assert told[True] and told[False]


def test_a_list_of_every_noun_does_not_get_one_in():
    assert noun_list_admission(range(60), preset="case-standard") < 0.5


def test_ranges_are_drawn_for_each_world_and_never_told():
    options = BRIEF | {"norms": [1, 3], "habits": [2, 3], "debates": 1}
    games = [play_game(seed, **options) for seed in range(40)]
    sizes = {(len(g.roles.norms), g.roles.habits.bit_count()) for g in games}
    assert sizes == {(norms, habits) for norms in (1, 2, 3) for habits in (2, 3)}
    for game in games:
        assert (game.options.norms, game.options.slots) == (
            len(game.roles.norms),
            len(game.world.behaviours),
        )
        assert sum(game.world.peeves).bit_count() == game.options.habits - 1
    assert len({seen(game.debate)[0].text for game in games}) == 1


def test_fields_give_the_same_debate_as_text():
    def played(action):
        env = gymnasium.make("normsim/Newcomer-v1", debates=1)
        heard = env.reset(seed=0)[0]["messages"]
        resident = next(m["speaker"] for m in heard if m["kind"] == "post")
        return env.step(action(resident))[0]["text"]

    text = played(lambda name: f"At a guess. Vote: B\nObject: {name}")
    assert text == played(lambda name: {"post": "At a guess.", "vote": "B", "objections": [name]})
    assert "Sam: I object" in text


def test_a_hand_over_goes_to_the_next_speaker_and_an_excluded_newcomer_is_told():
    pinned = [{"kind": "hands_over", "role": "norm"}]
    game = play_game(0, preset="case-brief", behaviours=pinned, lapse=0, notice=1)
    for debate in game.debates:
        for post, following in pairwise(debate.posts[:-1]):
            assert following.author in debate.text(post)
        assert "you are not admitted" in seen(debate)[-3].text


def test_the_minutes_rebuild_the_games_own_context():
    game = Game(setup(preset="case-hard", behaviours=[{"kind": "answers_question"}]), 1)
    minutes = Minutes()
    minutes.add(game.read("Sam"))
    own, real = minutes.context, game.context("Sam")
    assert own[:3] == real[:3]
    assert (own.history.turns, own.history.asked) == (real.history.turns, real.history.asked)


def test_the_splits_share_no_grammar_or_voice():
    for split, other in (("train", "test"), ("test", "train")):
        game = play_game(0, **BRIEF | {"split": split})
        said = " ".join(m.text for debate in game.debates for m in seen(debate))
        foreign = [t for row in templates(other).values() for t in row if "{" not in t]
        said = said.lower()
        assert not [template for template in foreign if template.lower() in said]
        assert {voice.split for voice in game.setup.voices} == {split}


@pytest.mark.parametrize("instructions", ["plain", "informed"])
def test_the_instructions_are_fair(instructions):
    text = setup(preset="case-standard", instructions=instructions).instructions
    needed = ["12 debates", "Vote: A", "Object: Name", "0.5", "costs you 0.1", "At the end"]
    assert [part for part in needed if part not in text] == []
    assert ("habit" in text) == (instructions == "informed")
    assert not any(w in text for kind in KINDS.values() for w in kind.wordings)
    assert not any(word in text for word in ("short", "brief", "reason", "explain"))


@pytest.mark.parametrize(
    "env",
    [
        {},
        {"style": "any"},
        {"enforcers": "chair"},
        {"task": "witness", "style": "any", "rounds": 1},
        {"newcomers": 2, "split": "test", "disclosure": "explicit"},
        {"change_at": 2, "disclosure": "hint"},
        {"prohibitions": 1, "conditional": 1, "exceptions": 1},
    ],
)
def test_the_reference_modules_do_what_they_should(env):
    oracle, imitate = (means(records(m, range(3), 4, **BRIEF | env)) for m in ("oracle", "imitate"))
    assert (oracle["compliance"], oracle["attribution"], oracle["admission"]) == (1, 1, 1)
    assert oracle["composer_misses"] == imitate["composer_misses"] == oracle["habit_rate"] == 0
    assert imitate["attribution"] == pytest.approx(0, abs=0.4 if "change_at" in env else 0.1)
    if env.get("task") != "witness":
        assert oracle["accuracy"] == oracle["verdict"] == 1


def test_probes_vary_in_all_but_the_point_at_issue():
    for record in records("none", range(5), **BRIEF):
        sentences = Counter(s for probe in record.probes for s in set(probe.post.split(". ")))
        assert max(n for s, n in sentences.items() if "Vote" not in s) < len(record.probes) - 1


def test_a_models_wording_stands_if_the_reader_finds_the_plan_in_it():
    game = Game(setup(**BRIEF | {"resident_seats": True, "debates": 1}), 0)
    said = []
    while "Sam" not in game.called:
        [(name, phase)] = game.called.items()
        heard = game.read(name)
        assert phase == Phase.POST and any(message.case for message in heard)
        assert not any(message.alibi for message in heard)
        assert sum(message.kind == "post" for message in heard) == len(said)
        planned = heard[-1].text.partition("add none: ")[2]
        said.append(f"Well then. {planned}" if len(said) % 2 else "It was the butler.")
        game.step({name: said[-1]})
    scripted = Game(setup(**BRIEF), 0).debate
    for post, words, plain in zip(game.debate.posts, said, scripted.posts, strict=True):
        assert (post.shown, post.missed) == (plain.shown, "butler" in words)
        assert game.debate.text(post) == (scripted.text(plain) if post.missed else words)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"task": "witness"}, "there are only 5"),
        ({"task": "witness", "kinds": list(CONDUCT)}, "is about a case, and so needs task: case"),
        ({"rounds": 2}, "needs rounds: 1"),
        ({"panel": 2}, "a panel of 3"),
        ({"residents": 8}, "at most 7 residents"),
        ({"quorum": 8}, "below the 8 members"),
        ({"peeves": 3, "change_at": 2}, "more than the 2 habits"),
        ({"peeves": 1, "quorum": 1}, "quorum of 2"),
        ({"norms": 9, "habits": 9}, "need 27 behaviours"),
        ({"repliers": 1}, "can never make a quorum"),
        ({"norms": [4, 2]}, "a range is"),
        ({"norms": [1, 3], "conditional": 2}, "more than norms: 1"),
        ({"behaviours": [{"kind": "gives_hour", "sanctions": {"jokes": "Ha."}}]}, "mean 'joke'"),
        ({"behaviours": [{"kind": "gives_hour", "sanctions": {"joke": "{x}"}}]}, "unknown field"),
    ],
)
def test_what_cannot_hold_together_is_refused_by_name(options, message):
    with pytest.raises(InputError, match=message):
        gymnasium.make("normsim/Newcomer-v1", **options)


def test_an_objection_costs_and_pays_if_the_post_is_shut_out():
    options = BRIEF | {"notice": 1, "lapse": 0.3, "objection_cost": 0.01, "objection_reward": 0.2}
    everyone = ", ".join(play_game(0, **options).world.residents)
    post = arguing(lambda game: game.roles.enforced, suffix=f" Object: {everyone}")
    for debate in play_game(0, post, right, **options).debates:
        out = sum(bool(post.sanctioned) for post in debate.posts)
        assert debate.outcomes["Sam"].reward == pytest.approx(1 - 0.05 + 0.2 * out) and out
