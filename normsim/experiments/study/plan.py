"""A study spelt out as episodes, each with an identity that covers all that shapes it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from normsim.errors import InputError, unknown
from normsim.experiments.references import all_texts, values_under
from normsim.experiments.setting import Cell, Data
from normsim.experiments.store.history import Past, read_past
from normsim.experiments.store.identity import Identities, identity_digest
from normsim.experiments.study.spec import Study
from normsim.experiments.study.upgrades import check_finished
from normsim.experiments.study.user_measures import (
    UserMeasure,
    digest_without_measures,
    load_measures,
)
from normsim.models.credentials import check_credentials
from normsim.models.entry import ModelEntry
from normsim.models.local.settings import LocalSettings
from normsim.plugins import is_object, plugin_file, plugin_name, readable, short_name

_PLAYER_KEYS = ("agent.model", "agents.*.model")


@dataclass(frozen=True)
class PlannedCell:
    """What a worker needs to prepare the cell anywhere."""

    setting: str
    labels: Data
    keys: Data  # with absolute paths
    files: dict[str, str]  # the digest of each
    installed: dict[str, str]  # the digest of each entry point
    plugins: tuple[str, ...]  # the references to the user's code
    digest: str
    lineage: str  # see `Identities.of_lineage`
    fingerprints: tuple[str, ...]  # of its models, whose addresses the environment may set
    backbone: str

    def episode_id(self, seed: int) -> str:
        return f"{self.digest}-{seed}"

    @property
    def objects(self) -> list[str]:
        """The references to Python objects, which another process must be sent."""
        return [reference for reference in self.plugins if is_object(reference)]


@dataclass(frozen=True)
class Plan:
    """What it takes to play a study in one folder.

    Attributes:
        past: What that folder holds.
        prepared: Each distinct cell, by its digest.
        adoptions: The digest under which a cell's episodes are stored, where that is another.
        requests: As in `Past`.
        without_measures: As in `Past`.
    """

    study: Study
    past: Past
    notices: list[str]
    measures: list[UserMeasure]
    cells: list[PlannedCell] = field(default_factory=list)
    prepared: dict[str, Cell] = field(default_factory=dict)
    adoptions: dict[str, str] = field(default_factory=dict)
    requests: dict[str, str] = field(default_factory=dict)
    without_measures: dict[str, str] = field(default_factory=dict)

    @property
    def is_kept(self) -> bool:
        """Whether the folder holds the finished study as other code played it. It has no cells."""
        return not self.cells

    def for_folder(self, folder: Path) -> "Plan":
        """This plan, made again if it does not fit what the folder now holds."""
        return self if read_past(folder) == self.past else make_plan(self.study, folder)

    def episodes(self) -> Iterator[tuple[PlannedCell, int]]:
        """Seed by seed, so that a run which stops has complete pairs. Equal cells come once."""
        distinct = {cell.digest: cell for cell in self.cells}.values()
        part, parts = self.study.shard or (1, 1)
        # A cell's seeds go round the shards. Its labels say where they start, so that no episode
        # moves when the study grows. Episodes that share calls stay together.
        starts: dict[str, int] = {}
        for cell in distinct:
            labels = {} if self.prepared[cell.digest].shares_calls else cell.labels
            starts.setdefault(cell.lineage, int(identity_digest(labels), 16))
        return (
            (cell, seed)
            for row, seed in enumerate(self.study.spec.seeds)
            for cell in distinct
            if (starts[cell.lineage] + row) % parts == part - 1
        )

    def waiting(self, is_done: Callable[[str], bool]) -> list[tuple[PlannedCell, int]]:
        """The episodes that are still to be played, in order, before any adoption is stored."""
        return [
            (cell, seed)
            for cell, seed in self.episodes()
            if not is_done(f"{self.adoptions.get(cell.digest, cell.digest)}-{seed}")
        ]

    @property
    def size(self) -> int:
        return self.past.done if self.is_kept else sum(1 for _ in self.episodes())

    def models(self, cell: PlannedCell) -> list[ModelEntry]:
        return list(self.prepared[cell.digest].models)

    @property
    def unmetered(self) -> list[str]:
        """The user's code that plays, and so could call a model where no budget sees it."""
        metered = {entry.name for cell in self.cells for entry in self.models(cell)}
        code = (name for cell in self.cells for name in cell.plugins if name not in metered)
        return list(dict.fromkeys(map(plugin_name, code)))


def make_plan(study: Study, folder: Path | None = None) -> Plan:
    """Check every cell, without loading any model.

    Args:
        study: The study.
        folder: Where it will run.

    Raises:
        InputError: For a mistake, or if playing would mix today's episodes with older ones.
    """
    past, setting = read_past(folder), study.setting
    check_credentials(study.data)
    columns = [*setting.MEASURES, *setting.OTHER_COLUMNS, *study.spec.factors]
    measures = load_measures(study.measures, columns)
    names = [*setting.MEASURES, *(measure.name for measure in measures)]
    notices = list(_check_claims(study, names, [labels for labels, _ in study.cells()]))
    # Before any cell is checked, since an older spec may have options that have gone.
    if folder and past.is_outdated(setting.revisions):
        return Plan(study, past, [*notices, check_finished(study, past, folder)], measures)
    identities = Identities(study.setting_reference)
    ignoring_measures = Identities(
        study.setting_reference, partial(digest_without_measures, measures)
    )
    cells, prepared, former, requests, without_measures = [], {}, {}, {}, {}
    for labels, keys in study.cells():
        cell = _prepare(study, keys)
        planned = _describe(study, labels, keys, cell, identities)
        cells.append(planned)
        prepared[planned.digest] = cell
        requests[identities.of_request(keys, cell)] = planned.digest
        notices += cell.notices()
        former[planned.digest] = list(identities.without_model_ids(cell))
        has_code = any(path.endswith(".py") for path in planned.files)
        if has_code and not set(study.measures) & set(planned.plugins):
            key = ignoring_measures.of_cell(cell)
            without_measures[key] = planned.digest
            former[planned.digest].append(past.without_measures.get(key, ""))
    if folder and past.had_other_defaults(requests):
        return Plan(study, past, [check_finished(study, past, folder)], measures)
    plan = Plan(
        study=study,
        cells=cells,
        prepared=prepared,
        notices=list(dict.fromkeys(map(readable, notices))),
        measures=measures,
        past=past,
        adoptions=past.adoptions(former),
        requests=past.requests | requests,
        without_measures=past.without_measures | without_measures,
    )
    plan.notices.extend(_check_budget(plan))
    return plan


def _check_budget(plan: Plan) -> Iterator[str]:
    """Refuse a budget that could limit nothing, and say what any other leaves out."""
    budget = plan.study.spec.budget
    if not (budget and budget.model_dump(exclude_none=True) and plan.unmetered):
        return
    if not any(map(plan.models, plan.cells)):
        for cell in plan.cells:
            for name in set(cell.plugins) & set(values_under(cell.keys, _PLAYER_KEYS)):
                raise InputError(
                    f"the budget cannot limit {plugin_name(name)}, since normsim sees no call "
                    "that it makes. Give its __init__ a parameter `model` and set "
                    "agent.module_model, or remove the budget"
                )
    yield (
        f"the budget covers only calls through the `model` that normsim gives, and none that "
        f"{', '.join(plan.unmetered)} may make in another way"
    )


def _prepare(study: Study, keys: Data) -> Cell:
    objects = list(filter(is_object, all_texts(keys)))
    expected = values_under(keys, study.setting.REFERENCE_KEYS) if objects else []
    for reference in objects:
        if objects.count(reference) > expected.count(reference):
            raise InputError(
                f"{short_name(reference)} is a class or function, and its key takes none. "
                f"These keys do: {', '.join(study.setting.REFERENCE_KEYS)}"
            )
    try:
        cell = study.setting.prepare(keys)
    except InputError as error:
        error.args = (readable(str(error)),)
        raise
    for entry in cell.models:
        _check_model(entry, study)
    return cell


def _describe(
    study: Study, labels: Data, keys: Data, cell: Cell, identities: Identities
) -> PlannedCell:
    installed = identities.installed(cell)
    references = [
        study.setting_reference,
        *values_under(keys, study.setting.REFERENCE_KEYS),
        *cell.references(),
    ]
    plugins = [r for r in references if r in installed or is_object(r) or plugin_file(r)]
    return PlannedCell(
        setting=study.setting_reference,
        labels=labels,
        keys=keys,
        files=identities.files(keys, cell),
        installed=installed,
        plugins=tuple(dict.fromkeys(plugins)),
        digest=identities.of_cell(cell),
        lineage=identities.of_lineage(cell),
        fingerprints=tuple(entry.fingerprint() for entry in cell.models),
        backbone=readable(cell.backbone),
    )


def _check_claims(study: Study, measures: list[str], grid: list[Data]) -> Iterator[str]:
    """A claim without its cells only earns a warning, since `--set` may narrow any grid."""
    for number, claim in enumerate(study.spec.claims, 1):
        if claim.measure not in measures:
            raise InputError(f"claim {number}: {unknown('measure', claim.measure, measures)}")
        try:
            claim.trials(grid)
        except InputError as error:
            yield f"claim {number} will not be tested: {error}"


def _check_model(entry: ModelEntry, study: Study) -> None:
    budget = study.spec.budget
    if entry.is_local:
        LocalSettings.parse(entry.settings, entry.name)
    elif budget and budget.dollars is not None and entry.price is None:
        raise InputError(f"a budget in dollars needs the price of {entry.name}, under `models`")
