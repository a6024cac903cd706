"""`normsim list`: the names that a spec can use."""

import ast
from collections import defaultdict

from rich.table import Table

from normsim.agents.modules import find_module, module_names
from normsim.experiments.setting import FOLDER, SETTINGS
from normsim.experiments.study.spec import built_in_studies
from normsim.files.yaml_files import read_yaml
from normsim.norms.options import PRESETS
from normsim.norms.packs import built_in_voices
from normsim.norms.registry import KINDS
from normsim.plugins.installed import entry_point_targets
from normsim.report.console import console


def _describe_setting(name: str) -> str:
    """Its file's docstring. The file is not imported, so that a list loads no unused setting."""
    source = (FOLDER / name / "setting.py").read_text(encoding="utf-8")
    return ast.get_docstring(ast.parse(source)) or ""


def print_listing() -> None:
    """Print the built-in names, and those that installed packages add."""
    styles = defaultdict(list)
    for kind in KINDS.values():
        styles[kind.style].append(kind.kind)
    sections = {
        "studies": {
            name: read_yaml(path, "the spec")["description"]
            for name, path in built_in_studies().items()
        },
        "settings": {name: _describe_setting(name) for name in SETTINGS},
        "modules": {
            name: str(find_module(name).__doc__).splitlines()[0] for name in module_names()
        },
        "presets": {
            name: ", ".join(f"{key}: {str(value).lower()}" for key, value in options.items())
            or "the defaults"
            for name, options in PRESETS.items()
        },
        "voices": {
            name: voice.bare[0].format(name="Sam") for name, voice in built_in_voices().items()
        },
        "styles, with their kinds": {style: ", ".join(kinds) for style, kinds in styles.items()},
    }
    if installed := entry_point_targets():
        sections["installed plug-ins"] = installed
    out = console()
    for title, entries in sections.items():
        table = Table.grid(padding=(0, 2))
        table.add_column(min_width=14, overflow="fold")
        table.add_column(overflow="fold")
        for name, text in entries.items():
            table.add_row(f"  {name}", text)
        out.print(title, style="bold")
        out.print(table)
