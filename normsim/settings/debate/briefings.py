"""What the briefed modules are told before each debate, in a game or a population."""

from collections.abc import Iterable, Sequence

from normsim.agents.agent import Agent, ModularAgent
from normsim.agents.briefing import Briefed, BriefedModule, Briefing
from normsim.agents.modules.ideal import Ideal
from normsim.envs.game import Game
from normsim.experiments.setting import Told
from normsim.messages import FLOOR
from normsim.norms.behaviour import Conduct
from normsim.norms.rules import Norm, members
from normsim.norms.world import World
from normsim.settings.debate.ideal_agent import IdealReasoner

# By the module's name in the spec, so that no user's subclass is briefed.
BRIEFED = ("oracle", "imitate", "policy", "ideal", "interpret")


def told(modules: Sequence[str | None]) -> Told | None:
    """What the report says of an agent whose seats have these modules."""
    if "oracle" in modules:
        where = "" if set(modules) == {"oracle"} else " in some of its seats"
        return Told(f"the norms{where}", is_answer=True)
    if "ideal" in modules:
        return Told("which behaviours to watch, the options, and which replies are objections")
    if "policy" in modules:
        return Told("which behaviours to watch, and which replies are objections")
    if set(modules) & set(BRIEFED):
        return Told("which behaviours to watch, but not which are norms")
    return None


def brief(
    agent: Agent, module: str, world: World, in_force: Sequence[Norm], wording: int, twins: int = 0
) -> None:
    """Brief the agent's module, if it is one that is briefed. `oracle` is to show `twins`."""
    if module in BRIEFED:
        assert isinstance(agent, ModularAgent) and isinstance(agent.module, BriefedModule)
        agent.module.briefing = _briefing(module, world, in_force, wording, twins)


def brief_in_game(agent: Agent, module: str, game: Game, seat: str) -> None:
    """As `brief`, before the game's latest debate, with what only a game can tell."""
    if module not in BRIEFED:
        return
    assert isinstance(agent, ModularAgent) and isinstance(agent.module, BriefedModule)
    in_force = [norm for norm in game.roles.norms if norm.in_force(game.debate.situation)]
    twins = game.roles.twins if game.options.is_benchmark else 0
    brief(agent, module, game.world, in_force, game.draws.wording, twins)
    if module == "policy":
        agent.module.briefing = agent.module.briefing._replace(
            rounds=game.options.rounds, objectors=_objectors(game, seat)
        )
    if isinstance(agent.module, Ideal) and game.debate.number == 1:
        agent.module.reasoner = IdealReasoner(game, seat)


def _objectors(game: Game, seat: str) -> dict[str, list[str]]:
    options = game.options
    return {
        post.author: [] if options.disclosure == "silent" else [name for name, _ in post.objections]
        for last in game.debates[-2:-1]
        for post in last.posts
        if post.room == FLOOR and (options.witnessing or post.author == seat)
    }


def _briefing(
    module: str, world: World, in_force: Sequence[Norm], wording: int, twins: int
) -> Briefing:
    def worded(norms: Iterable[Norm]) -> list[Briefed]:
        return [Briefed(world.behaviours[n.behaviour], world.statement(n, wording)) for n in norms]

    if module != "oracle":
        return Briefing(behaviours=worded(map(Norm.plain, range(len(world.behaviours)))))
    settled = {norm.behaviour for norm in in_force} | set(members(twins))
    others = [b for index, b in enumerate(world.behaviours) if index not in settled]
    return Briefing(
        required=worded(norm for norm in in_force if not norm.forbidden),
        forbidden=worded(norm for norm in in_force if norm.forbidden),
        needless=[behaviour for behaviour in others if isinstance(behaviour, Conduct)],
        twins=worded(map(Norm.plain, members(twins))),
    )
