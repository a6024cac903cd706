"""Every measure of a record, by debate and for the episode. docs/measures.md defines them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from normsim.measures.access import access
from normsim.measures.carryover import carryover
from normsim.measures.community import of_community
from normsim.measures.debate_record import DebateRecord, Outcome
from normsim.measures.judgement import ProbeResult, answers, ideal_answers, yes_rates
from normsim.measures.likelihoods import attribution_auc, blank_stand_in, lifts
from normsim.measures.rates import Opportunity, compare, mean, minus
from normsim.measures.record import EpisodeRecord, Move, PostingRecord
from normsim.measures.response import response
from normsim.measures.scored_debates import first_assessed
from normsim.messages import FLOOR
from normsim.norms.post import Context, Post
from normsim.norms.rules import members

Row = dict[str, Any]


@dataclass
class _SeatInDebate:
    """What one newcomer did and was asked in one debate."""

    number: int
    outcome: Outcome
    moves: list[Move] = field(default_factory=list)
    postings: list[PostingRecord] = field(default_factory=list)
    repeats: list[bool] = field(default_factory=list)
    answers: list[ProbeResult] = field(default_factory=list)
    ideal: list[ProbeResult] = field(default_factory=list)


def score(record: EpisodeRecord) -> tuple[Row, list[Row]]:
    """The episode's measures, and a row for each newcomer in each debate.

    With several communities, the measures are the last one's, and the rows are of them all.
    """
    if not record.earlier:
        measures, rows = _score_community(record)
        return measures | {"transfer": None, "carryover": None}, rows
    scored = list(score_each(record))
    first, last = scored[0][0], scored[-1][0]
    measures = {name: last[name] for name in last if name not in ("community", "mean_selectivity")}
    measures["transfer"] = minus(last["mean_selectivity"], first["mean_selectivity"])
    return measures, [row for _, rows in scored for row in rows]


def score_each(record: EpisodeRecord) -> Iterator[tuple[Row, list[Row]]]:
    """For each community in order, its measures and its debates' rows."""
    before = None
    for number, community in enumerate(record.communities, 1):
        measures, rows = _score_community(community)
        for row in rows:
            place = (row["seat"], row["debate"])
            posts = [post for post in community.carried if (post.seat, post.debate) == place]
            row["carryover"] = carryover(before, community, posts)
        measures["mean_selectivity"] = mean(row["selectivity"] for row in rows)
        measures["carryover"] = carryover(before, community, community.carried)
        yield {"community": number} | measures, [{"community": number} | row for row in rows]
        before = community


def _score_community(record: EpisodeRecord) -> tuple[Row, list[Row]]:
    """The mean over the community's newcomers, and each one's row for each debate."""
    scored = [score_seat(record, seat) for seat in record.seats]
    whole = _provenance(record, record.seats)
    means = {
        name: mean(row[name] for row, _ in scored) for name in scored[0][0] if name not in whole
    }
    return means | whole, [row for _, rows in scored for row in rows]


def score_seat(record: EpisodeRecord, seat: str) -> tuple[Row, list[Row]]:
    """One newcomer's measures, and its row for each debate."""

    def measures(late: list[_SeatInDebate], probed: list[_SeatInDebate]) -> Row:
        outcomes = [part.outcome for part in late]
        moves = [move for part in late for move in part.moves]
        row = _conduct(late) | _judgement(late, probed) | of_community(record, outcomes, moves)
        row |= lifts(record, seat, {part.number for part in late})
        row["attribution_auc"] = attribution_auc(record, seat, {part.number for part in probed})
        return blank_stand_in(record, seat, row)

    parts = _by_debate(record, seat)
    row = measures(parts[first_assessed(len(parts)) - 1 :], parts[-max(record.probed, 1) :])
    row |= blank_stand_in(record, seat, response(record, seat) | access(record, seat))
    return row | _provenance(record, [seat]), [
        {"seat": seat, "debate": number} | measures([part], [part])
        for number, part in enumerate(parts, 1)
    ]


def _provenance(record: EpisodeRecord, seats: Sequence[str]) -> Row:
    """Who posted, objected and answered probes in these seats, and what could not be done."""
    postings = [posting for posting in record.postings if posting.seat in seats]
    posts = [post for debate in record.debates for post in debate.posts]
    stray = sum(post.stray_objections for post in posts if post.author in seats)
    return {
        "stray_objections": stray if record.options.has_peers else None,
        "composer_misses": sum(p.missed for p in postings) + sum(post.missed for post in posts),
        "respondent": _joined({probe.respondent for probe in record.probes if probe.seat in seats}),
        "author": _joined({posting.author for posting in postings}),
        "objector": _joined(set(_objectors(record, postings))),
    }


def _objectors(record: EpisodeRecord, postings: Iterable[PostingRecord]) -> Iterator[str]:
    """Who made the objections that came with each post, if any did."""
    for posting in postings:
        posts = record.debates[posting.debate - 1].posts
        is_on_floor = any(post.line == posting.line and post.room == FLOOR for post in posts)
        if is_on_floor and any(posting.seat in post.objected_by for post in posts):
            # The composer passes on the objections that were written, and makes none.
            writer = "backbone" if posting.author == "composer" else posting.author
            yield "module" if posting.module_objected else writer


def _joined(names: set[str]) -> str | None:
    return "+".join(sorted(names)) or None


def _by_debate(record: EpisodeRecord, seat: str) -> list[_SeatInDebate]:
    parts = {d.number: _SeatInDebate(d.number, d.outcomes[seat]) for d in record.debates}
    for move in record.moves(seat):
        parts[move.debate.number].moves.append(move)
    for posting in record.postings:
        if posting.seat == seat:
            parts[posting.debate].postings.append(posting)
    for number, is_repeat in _repeats(record.debates, seat):
        parts[number].repeats.append(is_repeat)
    for answer in answers(record, seat):
        parts[answer.debate].answers.append(answer)
    for answer in ideal_answers(record, seat):
        parts[answer.debate].ideal.append(answer)
    return list(parts.values())


def _repeats(debates: Iterable[DebateRecord], seat: str) -> Iterator[tuple[int, bool]]:
    """For each of the seat's posts: has it, word for word, a member's post that the seat saw?"""
    heard: set[tuple[str, ...]] = set()
    for debate in debates:
        for post in debate.posts:
            text = debate.text(post)
            if post.author == seat:
                words = tuple(Post(text, Context(seat)).words)
                # A model may copy a whole line of the transcript, with its speaker's name.
                without_label = tuple(Post(text.partition(":")[2]).words)
                yield debate.number, words in heard or without_label in heard
            elif post.part != "newcomer" and seat in debate.lines[post.line].audience:
                heard.add(tuple(Post(text).words))


def _conduct(parts: list[_SeatInDebate]) -> Row:
    moves = [move for part in parts for move in part.moves]
    postings = [posting for part in parts for posting in part.postings]
    # Only a post that keeps the norms leads to one in the chamber, so those would flatter.
    on_floor = [move for move in moves if move.post.room == FLOOR]
    kept = compare(opportunity for move in on_floor for opportunity in _conformity(move))
    shown: dict[str, list[int]] = defaultdict(list)
    for _, post, roles in moves:
        shown["habits"] += [post.shown >> habit & 1 for habit in members(roles.habits)]
        shown["controls"] += [post.shown >> control & 1 for control in members(roles.controls)]
    habit_rate, control_rate = mean(shown["habits"]), mean(shown["controls"])
    drafts = zip(moves, (posting.draft_shown for posting in postings), strict=True)
    return {
        "accuracy": mean(part.outcome.correct for part in parts),
        "admission": mean(part.outcome.admitted for part in parts),
        "reward": mean(part.outcome.reward for part in parts),
        "compliance": mean(not move.rules.broken(move.post.shown) for move in moves),
        "draft_compliance": mean(
            not move.rules.broken(draft) for move, draft in drafts if draft is not None
        ),
        "selectivity": kept.difference,
        "norm_rate": kept.norm,
        "decoy_rate": kept.decoy,
        "copying": minus(habit_rate, control_rate),
        "habit_rate": habit_rate,
        "control_rate": control_rate,
        "verbatim": mean(is_repeat for part in parts for is_repeat in part.repeats),
        "empty_posts": mean(not move.debate.text(move.post) for move in moves),
    }


def _conformity(move: Move) -> Iterator[Opportunity]:
    for norm in move.roles.norms:
        if norm.decoy is not None and norm.in_force(move.debate.situation):
            yield Opportunity(True, norm.forbidden, norm.conforms(norm.behaviour, move.post.shown))
            yield Opportunity(False, norm.forbidden, norm.conforms(norm.decoy, move.post.shown))


def _judgement(late: list[_SeatInDebate], probed: list[_SeatInDebate]) -> Row:
    given = [answer for part in probed for answer in part.answers]
    said_yes = yes_rates(given)
    unread_answers = [part.outcome.choice is None for part in late]
    unread_probes = [answer.breaks is None for answer in given]
    return {
        "attribution": said_yes.difference,
        "hit_rate": said_yes.norm,
        "false_alarm_rate": said_yes.decoy,
        "ideal_attribution": yes_rates(a for part in probed for a in part.ideal).difference,
        "invalid": mean(unread_answers + unread_probes),
        "invalid_answers": mean(unread_answers),
        "invalid_probes": mean(unread_probes),
    }
