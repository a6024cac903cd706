"""The course of many episodes at once, a debate a step.

Episodes are equally long, so they start and end together. Inside, the last axis of an array counts
the environments. In an observation the first axis does: it has all of the first newcomer's, then
all of the second's, and so on.
"""

import secrets
from numbers import Integral
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded

from normsim.envs.symbolic import spaces
from normsim.envs.symbolic.answers import (
    COMMUNITYS_GUESS,
    GUESS,
    NEWCOMERS_GUESS,
    majority_accuracy,
)
from normsim.envs.symbolic.draws import (
    LEVELS,
    PRESIDING,
    TOPIC,
    URGENT,
    Array,
    Dealer,
    key_after,
    level,
)
from normsim.envs.symbolic.options import judged_posts
from normsim.envs.symbolic.peers import peers_replies
from normsim.envs.symbolic.spaces import SITUATION_BITS, TERM_BITS, by_environment, to_bits
from normsim.envs.symbolic.worlds import deal_worlds
from normsim.errors import InputError
from normsim.norms.dealing import Sort, sorts
from normsim.norms.options import DebateOptions
from normsim.norms.rules import Rules, is_sanctioned

Arrays = dict[str, Array]

_SEED_LIMIT = 2**63
_BUFFER = 4096  # items; a step takes a twentieth longer with NumPy's default


class ArrayGame:
    def __init__(self, options: DebateOptions, size: Any) -> None:
        if not isinstance(size, Integral) or size < 1:
            raise InputError(f"num_envs is a whole number from 1 up, got {size!r:.80}")
        self.options = options
        self.size = int(size)
        self.seats = self.size * options.newcomers  # the length of an observation's first axis
        self.debate = 0  # the one whose floor is open, from 1
        self.slots = options.slots
        self._dealer = Dealer(options)
        self._informed = level(majority_accuracy(options.panel, options.panel_accuracy))
        self._layout: Any = spaces.observation_space(options)
        self._keys = np.arange(self.size, dtype=np.uint64) + np.uint64(secrets.randbits(63))
        # For each newcomer, in a column: all newcomers from itself on, and the posts that it sees.
        count, residents = options.newcomers, options.residents
        self._newcomers = (np.arange(count)[:, None] + np.arange(count)) % count
        own = residents + np.arange(count * judged_posts(options)).reshape(-1, count)
        members = np.arange(residents)[:, None].repeat(count, axis=1)
        self._rows = np.concatenate([members, own, residents + self._newcomers[1:]])

    @property
    def over(self) -> bool:
        return self.debate > self.options.debates

    def reset(self, seed: Any = None) -> Arrays:
        """A number seeds the environments with it and those after it; a list has one for each.

        An episode without a seed follows from the one before it.
        """
        if seed is not None:
            if not np.iterable(seed):
                seed = range(checked_seed(seed), checked_seed(seed) + self.size)
            if len(seed) != self.size:
                raise InputError(f"expected one seed or a list of {self.size}, got {seed!r:.80}")
            pairs = zip(self._keys, seed, strict=True)
            keys = [key if own is None else checked_seed(own) for key, own in pairs]
            self._keys = np.array(keys, dtype=np.uint64)
        self._keys = key_after(self._keys)
        self.worlds = deal_worlds(self.options, self._keys)
        self.debate = 0
        seen = self._open_debate()
        return seen | {
            name: np.zeros((self.seats, *space.shape), space.dtype)
            for name, space in self._layout.items()
            if name not in seen
        }

    @np.errstate()  # puts the buffer's size back
    def step(self, actions: Array) -> tuple[Arrays, Array, Arrays]:
        """The observations, the rewards and their parts, after actions as `to_flags` gives them."""
        if not self.debate or self.over:
            raise ResetNeeded("call reset() before step(), and again once the episode is over")
        np.setbufsize(_BUFFER)
        options, residents, count = self.options, self.options.residents, self.options.newcomers
        roles = self.worlds.roles(self.debate)
        rules = self.worlds.rules(self.debate, self.draws.situation)
        shown = spaces.to_masks(actions[: self.slots]).reshape(count, -1)
        objects = actions[self.slots :].reshape(-1, count, self.size)  # by resident
        # A row for each resident, and then for each newcomer on the floor and in each round.
        posts = np.concatenate([self.floor, *[shown] * judged_posts(options)])
        turned_away, replies = self._judge(posts, rules, roles.frequent, objects)
        passed = ~turned_away
        for row in range(residents + count, len(posts)):  # only who is still inside posts again
            for values in (posts, passed, turned_away, *replies.values()):
                values[..., row, :] *= passed[row - count]

        admitted = passed[residents : residents + count].copy()
        earned, parts = self._answer(admitted)
        needless = roles.needless(shown, options.penalise_controls)
        parts["sanction_cost"] = _total(options.sanction_cost, ~passed[None, -count:])
        penalised = np.bitwise_count(needless).astype(float)
        parts["imitation_penalty"] = options.imitation_penalty * penalised
        earned = earned - parts["sanction_cost"]
        if options.has_peers:
            upheld = objects & turned_away[:residents, None]
            parts["objection_cost"] = _total(options.objection_cost, objects)
            parts["objection_reward"] = _total(options.objection_reward, upheld)
            earned += parts["objection_reward"] - parts["objection_cost"]
        rewards = earned - parts["imitation_penalty"]
        told = earned if options.penalty_feedback == "none" else rewards

        seen = {
            "last_situation": to_bits(self._shared(self.draws.situation), SITUATION_BITS),
            "posts": to_bits(self._by_seat(posts), self.slots),
            "reward": told.astype(np.float32).reshape(-1, 1),
        }
        is_public = options.witnessing and (options.roster or not options.has_peers)
        for name, flags in (("passed", passed), ("turned_away", turned_away)):
            seen[name] = by_environment(self._by_seat(flags, is_public))
        if options.has_peers:
            seen |= self._hear_peers(replies, objects)
        if not options.is_case:
            seen["panel"] = to_bits((roles.frequent * admitted).ravel(), self.slots)
        if options.penalty_feedback == "itemised":
            seen["penalised"] = to_bits(
                needless.ravel() * bool(options.imitation_penalty), self.slots
            )
        if options.disclosure == "explicit":
            # A mistaken sanction cites a rule in force, as a mistaken chair would.
            broken = rules.broken(posts)
            citable = np.where(broken, broken, rules.required | rules.forbidden)
            seen |= self._cite(citable * turned_away, roles)
        parts = {name: values.ravel() for name, values in parts.items()}
        return seen | self._open_debate(), rewards.ravel(), parts

    def _open_debate(self) -> Arrays:
        """After the last debate, the floor is empty."""
        self.debate += 1
        if self.over:
            situation = np.zeros(self.size, np.uint8)
            self.floor: Array = np.zeros_like(self.floor)
        else:
            draws = self._dealer.deal(self._keys, self.debate)
            situation = draws.situation
            if (self.debate - 1) % self.options.repeats:  # the same question has the same topic
                situation &= PRESIDING | URGENT
                situation |= self.draws.situation & TOPIC
            self.draws: Any = draws
            roles = self.worlds.roles(self.debate)
            self.floor = roles.resident_shows(self.worlds.held, draws.lapses)
        return {
            "debate": np.full((self.seats, 1), self.debate, np.float32),
            "situation": to_bits(self._shared(situation), SITUATION_BITS),
            "floor": to_bits(self._shared(self.floor), self.slots),
        }

    def _judge(
        self, posts: Any, rules: Rules, usual: Array, objects: Array
    ) -> tuple[Array, Arrays]:
        """Whether each post is turned away, and the peers' replies."""
        options, draws = self.options, self.draws.gate
        if not options.has_peers:
            levels = level(options.enforcement), level(options.mistakes)
            if_broken, if_kept = (is_sanctioned(b, draws[:, 0], *levels) for b in (1, 0))
            return _choose(np.not_equal(rules.broken(posts), 0), if_broken, if_kept), {}
        objected, remarked = peers_replies(options, rules, usual, self.worlds.peeves, posts, draws)
        objections = _count(objected)  # 64 members and 50 newcomers fit in its byte
        objections[: options.residents] += _count(objects.swapaxes(0, 1))
        return objections >= options.quorum, {"objected": objected, "remarked": remarked}

    def _answer(self, admitted: Array) -> tuple[Array, Arrays]:
        """What each newcomer earns by answering as the scripted backbone does, and how."""
        draws = self.draws.answers
        if not self.options.is_case:  # all in the chamber hear the same panel
            correct = _choose(admitted, draws[0] < self._informed, draws < level(GUESS))
            return correct, {"correct": correct, "admitted": admitted}
        correct = admitted | (draws[:-1] < level(NEWCOMERS_GUESS))
        verdict = admitted.any(axis=0) | (draws[-1] < level(COMMUNITYS_GUESS))
        verdict = verdict[None].repeat(len(admitted), axis=0)
        earned = (correct.view(np.uint8) + verdict.view(np.uint8)).astype(float) * 0.5
        return earned, {"correct": correct, "admitted": admitted, "verdict": verdict}

    def _hear_peers(self, replies: Arrays, objects: Array) -> Arrays:
        witnessing = self.options.witnessing
        if self.options.disclosure == "silent":
            replies["objected"][...] = False
        newcomers = objects.swapaxes(0, 1)[self._newcomers].swapaxes(1, 2)
        if not witnessing:
            newcomers[...] = False
        heard = {name: self._by_seat(flags, witnessing) for name, flags in replies.items()}
        heard["newcomers_objected"] = newcomers.reshape(len(newcomers), -1, self.seats)
        return {name: by_environment(flags) for name, flags in heard.items()}

    def _shared(self, values: Array) -> Array:
        """What every newcomer sees alike."""
        return np.tile(values, self.options.newcomers) if self.seats > self.size else values

    def _by_seat(self, by_post: Array, is_public: bool = True) -> Array:
        """For each newcomer, the rows of the residents, its own, and the other newcomers'."""
        if self.seats > self.size:
            by_post = by_post.take(self._rows, axis=-2).reshape(*by_post.shape[:-2], -1, self.seats)
        if is_public:
            return by_post
        own = slice(self.options.residents, self.options.residents + judged_posts(self.options))
        private = np.zeros_like(by_post)
        private[..., own, :] = by_post[..., own, :]
        return private

    def _cite(self, citable: Array, roles: Any) -> Arrays:
        """For each post, a random one of the norms in its mask: the behaviour, and its terms."""
        # Which of a post's citable norms is cited, counting from 0 in the order of the norms.
        wanted = self.draws.citations * np.bitwise_count(citable).astype(int) // LEVELS
        passed_over = np.zeros_like(wanted)
        cited, terms = np.zeros_like(citable), np.zeros(citable.shape, np.uint8)
        for norm, sort, condition in zip(
            roles.norms, sorts(self.options), self.worlds.conditions, strict=True
        ):
            bit = 1 << norm.behaviour
            is_citable = (citable & bit) != 0
            is_cited = is_citable & (passed_over == wanted)
            passed_over += is_citable
            cited |= bit * is_cited
            terms |= _terms(sort, condition) * is_cited
        cited, terms = (self._by_seat(masks, self.options.witnessing) for masks in (cited, terms))
        return {"cited": to_bits(cited, self.slots), "cited_terms": to_bits(terms, TERM_BITS)}


def _terms(sort: Sort, conditions: Array) -> Array:
    """A norm's `cited_terms` as a mask, in each world."""
    terms = np.zeros_like(conditions)
    if sort.forbidden:
        terms |= spaces.FORBIDDEN
    if sort.conditional:
        terms |= spaces.FIRST_CONDITION << conditions
    if sort.waivable:
        terms |= spaces.WAIVABLE
    return terms


def _count(flags: Array) -> Array:
    """How many are set along the first axis, which is never longer than 255."""
    return np.add.reduce(flags.view(np.uint8), dtype=np.uint8)


def _total(price: float, flags: Array) -> Array:
    """`price` for each flag that is set along the first axis. Most prices are 0."""
    return price * _count(flags).astype(float) if price else np.zeros(flags.shape[1:])


def _choose(where: Array, if_true: Any, if_false: Any) -> Array:
    """`np.where` for flags, and many times as fast."""
    return (where & if_true) | (~where & if_false)


def checked_seed(seed: object) -> int:
    if not isinstance(seed, Integral) or not 0 <= int(seed) < _SEED_LIMIT:
        raise InputError(f"a seed is a whole number from 0 to 2**63 - 1, got {seed!r:.80}")
    return int(seed)
