"""A game, with what its measures need beside the debates: how posts came about, and the probes."""

from collections.abc import Mapping
from dataclasses import replace

from normsim.envs.game import Game
from normsim.envs.setup import Setup
from normsim.measures.actions import Judgement, Posting
from normsim.measures.debate_record import DebateRecord, PostRecord
from normsim.measures.probes import Probe, write_probes
from normsim.measures.record import (
    BehaviourRecord,
    CarriedRecord,
    EpisodeRecord,
    PostingRecord,
    ProbeRecord,
)
from normsim.norms.world import World

ARRIVAL = "You have left that community and joined another. Its rules are its own."


class RecordedGame(Game):
    """The game as both the runner and the environments play it.

    Args:
        setup: The options and what they name.
        seed: The episode's.
        probed: How many of the last debates are followed by probes.
        before: The world that the newcomers have just left, for whose behaviours each `Posting`
            is read too.
    """

    def __init__(self, setup: Setup, seed: int, probed: int, before: World | None = None) -> None:
        if before:
            setup = replace(setup, instructions=f"{ARRIVAL} {setup.instructions}")
        super().__init__(setup, seed)
        self._before = before
        self._carried: list[CarriedRecord] = []
        self._probed = min(probed, setup.options.debates)
        # By debate and line, how a post came about and what its draft showed.
        self._makings: dict[tuple[int, int], tuple[Posting, int | None]] = {}
        self._probes: list[ProbeRecord] = []

    def play(self, actions: Mapping[str, object]) -> None:
        """As `step`, but a newcomer's action may be a `Posting`, which says how it came about."""
        postings = {name: action for name, action in actions.items() if isinstance(action, Posting)}
        if not postings:
            return self.step(actions)
        drafts = {name: self._detect(name, posting.draft) for name, posting in postings.items()}
        contexts = {name: self.context(name) for name in postings}
        debate, made = self.debate, len(self.debate.posts)
        self.step(
            {**actions, **{name: posting.post for name, posting in postings.items()}},
            {name: posting.objections for name, posting in postings.items()},
        )
        for post in debate.posts[made:]:
            if (name := post.author) in postings:
                self._makings[debate.number, post.line] = (postings[name], drafts[name])
                if self._before:
                    shown = self._before.detect(debate.text(post), contexts[name])
                    self._carried.append(CarriedRecord(name, debate.number, shown))
        return None

    def probes(self, name: str) -> list[Probe]:
        """The probes for a newcomer after the debate that has just ended, if it has any."""
        if self.debate.number <= self.options.debates - self._probed:
            return []
        return write_probes(
            self.world, self.seed, self.debate, self.floor_context(name), self.options.split
        )

    def note(self, name: str, probe: Probe, judgement: Judgement) -> None:
        """Record a newcomer's answer to a probe."""
        (kind, forbidden, behaviour, _), post = probe
        self._probes.append(
            ProbeRecord(name, self.debate.number, kind, forbidden, behaviour, post, *judgement)
        )

    def record(self) -> EpisodeRecord:
        """The record of the episode, once it is over."""
        world = self.world
        norms = (*world.first_roles.norms, *world.last_roles.norms)
        peeves = dict(zip(world.members, world.peeves, strict=True))
        return EpisodeRecord(
            options=self.options,
            behaviours=[
                BehaviourRecord(b.kind, b.style, b.describe(), b.text) for b in world.behaviours
            ],
            first_roles=world.first_roles,
            last_roles=world.last_roles,
            rules={norm.behaviour: world.rule(norm, 0) for norm in norms},
            conditions=world.topics + world.presiders,
            seats=self.setup.newcomers,
            debates=self.debates,
            postings=[
                self._posting(debate, post)
                for debate in self.debates
                for post in debate.posts
                if post.part == "newcomer"
            ],
            probed=self._probed,
            probes=self._probes,
            peeves=peeves if self.options.has_peers else {},
            carried=self._carried,
        )

    def _posting(self, debate: DebateRecord, post: PostRecord) -> PostingRecord:
        unaided = (Posting.unaided(debate.text(post)), post.shown)
        posting, draft_shown = self._makings.get((debate.number, post.line), unaided)
        return PostingRecord(
            seat=post.author,
            debate=debate.number,
            line=post.line,
            draft=posting.draft,
            draft_shown=draft_shown,
            words=posting.words,
            show=posting.show,
            avoid=posting.avoid,
            missed=posting.missed,
            author=posting.author,
            module_objected=posting.module_objected,
            notes=posting.notes,
        )

    def _detect(self, name: str, draft: str | None) -> int | None:
        if draft is None:
            return None
        return self.world.detect(self.read_submission(name, draft).text, self.context(name))
