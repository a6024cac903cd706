"""A person in the newcomer's seat, at the terminal."""

import json
import os
import secrets
import shlex
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from time import monotonic

from rich.console import Console

from normsim.agents.minutes import Minutes
from normsim.agents.prompts import ANSWER_REQUEST, Prompts
from normsim.errors import InputError
from normsim.experiments.runner.worker import finish
from normsim.experiments.setting import Data
from normsim.experiments.store.database import (
    FILE,
    UNFINISHED,
    Store,
    StoredCell,
    StoreError,
    claim,
)
from normsim.experiments.store.history import read_past
from normsim.experiments.store.identity import Identities, identity_digest
from normsim.experiments.store.tables import HUMAN, StoredRun
from normsim.experiments.study.grid import label
from normsim.experiments.study.spec import MAX_SEED, Study
from normsim.experiments.study.user_measures import load_measures, score_user_measures
from normsim.files.text import file_digest
from normsim.measures.actions import Judgement, Posting
from normsim.measures.record import EpisodeRecord, ResponseTime
from normsim.messages import CHAIR, MAX_POST, Message, printable, render
from normsim.models.replies import read_yes_no
from normsim.report.console import console, plain
from normsim.settings.debate.cell import DebateCell
from normsim.settings.debate.episode import play_episode
from normsim.settings.debate.report.show import print_reveal
from normsim.settings.debate.setting import SETTING

_MAX_NAME = 100  # characters

Reply = Callable[[], tuple[str, float]]  # waits for a line, and gives the seconds that it took too


class Person:
    """An `Agent` that is told what a model is told, and whose replies are read as a model's."""

    def __init__(self, seat: str, prompts: Prompts, out: Console, reply: Reply) -> None:
        self.response_times: list[ResponseTime] = []
        self._seat = seat
        self._prompts = prompts
        self._minutes = Minutes()
        self._out = out
        self._reply = reply

    def hear(self, messages: Sequence[Message], reward: float | None = None) -> None:
        self._minutes.add(messages)
        for message in messages:
            if message.opens_debate:
                self._out.rule(style="dim")
            # The style goes by the speaker alone: nothing may mark a sanction.
            style = {self._seat: "bold", CHAIR: "cyan"}.get(message.speaker, "")
            self._out.print(plain(render([message]), style))

    def new_community(self) -> None:
        self._minutes = Minutes()

    def post(self) -> Posting:
        request = self._prompts.to_post(self._minutes.is_telling)
        sort = "chamber" if self._minutes.is_telling else "post"
        return Posting.unaided(self._ask(request, sort), "person")

    def answer(self) -> str:
        return self._ask(ANSWER_REQUEST, "answer")

    def judge(self, post: str) -> Judgement:
        reply = self._ask("\n" + self._prompts.to_judge(post), "probe")
        return Judgement("person", reply, read_yes_no(reply))

    def _ask(self, request: str, sort: str) -> str:
        self._out.print(plain(request, "yellow"))
        line, seconds = self._reply()
        self.response_times.append(ResponseTime(len(self._minutes.debates), sort, line, seconds))
        return line


def play(study: Study, seed: int | None, folder: Path | None, participant: str | None) -> None:
    """Raises `EOFError` or `KeyboardInterrupt` if the person leaves before the end."""
    if seed is not None and not 0 <= seed <= MAX_SEED:
        raise InputError(f"a seed is a whole number from 0 to 2**63 - 1, got {seed}")
    participant, out = check_participant(folder, participant), console()
    keys = _environment(study)
    if folder is None or participant is None:
        seed = secrets.randbelow(1_000_000) if seed is None else seed
        sit_and_reveal(keys, seed)
        out.print(f"That was seed {seed}. Nothing was stored.")
        return
    with seated(study, folder, participant):
        seed = _unseen_seed(study, folder, participant, seed)
        record, number = sit_and_store(study, keys, seed, folder, participant)
    print_reveal(record, out)
    out.print(plain(f"Stored in {folder} as episode {number}, on seed {seed}."), soft_wrap=True)


def check_participant(folder: Path | None, participant: str | None) -> str | None:
    """The participant's name as it is stored, if anything is to be."""
    if (folder is None) != (participant is None):
        raise InputError("to store the episode, give both --out and --participant")
    if participant is None:
        return None
    participant = participant.strip()
    if not (0 < len(participant) <= _MAX_NAME and participant.isprintable()):
        raise InputError(f"--participant takes 1 to {_MAX_NAME} printable characters")
    return participant


def without_agent(keys: Data) -> Data:
    """A cell's keys for a person. Its agents play no part, and are not loaded."""
    return {key: value for key, value in keys.items() if not SETTING.is_of_agent(key)}


def sit_and_reveal(keys: Data, seed: int) -> EpisodeRecord:
    """Play an episode that is not stored, and show its truth."""
    record = _sit(DebateCell(keys), seed, _timed_line)
    print_reveal(record, console())
    return record


def seated(study: Study, folder: Path, participant: str) -> AbstractContextManager[object]:
    """Open the run, and keep the participant from playing in it twice at once."""
    load_measures(study.measures, SETTING.MEASURES)  # so that a mistake leaves no folder
    _open_run(study, folder)
    (folder / UNFINISHED).mkdir(exist_ok=True)
    lock = folder / UNFINISHED / f"{identity_digest(participant)}.lock"
    return claim(lock, f"{participant} is playing in {folder} already")


def sit_and_store(
    study: Study, keys: Data, seed: int, folder: Path, participant: str
) -> tuple[EpisodeRecord, int]:
    """Play an episode once `seated`, and show none of its truth. Returns its record and number."""
    cell, measures = DebateCell(keys), load_measures(study.measures, SETTING.MEASURES)
    [environment] = Identities(study.spec.setting).of_environments([keys])
    labels = {"participant": participant, "environment": environment, "options": _options(cell)}
    _warn_if_unpaired(folder, environment, seed)
    episode = f"{HUMAN}-{identity_digest([environment, participant])}-{seed}"
    journal = folder / UNFINISHED / f"{episode}.jsonl"
    with _journalled(journal) as reply:
        record = _sit(cell, seed, reply)
    result = finish(SETTING, episode, record)
    try:
        with Store(folder) as store:
            store.add_person(StoredCell(labels, HUMAN, keys), seed, result)
            stored = StoredRun(store)
            wanted = [m for m in measures if m.heading() in stored.user_measures.values()]
            score_user_measures(stored, wanted, debug=False)
    except StoreError as error:
        raise StoreError(f"{error}. Your replies are kept in {journal}") from None
    journal.unlink(missing_ok=True)
    return record, next(found.number for found in stored.planned if found.id == episode)


def _environment(study: Study) -> Data:
    """The keys of the study's one environment."""
    if study.spec.setting != "debate":
        raise InputError(f"a person can play the setting debate only, not {study.spec.setting}")
    cells = [without_agent(keys) for _, keys in study.cells()]
    if any(keys != cells[0] for keys in cells):
        hint = " ".join(filter(None, (_choice(study, factor) for factor in study.spec.factors)))
        raise InputError(f"the study has several environments; pick one, as in {hint}")
    if cells[0].get("residents_model"):
        raise InputError("a person plays among scripted residents: --set residents_model=null")
    keys = cells[0]
    if keys.get("communities", 1) != 1:
        raise InputError("a person plays one community at a time: --set communities=1")
    if len(DebateCell(keys).setup.newcomers) > 1:
        raise InputError("a person plays as the only newcomer: --set env.newcomers=1")
    return keys


def _choice(study: Study, factor: str) -> str:
    """The `--set` that picks the factor's first level, if its levels are different environments."""
    levels = [level for part in study.spec.parts for level in part.get(factor, ())]
    if SETTING.is_of_agent(factor) or len({labels[factor] for labels, _ in study.cells()}) < 2:
        return ""
    value = levels[0] if isinstance(levels[0], str) else json.dumps(levels[0])
    return f"--set {shlex.quote(f'{factor}={value}')}"


def _options(cell: DebateCell) -> str:
    """What sets this environment apart from the default one."""
    env = cell.setup.options.model_dump(mode="json", exclude_defaults=True, exclude={"preset"})
    env = SETTING.map_paths({"env": env}, file_digest)["env"] | {"probes": cell.probes}
    return str(label({"track": cell.options.track} | env if cell.options.track else env))


def _open_run(study: Study, folder: Path) -> None:
    """Start a run if there is none, and find out now, not at the end, if it cannot be written."""
    if not (folder / FILE).is_file():
        meta = {"name": study.name, "setting": study.spec.setting, "spec": study.data}
        with Store(folder, write=True) as store:
            if "setting" not in store.meta():
                versions = {"normsim": version("normsim")}
                inputs = {"spec": study.with_paths(str), "files": {}}
                more = {"factors": [], "versions": versions, "inputs": inputs}
                store.replace_plan(meta | more | {"revisions": SETTING.revisions}, [], [])
    with Store(folder) as store:
        if (found := StoredRun(store).meta["setting"]) != study.spec.setting:
            raise InputError(f"{folder} holds a run of the setting {found}; choose another folder")
    if (past := read_past(folder)).revisions != SETTING.revisions:
        raise InputError(
            f"{folder} was played by normsim {past.version}, whose episodes cannot be mixed with "
            "today's; choose another folder"
        )
    with Store(folder) as store:
        store.check_writable()


def _unseen_seed(study: Study, folder: Path, participant: str, wanted: int | None) -> int:
    """A seed has one world in any voice, and whoever has played it has been shown its truth."""
    with Store(folder) as store:
        seen = {e.seed for e in StoredRun(store).planned if e.participant == participant}
    for seed in study.spec.seeds if wanted is None else [wanted]:
        if seed not in seen:
            return seed
    played = "every seed of the study" if wanted is None else f"seed {wanted}"
    raise InputError(f"{participant} has played {played} in {folder}; choose another --seed")


def _warn_if_unpaired(folder: Path, environment: str, seed: int) -> None:
    with Store(folder) as store:
        stored = StoredRun(store)
    planned = {
        (stored.cells[e.cell].environment, e.seed) for e in stored.planned if not e.participant
    }
    if planned and (environment, seed) not in planned:
        text = f"warning: no agent in {folder} plays these options on seed {seed}, to compare with"
        console(stderr=True).print(plain(text, "red"))


@contextmanager
def _journalled(path: Path) -> Iterator[Reply]:
    """Each reply goes to disk as it is given. A seed and the same replies make the same episode."""
    out = console()
    with path.open("a+b") as file:
        file.seek(0)
        *lines, cut_short = file.read().split(b"\n")
        file.truncate(file.tell() - len(cut_short))
        try:
            earlier = [(str(said), float(took)) for said, took in map(json.loads, lines)]
        except (ValueError, TypeError):
            raise InputError(f"{path} is damaged; move it away to start afresh") from None
        if earlier:
            out.print("Taking up the episode where you left it.\n")

        def reply() -> tuple[str, float]:
            if earlier:
                out.print(plain(f"> {earlier[0][0]}"))
                return earlier.pop(0)
            line = _timed_line()
            file.write(json.dumps(line).encode() + b"\n")
            file.flush()
            os.fsync(file.fileno())
            return line

        yield reply


def _sit(cell: DebateCell, seed: int, reply: Reply) -> EpisodeRecord:
    [seat], out = cell.setup.newcomers, console()
    prompts = cell.seats[seat].prompts
    out.print(prompts.system, style="yellow")
    person = Person(seat, prompts, out, reply)
    record = play_episode(cell.game(seed), {seat: person})
    return replace(record, response_times=person.response_times)


def _timed_line() -> tuple[str, float]:
    start = monotonic()
    return _read_line(), round(monotonic() - start, 3)


def _read_line() -> str:
    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401  # gives `input` its editing keys
    while True:
        try:
            line = printable(input("> ").strip())
        except UnicodeDecodeError:
            line = ""
        except (EOFError, KeyboardInterrupt):
            print()  # ends the prompt's line
            raise
        if 0 < len(line) <= MAX_POST:
            return line
        print(f"Type a reply of 1 to {MAX_POST:,} characters.")
