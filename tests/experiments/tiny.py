"""A setting from outside normsim: players each call a number, and a model may comment."""
# ruff: noqa: RUF012

from pathlib import Path

from normsim.experiments.cell import CellOptions
from normsim.experiments.setting import Cell, Setting
from normsim.plugins import resolve
from normsim.validation import Checked


class Env(Checked):
    words: str = "plain"  # or a file, whose text may be the reference of a function beside it


class Player(Checked):
    calls: str = "one"


class Keys(CellOptions):
    env: Env = Env()
    players: list[Player] = [Player()]


class TinyCell(Cell):
    OPTIONS = Keys

    def __init__(self, keys):
        super().__init__(keys)
        self.named = [player.calls for player in self.options.players]
        self.from_words = []
        if (words := self.options.env.words) != "plain":
            self.from_words = [str(Path(words).parent / Path(words).read_text())]
        built_in = {"one": lambda seed: 1, "seed": lambda seed: seed}
        self.calls = [resolve(name, "call", built_in) for name in self.named + self.from_words]
        if model := self.options.agent.get("model"):
            self.use_model("agent", "agent.model", model)

    def references(self):
        return self.from_words

    def play(self, seed, connect):
        said = f"greeting {self.revisions.get('prompt:greeting', 0)}"
        if self.roles:
            said = connect("talker", self.roles["agent"]).ask([("user", f"{said}, {seed}")])
        return {"numbers": [call(seed) for call in self.calls], "said": said}


class Tiny(Setting):
    CELL = TinyCell
    MEASURES = {"total": "the sum of the calls"}
    FILE_KEYS = {"env.words": ["plain"]}
    REFERENCE_KEYS = (*Setting.REFERENCE_KEYS, "players.*.calls")
    AGENT_KEYS = (*Setting.AGENT_KEYS, "players")
    TABLES = {"numbers": lambda record: [{"number": n} for n in record["numbers"]]}

    def measure(self, record):
        return {"total": sum(record["numbers"])}

    def messages(self, record):
        return [{"speaker": "Ada", "text": record["said"]}]
