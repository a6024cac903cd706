"""What a spec reaches beyond itself: a spec from someone else can send any file anywhere."""

from os.path import normpath
from pathlib import Path

from normsim.experiments.study.plan import Plan
from normsim.models.entry import ModelEntry
from normsim.plugins import is_object, plugin_file, readable

_PACKAGE = Path(__file__).resolve().parents[2]


def list_uses(plan: Plan, with_models: bool = True) -> list[str]:
    """A line for each model with its addresses and keys, each file, and each piece of code."""
    entries = [entry for cell in plan.cells for entry in plan.models(cell) if with_models]
    code = [*(name for cell in plan.cells for name in cell.plugins), *plan.study.measures]
    sources = {str(plugin_file(name)) for name in code}
    # Resolved, so that a link cannot pass one file off as another.
    files = [Path(p).resolve() for cell in plan.cells for p in cell.files if p not in sources]
    lines = [
        *(f"calls {_model(entry)}" for entry in entries),
        *(f"reads {file}" for file in files if not file.is_relative_to(_PACKAGE)),
        *(f"runs {_code(name)}" for name in code),
    ]
    return [f"The study {line}" for line in dict.fromkeys(lines)]


def _model(entry: ModelEntry) -> str:
    name = readable(entry.name)
    if entry.is_local:
        return f"{name} in this process"
    addresses = ", ".join(f"{address} ({key})" for key, address in entry.addresses.items())
    variables = ", ".join(f"${variable}" for variable in entry.key_variables)
    place = addresses or "its provider's own address"
    return f"{name} at {place}" + (f", and sends {variables}" if variables else "")


def _code(reference: str) -> str:
    if is_object(reference):
        return f"the object {readable(reference)}"
    return normpath(reference) if plugin_file(reference) else f"the entry point {reference}"
