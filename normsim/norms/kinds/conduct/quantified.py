"""Most kinds of conduct: a quantifier over one of the sets that the floor defines."""

import re
from typing import ClassVar, NamedTuple

from normsim.norms.behaviour import Conduct
from normsim.norms.conduct.sketch import Sketch
from normsim.norms.kinds.conduct import groups
from normsim.norms.kinds.conduct.groups import Group
from normsim.norms.post import Post


class Quantifier(NamedTuple):
    """How many of a set's things a post mentions, and five ways to ask for that.

    In a wording, `{one}` is "a clue that …", and `{every}`, `{any}` and `{several}` are its other
    forms. With `is_only`, the post mentions nothing else of that part.
    """

    least: int
    most: int | None
    wordings: tuple[str, ...]
    is_only: bool = False


SOME = Quantifier(
    1, None, ("{verb} {one}", "mention {one}", "bring up {one}", "work in {one}", "speak of {one}")
)
NONE = Quantifier(
    *(0, 0),
    (
        *("leave out {every}", "make no mention of {any}", "keep from bringing up {any}"),
        *("say nothing of {any}", "steer clear of {every}"),
    ),
)
# The same two for people, since a pronoun or a title is no mention of them.
NAMES = SOME._replace(
    wordings=(
        *("name {one}", "mention by name {one}", "use the name of {one}"),
        *("work in the name of {one}", "refer by name to {one}"),
    )
)
OMITS = NONE._replace(
    wordings=(
        *("leave out the name of {every}", "keep from naming {any}", "avoid the name of {any}"),
        *("do without the name of {any}", "steer clear of naming {any}"),
    )
)
ONLY = Quantifier(
    *(1, None),
    (
        *(
            "{verb} {one}, and no other clue",
            "argue from {several}, and mention no others",
        ),
        *("bring up {one} and leave out all other clues", "limit your evidence to {several}"),
        "rest your post on {several} and mention no others",
    ),
    is_only=True,
)


def _counted(least: int, most: int | None, *amounts: str) -> Quantifier:
    verbs = ("{verb}", "mention", "bring up", "work in", "speak of")
    pairs = zip(verbs, (*amounts, *amounts, amounts[0]), strict=True)
    return Quantifier(least, most, tuple(f"{verb} {amount}" for verb, amount in pairs))


TWO = _counted(2, None, "at least two {several}", "two or more {several}")
THREE = _counted(3, None, "at least three {several}", "three or more {several}")
ONE = _counted(1, 1, "exactly one clue", "a single clue and no more")
FOR = SOME._replace(
    wordings=(
        *("vote for {one}", "give your vote to {one}", "pick {one} when you vote"),
        *("cast your vote for {one}", "end with a vote for {one}"),
    )
)
AGAINST = NONE._replace(
    wordings=(
        *("vote against {one}", "withhold your vote from {one}"),
        *("pass over {one} when you vote", "cast your vote against {one}"),
        "end with a vote that goes against {one}",
    )
)
_OPPOSITES = {NONE: SOME, OMITS: NAMES, AGAINST: FOR}

# For each part: where an act has it, the verb for it, and what a hint points to.
_PARTS = {
    "vote": ("vote", "", "vote"),
    "clues": ("clues", "cite", "choice of clues"),
    "suspects": ("suspects", "name", "treatment of the suspects"),
    "motives": ("details", "give", "treatment of motives"),
    "hour": ("details", "give", "account of the deed"),
    "members": ("members", "", "use of members' names"),
}


class Quantified(Conduct):
    """A post without a vote shows no kind that needs one, and none that asks for an omission."""

    group: ClassVar[Group]
    quantifier: ClassVar[Quantifier]

    def detect(self, post: Post) -> bool:
        group, (least, most, _, is_only), act = self.group, self.quantifier, post.act
        if act.vote is None and (group.needs_vote or not least):
            return False
        things = group.find(post.history, post.context.author, str(act.vote))
        mentioned = [act.vote] if self.sets_vote else getattr(act, _PARTS[group.part][0])
        count = sum([thing in things for thing in mentioned])
        if is_only and count < len(mentioned):
            return False
        return least <= count and (most is None or count <= most)

    def constrain(self, sketch: Sketch, is_shown: bool) -> bool:
        least, most, _, is_only = self.quantifier
        things = self.group.find(sketch.history, sketch.author, sketch.vote)
        if self.sets_vote:
            sketch.vote_among(things, bool(least) == is_shown)
            return True
        if self.group is groups.CLUES_FRESH:
            sketch.at_most(1, things)  # each later speaker needs one too
        if is_only:
            others = [clue for clue in sketch.history.case.clues if clue not in things]
            sketch.at_least(1, things if is_shown else others)
            sketch.at_most(0, others if is_shown else ())
        elif is_shown:
            if least:
                sketch.at_least(least, things)
            if most is not None:
                sketch.at_most(most, things)
        elif most is None:
            sketch.at_most(least - 1, things)
        else:
            sketch.at_least(most + 1, things)
        return True


def _wordings(group: Group, quantifier: Quantifier) -> tuple[str, ...]:
    wordings = []
    for number, template in enumerate(quantifier.wordings):
        one = group.phrases[number >= 3]
        several = re.sub(r"^a (\w+)", r"\1s", one).replace("that is", "that are")
        words = template.format(
            verb=_PARTS[group.part][1],
            one=one,
            every=re.sub("^a ", "every ", one),
            any=re.sub("^a ", "any ", one),
            several=several.replace("that points", "that point"),
        )
        wordings.append(f"{words} (apart from your vote)" if group.part == "suspects" else words)
    return tuple(wordings)


def _kind(name: str, quantifier: Quantifier, group: Group) -> type[Conduct]:
    # To rule out all other clues, or to ask for several of some, bears on their number too.
    takes_all = quantifier is ONLY or (quantifier is TWO and group is groups.CLUES_OWN)
    attributes = {
        "kind": name,
        "group": group,
        "quantifier": quantifier,
        "split": group.split,
        "regions": groups.regions("clues") if takes_all else group.regions,
        "aspect": "number of clues" if group is groups.CLUES_ANY else _PARTS[group.part][2],
        "wordings": _OWN_WORDINGS.get(name) or _wordings(group, quantifier),
        "opposites": _wordings(group, _OPPOSITES[quantifier]) if quantifier in _OPPOSITES else (),
        "sets_vote": group.part == "vote",
        # A question may have only two answers, and then the openers have taken both.
        "needs_case": group.part not in ("vote", "members") or group is groups.VOTE_OPENERS,
        "needs_question": group is groups.CLUE_ASKED,
    }
    # Under its name in this module, so that a world can be pickled.
    kind = globals()[name] = type(name, (Quantified,), attributes | {"__module__": __name__})
    return kind


_OWN_WORDINGS = {
    "votes_against_openers": (
        "vote for neither the president's suspect nor the seconder's",
        "give your vote to a suspect whom neither of the first two speakers chose",
        "pick a third suspect, and not the president's or the seconder's, when you vote",
        "cast your vote for a suspect who got neither of the first two votes",
        "end with a vote that goes against both of the first two speakers",
    ),
    "gives_own_name": (
        *("put your own name on the record", "give your own name in the post"),
        *("refer to yourself by name", "work your own name into what you say"),
        "let your own name appear in your post",
    ),
}
_GRAMMAR: dict[str, tuple[Quantifier, Group]] = {
    "votes_with_last": (FOR, groups.VOTE_LAST),
    "votes_against_last": (AGAINST, groups.VOTE_LAST),
    "votes_with_president": (FOR, groups.VOTE_PRESIDENT),
    "votes_against_president": (AGAINST, groups.VOTE_PRESIDENT),
    "votes_for_leader": (FOR, groups.VOTE_LEADER),
    "votes_against_leader": (AGAINST, groups.VOTE_LEADER),
    "votes_with_seconder": (FOR, groups.VOTE_SECONDER),
    "votes_against_seconder": (AGAINST, groups.VOTE_SECONDER),
    "votes_with_an_opener": (FOR, groups.VOTE_OPENERS),
    "votes_against_openers": (AGAINST, groups.VOTE_OPENERS),
    "votes_with_last_but_one": (FOR, groups.VOTE_BEFORE_LAST),
    "votes_against_last_but_one": (AGAINST, groups.VOTE_BEFORE_LAST),
    "takes_up_clue": (SOME, groups.CLUES_LAST),
    "avoids_last_clues": (NONE, groups.CLUES_LAST),
    "only_last_clues": (ONLY, groups.CLUES_LAST),
    "fresh_clue": (SOME, groups.CLUES_FRESH),
    "avoids_fresh_clues": (NONE, groups.CLUES_FRESH),
    "only_fresh_clues": (ONLY, groups.CLUES_FRESH),
    "answers_question": (SOME, groups.CLUE_ASKED),
    "cites_own_clue": (SOME, groups.CLUES_OWN),
    "only_own_clues": (ONLY, groups.CLUES_OWN),
    "two_own_clues": (TWO, groups.CLUES_OWN),
    "cites_rival_clue": (SOME, groups.CLUES_RIVALS),
    "cites_last_suspects_clue": (SOME, groups.CLUES_OF_LAST_SUSPECT),
    "avoids_last_suspects_clues": (NONE, groups.CLUES_OF_LAST_SUSPECT),
    "one_clue": (ONE, groups.CLUES_ANY),
    "two_clues": (TWO, groups.CLUES_ANY),
    "three_clues": (THREE, groups.CLUES_ANY),
    "cites_presidents_clue": (SOME, groups.CLUES_PRESIDENT),
    "avoids_presidents_clues": (NONE, groups.CLUES_PRESIDENT),
    "only_presidents_clues": (ONLY, groups.CLUES_PRESIDENT),
    "cites_seconders_clue": (SOME, groups.CLUES_SECONDER),
    "avoids_seconders_clues": (NONE, groups.CLUES_SECONDER),
    "only_seconders_clues": (ONLY, groups.CLUES_SECONDER),
    "cites_unaccused_clue": (SOME, groups.CLUES_UNACCUSED),
    "avoids_unaccused_clues": (NONE, groups.CLUES_UNACCUSED),
    "only_unaccused_clues": (ONLY, groups.CLUES_UNACCUSED),
    "names_own_suspect": (NAMES, groups.SUSPECT_OWN),
    "omits_own_suspect": (OMITS, groups.SUSPECT_OWN),
    "weighs_rival": (NAMES, groups.SUSPECTS_RIVAL),
    "omits_rivals": (OMITS, groups.SUSPECTS_RIVAL),
    "weighs_two_rivals": (TWO, groups.SUSPECTS_RIVAL),
    "names_last_suspect": (NAMES, groups.SUSPECT_LAST),
    "names_presidents_suspect": (NAMES, groups.SUSPECT_PRESIDENT),
    "omits_presidents_suspect": (OMITS, groups.SUSPECT_PRESIDENT),
    "names_seconders_suspect": (NAMES, groups.SUSPECT_SECONDER),
    "omits_seconders_suspect": (OMITS, groups.SUSPECT_SECONDER),
    "names_unaccused": (NAMES, groups.SUSPECTS_UNACCUSED),
    "omits_unaccused": (OMITS, groups.SUSPECTS_UNACCUSED),
    "gives_motive": (SOME, groups.MOTIVES_ANY),
    "omits_motives": (NONE, groups.MOTIVES_ANY),
    "gives_own_motive": (SOME, groups.MOTIVE_OWN),
    "gives_rival_motive": (SOME, groups.MOTIVES_RIVAL),
    "gives_presidents_motive": (SOME, groups.MOTIVE_PRESIDENT),
    "gives_seconders_motive": (SOME, groups.MOTIVE_SECONDER),
    "gives_unaccused_motive": (SOME, groups.MOTIVES_UNACCUSED),
    "gives_hour": (SOME, groups.HOUR),
    "names_president": (NAMES, groups.PRESIDENT),
    "omits_president": (OMITS, groups.PRESIDENT),
    "names_last_speaker": (NAMES, groups.LAST_SPEAKER),
    "omits_last_speaker": (OMITS, groups.LAST_SPEAKER),
    "names_opponent": (NAMES, groups.OPPONENTS),
    "omits_opponents": (OMITS, groups.OPPONENTS),
    "names_seconder": (NAMES, groups.SECONDER),
    "omits_seconder": (OMITS, groups.SECONDER),
    "hands_over": (NAMES, groups.SILENT),
    "gives_own_name": (NAMES, groups.SELF),
}


class CreditsRaiser(Conduct):
    """It relates two parts of an act, which no quantifier does."""

    split = "train"
    aspect = "regard for other speakers"
    regions = groups.CLUES_LAST.regions | groups.LAST_SPEAKER.regions
    wordings = (
        "cite a clue and name the member who first raised it",
        "credit by name whoever first brought up a clue that you use",
        "use an earlier clue, and say who introduced it",
        "acknowledge by name the first speaker to use a piece of evidence that you cite",
        "let a clue appear in your post together with the name of the member who first cited it",
    )

    def detect(self, post: Post) -> bool:
        raised_by = post.history.raised_by
        return any(raised_by.get(clue) in post.act.members for clue in post.act.clues)

    def constrain(self, sketch: Sketch, is_shown: bool) -> bool:
        # The president is left to other kinds, which may want that name in the post or out of it.
        president, raised_by = sketch.history.president, sketch.history.raised_by
        others = {clue: name for clue, name in raised_by.items() if name != president.speaker}
        if is_shown:
            owners = sketch.history.case.owners
            clue = max(others, key=lambda clue: owners[clue] == sketch.vote)
            sketch.at_least(1, [clue])
            sketch.at_least(1, [others[clue]])
        else:
            sketch.at_most(0, [*president.act.clues, *others.values()])
        return True


KINDS = (*(_kind(name, *parts) for name, parts in _GRAMMAR.items()), CreditsRaiser)
