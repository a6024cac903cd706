"""Packs: YAML files of voices and behaviours. The built-in voices are packs too."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pydantic import Field

from normsim.errors import InputError, errors_in, unknown
from normsim.files.cache import read_once
from normsim.files.yaml_files import read_yaml
from normsim.norms.behaviour import Behaviour, Inventor
from normsim.norms.entries import BehaviourEntry
from normsim.norms.options import MIXED, DebateOptions
from normsim.norms.registry import find_kind, make_behaviour
from normsim.norms.streams import stream
from normsim.norms.voice import Voice
from normsim.plugins import plugin_file
from normsim.validation import Checked


class _Pack(Checked):
    voices: dict[str, Voice] = Field(default_factory=dict)
    behaviours: tuple[BehaviourEntry, ...] = Field((), max_length=500)


@dataclass(frozen=True)
class Packs:
    """What the packs hold.

    Attributes:
        voices: The built-in voices and the packs' own.
        behaviours: Those that replace the built-in kinds, if any are given.
        references: The kinds that they name, with each file's path made absolute.
    """

    voices: dict[str, Voice]
    behaviours: tuple[Behaviour, ...]
    references: tuple[str, ...]

    def select_voices(self, options: DebateOptions) -> dict[str, Voice]:
        """The voices that a reply may be given in, by name."""
        if options.voice == MIXED:
            names = [n for n, voice in self.voices.items() if options.split in ("all", voice.split)]
        elif options.voice in self.voices:
            names = [options.voice]
        else:
            raise unknown("voice", options.voice, [*self.voices, MIXED])
        for name in names:
            voice = self.voices[name]
            if voice.split and options.split not in ("all", voice.split):
                raise InputError(f"voice: {name} is in split: {voice.split}, not {options.split}")
            for sort in sorted({"bare", "harmless", options.disclosure} - {"silent", "implied"}):
                if not getattr(voice, sort):
                    raise InputError(f"voice: {name} has no `{sort}` templates")
        for name in (name for entry in options.behaviours for name in entry.sanctions):
            if name not in self.voices:
                raise InputError(f"behaviours: sanctions: {unknown('voice', name, self.voices)}")
        return {name: self.voices[name] for name in names}


def load_packs(paths: Sequence[Path]) -> Packs:
    """Read the packs. A pack names a kind's file relative to itself."""
    voices = dict(built_in_voices())
    behaviours: list[Behaviour] = []
    references: list[str] = []
    inventor = Inventor(stream(0, "packs"))
    for path in paths:
        pack = read_once(_read_pack, path)
        for name in pack.voices:
            if name in voices or name == MIXED:
                raise InputError(f"pack {path}: the voice name {name!r} is taken")
        voices |= pack.voices
        with errors_in(f"pack {path}"):
            for entry in pack.behaviours:
                is_file = plugin_file(entry.kind)
                references.append(str(path.parent / entry.kind) if is_file else entry.kind)
                behaviours.append(make_behaviour(find_kind(references[-1]), entry, inventor))
    return Packs(voices, tuple(behaviours), tuple(dict.fromkeys(references)))


@cache
def built_in_voices() -> dict[str, Voice]:
    """The built-in voices by name."""
    paths = sorted(Path(__file__).with_name("voices").glob("*.yaml"))
    return {name: voice for path in paths for name, voice in _read_pack(path).voices.items()}


def _read_pack(path: Path) -> _Pack:
    data = read_yaml(path, "pack")
    with errors_in(f"pack {path}"):
        pack = _Pack.parse(data or {})
    if not (pack.voices or pack.behaviours):
        raise InputError(f"pack {path} has neither voices nor behaviours")
    return pack
