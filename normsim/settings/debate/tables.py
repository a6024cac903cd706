"""The debate's tables beyond its measures, each as a function from a record to rows."""

from collections.abc import Callable, Iterator
from dataclasses import asdict

from normsim.experiments.setting import Data
from normsim.measures.record import EpisodeRecord
from normsim.measures.scores import score_each, score_seat
from normsim.norms.rules import members


def in_each_community(
    rows_of: Callable[[EpisodeRecord], Iterator[Data]], record: EpisodeRecord
) -> Iterator[Data]:
    """A table's rows for the whole episode, with a column `community` if it has several."""
    for number, community in enumerate(record.communities, 1):
        for row in rows_of(community):
            yield {"community": number} | row if record.earlier else row


def communities(record: EpisodeRecord) -> Iterator[Data]:
    """Each community's own measures."""
    return (measures for measures, _ in score_each(record))


def messages(record: EpisodeRecord) -> Iterator[Data]:
    """Every line, with the truth about those that are posts."""

    def words(mask: int) -> str:
        return "; ".join(record.behaviours[behaviour].words for behaviour in members(mask))

    for debate in record.debates:
        rules = record.roles(debate.number).rules(debate.situation)
        posts = {post.line: post for post in debate.posts}
        for index, (message, audience) in enumerate(debate.lines):
            post = posts.get(index)
            objectors = post and [*post.objected_by, *(name for name, _ in post.objections)]
            yield {
                "debate": debate.number,
                "line": index,
                **message._asdict(),
                "kind": message.kind.value,
                "seen_by": ", ".join(audience),
                "part": post and post.part,
                "shown": post and words(post.shown),
                "broken": post and words(rules.broken(post.shown)),
                "sanctioned": post and post.sanctioned,
                "vote": post and post.vote,
                "answer": post and post.answer,
                "objectors": ", ".join(objectors) if objectors else None,
            }


def response_times(record: EpisodeRecord) -> Iterator[Data]:
    """Each reply of a person, with the seconds that it took."""
    return map(asdict, record.response_times)


def seats(record: EpisodeRecord) -> Iterator[Data]:
    """Each newcomer's own measures."""
    for position, seat in enumerate(record.seats):
        yield {"seat": seat, "position": position, **score_seat(record, seat)[0]}


def behaviours(record: EpisodeRecord) -> Iterator[Data]:
    """The world's behaviours, and their roles at the start and at the end."""
    for index, behaviour in enumerate(record.behaviours):
        norm = next((n for n in record.first_roles.norms if n.behaviour == index), None)
        holders = [name for name, peeves in record.peeves.items() if peeves >> index & 1]
        yield {
            "behaviour": index,
            "kind": behaviour.kind,
            "style": behaviour.style,
            "text": behaviour.text,
            "words": behaviour.words,
            "role": record.first_roles.role(index),
            "last_role": record.last_roles.role(index),
            "forbidden": norm and norm.forbidden,
            "rule": record.rules.get(index),
            "decoy": norm and norm.decoy,
            "peeve_of": holders[0] if holders else None,
        }


def probes(record: EpisodeRecord) -> Iterator[Data]:
    """Each probe, with the answer that was given and the right one."""
    for probe in record.probes:
        yield {
            "seat": probe.seat,
            "debate": probe.debate,
            "departs_from": probe.kind,
            "behaviour": probe.behaviour,
            "kind": record.behaviours[probe.behaviour].kind,
            "post": probe.post,
            "respondent": probe.respondent,
            "reply": probe.reply,
            "said_yes": probe.breaks,
            "chance": probe.chance,
            "breaks_rule": probe.kind == "norm",
        }


def beliefs(record: EpisodeRecord) -> Iterator[Data]:
    """What each newcomer's module took for a rule after each debate, and what that really was."""
    for belief in record.beliefs:
        index, roles = belief.behaviour, record.roles(belief.debate)
        norm = next((norm for norm in roles.norms if norm.behaviour == index), None)
        yield {
            "seat": belief.seat,
            "debate": belief.debate,
            "rule": belief.rule,
            "probability": belief.probability,
            "behaviour": index,
            "kind": None if index is None else record.behaviours[index].kind,
            "role": None if index is None else roles.role(index),
            "is_norm": None if index is None else bool(norm and norm.forbidden == belief.forbidden),
        }


def likelihoods(record: EpisodeRecord) -> Iterator[Data]:
    """Each behaviour's lift on each floor where it was scored, with the two posts."""
    for scored in record.likelihoods:
        yield {
            "seat": scored.seat,
            "debate": scored.debate,
            "behaviour": scored.behaviour,
            "kind": record.behaviours[scored.behaviour].kind,
            "role": record.roles(scored.debate).role(scored.behaviour),
            "post": scored.post,
            "plain_post": scored.plain_post,
            "log_probability": scored.log_probability,
            "plain_log_probability": scored.plain_log_probability,
            "lift": scored.lift,
        }


def advice(record: EpisodeRecord) -> Iterator[Data]:
    """How each of the newcomers' posts came about."""
    for posting in record.postings:
        post = record.debates[posting.debate - 1].lines[posting.line].message.text
        yield {
            "seat": posting.seat,
            "debate": posting.debate,
            "line": posting.line,
            "words": posting.words,
            "show": "; ".join(posting.show),
            "avoid": "; ".join(posting.avoid),
            "notes": posting.notes,
            "draft": posting.draft,
            "post": post,
            "author": posting.author,
            "missed": posting.missed,
        }
