"""The built-in modules: the file `name.py` holds the module `name`, as its one `NormModule`."""

import pkgutil
from importlib import import_module

from normsim.agents.module import NormModule
from normsim.errors import InputError, unknown
from normsim.plugins import load_class, plugin_file


def module_names() -> list[str]:
    return [file.name for file in pkgutil.iter_modules(__path__)]


def find_module(reference: str) -> type[NormModule]:
    """The class for a built-in module's name, or for `file.py:Class`."""
    if plugin_file(reference):
        found = load_class(reference)
        if not issubclass(found, NormModule):
            raise InputError(f"{reference} is not a subclass of normsim.NormModule")
        return found
    if reference not in module_names():
        raise unknown("module", reference, module_names())
    file = import_module(f"{__name__}.{reference}")
    return next(
        value
        for value in vars(file).values()
        if isinstance(value, type)
        and issubclass(value, NormModule)
        and value.__module__ == file.__name__
    )
