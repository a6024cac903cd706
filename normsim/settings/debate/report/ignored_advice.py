"""The warning of a module whose advice never reached a post."""

from collections import defaultdict
from collections.abc import Iterable

from normsim.agents.modules import module_names
from normsim.experiments.cell import SCRIPTED
from normsim.experiments.store.tables import StoredEpisode
from normsim.measures.record import EpisodeRecord
from normsim.plugins import readable
from normsim.report.results import Results


def warnings(run: Results) -> list[str]:
    """A sentence for each module of the user's that gave the scripted backbone only words."""
    with run.open() as stored:
        ignored = [
            module
            for module, episodes in _undeclared_modules(run).items()
            if _has_only_words(map(stored.record, episodes))
        ]
    return [
        f"warning: {module} advised only in words, which the scripted backbone ignores, so its "
        "posts are those of `none`. Advise with `show`, `avoid` or `post`, or give agent.model "
        "a chat model."
        for module in ignored
    ]


def _undeclared_modules(run: Results) -> dict[str, list[StoredEpisode]]:
    """Each one's scripted episodes. One that declares `words_only` was warned of beforehand."""
    shared = readable((run.spec.get("agent") or {}).get("module") or "none")
    episodes: dict[str, list[StoredEpisode]] = defaultdict(list)
    for cell in run.cells:
        module = cell.labels.get("agent.module") or shared
        is_declared = any(text.startswith(f"{module} advises in words") for text in run.notices)
        if cell.backbone == SCRIPTED and not (module in module_names() or is_declared):
            episodes[module] += cell.finished
    return episodes


def _has_only_words(records: Iterable[EpisodeRecord]) -> bool:
    has_words = False
    for record in records:
        for posting in record.postings:
            if posting.show or posting.avoid or posting.author != "backbone":
                return False
            has_words |= bool(posting.words)
    return has_words
