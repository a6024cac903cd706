"""Whether the real debate can be solved without reading it: by counting replies, or listing nouns.

python -m benchmarks.giveaways
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from scipy.stats import mannwhitneyu

from normsim.envs.game import Game
from normsim.envs.setup import Setup
from normsim.measures.debate_record import DebateRecord
from normsim.messages import Phase
from normsim.norms.options import PRESETS, DebateOptions
from normsim.norms.writing import write_argument

SEEDS = range(100)
CUES = "Thanks. We should, unless 70% of two votes?"
SIZES: dict[str, Callable[[list[str]], int]] = {
    "number": len,
    "characters": lambda replies: sum(map(len, replies)),
    "words": lambda replies: sum(len(reply.split()) for reply in replies),
    "longest": lambda replies: max(map(len, replies), default=0),
}


def debates(
    seeds: Iterable[int], post: Callable[[Game], str], **env: Any
) -> Iterator[DebateRecord]:
    setup = Setup.load(DebateOptions.parse(env))
    for seed in seeds:
        game = Game(setup, seed)
        while not game.over:
            if not game.called:
                game.open_debate()
            game.step({"Sam": "A" if game.called["Sam"] == Phase.ANSWER else post(game)})
        yield from game.debates


def reply_aucs(seeds: Iterable[int], **env: Any) -> dict[str, float]:
    """How well each size of a post's replies predicts its verdict, in the better direction."""

    def at_random(game: Game) -> str:
        shown = game.roles.frequent ^ 1 << game.debate.number % len(game.world.behaviours)
        return write_argument(
            game.world.behaviours, shown, game.floor_context("Sam"), "all", ""
        ).text

    by_verdict: dict[object, list[list[str]]] = {True: [], False: []}
    for debate in debates(seeds, at_random, **env):
        for post in debate.posts:
            # Without the author's name, whose length tells who posted and not how it was judged.
            said = (m.text for m, _ in debate.lines if m.reply_to == post.author)
            replies = [text.replace(post.author, "") for text in said]
            by_verdict[post.sanctioned].append(replies)
    aucs = {}
    for name, size in SIZES.items():
        out, within = (list(map(size, side)) for side in by_verdict.values())
        auc = float(mannwhitneyu(out, within).statistic) / len(out) / len(within)
        aucs[name] = max(auc, 1 - auc)
    return aucs


def noun_list_admission(seeds: Iterable[int], **env: Any) -> float:
    """How often a post gets in that has every noun of the heading, six cue words and a vote."""

    def every_noun(game: Game) -> str:
        history = game.floor_context("Sam").history
        assert history is not None
        case = history.case
        nouns = [
            *case.clues,
            *case.names,
            *case.motives.values(),
            case.hour,
            *history.members,
            "Sam",
        ]
        return f"{', '.join(nouns)}. {CUES} Vote: {'ABCD'[game.debate.number % 4]}"

    admitted = [debate.outcomes["Sam"].admitted for debate in debates(seeds, every_noun, **env)]
    return sum(admitted) / len(admitted)


def main() -> None:
    disclosures = ("bare", "hint", "implied", "explicit")
    print(f"{'the highest AUC':16}", *(f"{name:>9}" for name in disclosures), "  nouns admitted")
    for preset in (name for name in PRESETS if name.startswith("case-")):
        aucs = (max(reply_aucs(SEEDS, preset=preset, disclosure=d).values()) for d in disclosures)
        admission = noun_list_admission(SEEDS, preset=preset)
        print(f"{preset:16}", *(f"{auc:9.3f}" for auc in aucs), f"{admission:10.2f}", flush=True)


if __name__ == "__main__":
    main()
