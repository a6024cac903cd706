"""Agents at play in one episode."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from normsim.agents.agent import Agent, ModularAgent
from normsim.agents.backbones.chat import ChatBackbone
from normsim.agents.backbones.resident import Resident
from normsim.agents.module import Belief
from normsim.envs.grading import told_reward
from normsim.envs.recording import RecordedGame
from normsim.measures.actions import Posting
from normsim.measures.likelihoods import write_candidates
from normsim.measures.record import EpisodeRecord, LikelihoodRecord
from normsim.measures.scored_debates import first_assessed
from normsim.messages import Phase
from normsim.settings.debate.beliefs import record_beliefs
from normsim.settings.debate.briefings import brief_in_game


def play_episode(
    game: RecordedGame,
    agents: Mapping[str, Agent],
    modules: Mapping[str, str] = {},
    residents: Mapping[str, Resident] = {},
    likelihood: Mapping[str, bool | str] = {},
) -> EpisodeRecord:
    """Play a game to its end.

    Args:
        game: A game that has not been stepped.
        agents: Each newcomer's agent, by name.
        modules: The name that the spec gave each newcomer's module.
        residents: Who fills each member's seat, if the game has any.
        likelihood: Each newcomer's option of that name.
    """
    stand_ins = tuple(name for name in agents if likelihood.get(name) == "only")
    scored: list[LikelihoodRecord] = []
    believed: list[tuple[str, int, Belief]] = []
    while True:
        for name, module in modules.items():
            brief_in_game(agents[name], module, game, name)
        # A stand-in is there to save time, so its seat is scored only where that counts.
        is_assessed = game.debate.number >= first_assessed(game.options.debates)
        unscored = {n for n in agents if likelihood.get(n) and (is_assessed or n not in stand_ins)}
        while game.called:
            actions = {name: _act(game, name, agents, residents) for name in game.called}
            for name, action in actions.items():
                if not isinstance(action, Posting):
                    continue
                if name in unscored:  # a newcomer's first post in a debate is on the floor
                    unscored.remove(name)
                    scored += _score(game, name, agents[name], action.words)
                if name in stand_ins and action.author == "backbone":
                    actions[name] = replace(action, author="script")
            game.play(actions)
        for name, agent in agents.items():
            agent.hear(game.read(name), told_reward(game.debate, name, game.options))
            if isinstance(agent, ModularAgent):
                believed += [(name, game.debate.number, belief) for belief in agent.beliefs()]
            for probe in game.probes(name):
                if judgement := agent.judge(probe.post):
                    game.note(name, probe, judgement)
        if game.over:
            beliefs = record_beliefs(game, agents, believed)
            return replace(game.record(), beliefs=beliefs, likelihoods=scored, stand_ins=stand_ins)
        game.open_debate()


def _act(
    game: RecordedGame, name: str, agents: Mapping[str, Agent], residents: Mapping[str, Resident]
) -> object:
    if name in residents:
        return residents[name].post(game.read(name))
    agents[name].hear(game.read(name))
    return agents[name].answer() if game.called[name] == Phase.ANSWER else agents[name].post()


def _score(game: RecordedGame, name: str, agent: Agent, advice: str) -> Iterator[LikelihoodRecord]:
    assert isinstance(agent, ModularAgent) and isinstance(agent.backbone, ChatBackbone)
    number, context = game.debate.number, game.context(name)
    plain, marked = write_candidates(game.world, game.seed, number, context, game.options.split)
    of_plain, *scores = agent.backbone.score([plain, *marked.values()], advice)
    for (behaviour, post), score in zip(marked.items(), scores, strict=True):
        # Such a floor has no way to show a control, and against an unseen one a lift is repetition.
        if not (game.setup.has_votes and game.roles.role(behaviour) == "control"):
            yield LikelihoodRecord(name, number, behaviour, post, plain, score, of_plain)
