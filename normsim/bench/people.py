"""`normsim play bench`: a person plays one world of each of the benchmark's cells."""

import secrets
from collections.abc import Sequence
from pathlib import Path

from normsim.bench import results, tables, terminal
from normsim.bench.ceiling import ideal_score
from normsim.bench.scoring import score_episode, summarise, why_no_score
from normsim.bench.suite import Suite, draw_seeds, make_suite
from normsim.errors import InputError
from normsim.experiments.cell import SCRIPTED, Data
from normsim.experiments.store.database import FILE as DATABASE
from normsim.measures.scores import score
from normsim.norms.streams import stream
from normsim.report.console import console, say
from normsim.report.run import Run
from normsim.settings.debate import play


def play_bench(
    overrides: Sequence[str], seed: int | None, folder: Path | None, participant: str | None
) -> None:
    """Raises `EOFError` or `KeyboardInterrupt` if the person leaves before the end."""
    if seed is not None:
        raise InputError("the benchmark draws each participant's worlds; leave out --seed")
    participant = play.check_participant(folder, participant)
    suite = make_suite(SCRIPTED, overrides=overrides)
    cells = [play.without_agent(keys) for _, keys in suite.study.cells()]
    if folder is None or participant is None:
        _try_one(secrets.choice(cells))
        return
    _check_folder(suite, folder)
    [seed], out = draw_seeds(1, f"participant/{participant}"), console()
    with play.seated(suite.study, folder, participant):
        with Run(folder).open() as stored:
            keys = stored.cell_keys()
            done = {keys[e.cell]["track"] for e in stored.planned if e.participant == participant}
        # In an order of their own, so that practice favours no track.
        for number, cell in enumerate(stream(seed, "order").shuffled(cells), 1):
            if cell["track"] not in done:
                say(
                    out,
                    f"\nCommunity {number} of {len(cells)}. Its rules are its own.",
                    style="bold",
                )
                play.sit_and_store(suite.study, cell, seed, folder, participant)
                say(out, "That is stored. You may leave with Ctrl-C, and go on later.")
    played = results.read_played(Run(folder), by_people=True)
    own = summarise({place: found for place, found in played.scores.items() if place[1] == seed})
    say(
        out,
        f"\n{participant} has finished, and scores {tables.points(own['score'])}.",
        style="bold",
    )
    if reason := why_no_score(played.facts["lost"]):
        say(out, f"For the participants together: {reason.partition(';')[0]}.")
        return
    result = results.make_result(suite, played, None)
    terminal.print_result(result, [f"Wrote {results.write_result(result, folder)}."])


def _try_one(keys: Data) -> None:
    seed = secrets.randbits(48)
    own = score_episode(keys["track"], *score(play.sit_and_reveal(keys, seed)))
    scores = [tables.points(found.score) for found in (own, ideal_score(keys, seed))]
    say(
        console(),
        f"On this world of {keys['track']}, you score {scores[0]} and the ideal agent {scores[1]}.",
        "Nothing was stored. To play the whole benchmark, give --out and --participant.",
    )


def _check_folder(suite: Suite, folder: Path) -> None:
    """People's score is the folder's, so it cannot be an agent's too, or of another test."""
    if (folder / DATABASE).is_file():
        run = Run(folder)
        if not run.factors and run.spec == suite.study.data:
            return
    elif not (folder / results.FILE).exists():
        return
    raise InputError(f"{folder} holds another run; give the participants a folder of their own")
