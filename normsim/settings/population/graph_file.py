"""Reading a user's graph: a list of edges or of contacts, GraphML, or Matrix Market."""

import re
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

import networkx as nx

from normsim.errors import InputError
from normsim.files.csv_rows import Line, split_lines
from normsim.files.text import read_text
from normsim.settings.population import graph_formats
from normsim.settings.population.contact_lists import may_start_with_time, time_columns
from normsim.settings.population.graphs import Network

MAX_BYTES = 100_000_000

_SEPARATORS = "\t;|,"  # the comma last, since it may be a weight's decimal mark
_HEADERS = (
    *(("source", "target"), ("from", "to"), ("src", "dst"), ("node1", "node2")),
    *(("nodea", "nodeb"), ("fromnodeid", "tonodeid"), ("ego", "alter")),
    *(("sourceid", "targetid"), ("sender", "receiver"), ("respondent", "nominee")),
    *((f"{word}1", f"{word}2") for word in ("id", "name", "person", "user", "member")),
)
# Single letters may as well name nodes, so they head columns only beside a time or a weight.
_SHORT_HEADERS = (("i", "j"), ("u", "v"))
_MEASURE_TITLES = {"t", "ts", "time", "timestamp", "date", "datetime", "w", "weight"}
_ADD_HEADER = "head the columns, as in 'source target weight' or 'time source target'"
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?", re.IGNORECASE)
_CELL_ERROR = r"#(?:N/A|[A-Z/0]+[!?])"
_COMMENT = rf"^[ \t]*(?!{_CELL_ERROR})[#%]"
# A comment, a spreadsheet's note of its separator, or the data that NetworkX writes after an edge.
_NO_EDGE = re.compile(rf"{_COMMENT}.*|^sep=.$|\s#\s.*|[\s,;]\{{.*\}}\s*$")
_MISSING = re.compile(rf"{_CELL_ERROR}|NA|NaN|nan|(?i:n/a|null)")


class GraphFile(NamedTuple):
    network: Network
    notices: list[str]


def read_graph(path: Path) -> GraphFile:
    """The file's network, and notices of how it was read."""
    text = normalize("NFC", read_text(path, "the graph", MAX_BYTES))
    try:
        graph, notices = _read(text, path.suffix.lower())
        if not graph:
            raise InputError("it is empty: it has no nodes")
        graph_formats.check_size(len(graph), graph.number_of_edges())
    except InputError as error:
        raise InputError(f"cannot use the graph {path}: {error}") from None
    # Sorted, so that neither the format nor the order of the lines changes what a seed gives.
    names = sorted(graph, key=lambda name: (len(name), name.casefold(), name))
    numbered = nx.relabel_nodes(graph, {name: node for node, name in enumerate(names)})
    return GraphFile(Network.of(numbered, names), [f"{path.name}: {text}" for text in notices])


def _read(text: str, suffix: str) -> tuple[nx.Graph, list[str]]:
    if not text.strip():
        raise InputError("it is empty")
    graph_formats.refuse_other_formats(text)
    if graph_formats.MATRIX_MARKET.match(text):
        return graph_formats.read_matrix_market(text)
    if suffix == ".mtx":
        raise InputError("Matrix Market needs its first line, %%MatrixMarket ...")
    if suffix in (".graphml", ".xml") or text.lstrip().startswith("<"):
        return graph_formats.read_graphml(text)
    rows = _split(text)
    if rows and re.fullmatch("(grand )?totals?:?|sum", rows[-1].cells[0], re.IGNORECASE):
        raise _refusal(rows[-1], "looks like a total; remove it, or move it up if it is an edge")
    graph, notices = _read_headed(rows) or _read_bare(rows)
    _check_names(list(graph))
    words = [name for name in graph if not _NUMBER.fullmatch(name)]
    if words and 2 * len(words) < len(graph):
        notices.append(f"{words[0]!r:.40} is read as a member, though most names are numbers")
    if hashtag := re.search(rf"{_COMMENT}(?<=#)\w.*", text, re.MULTILINE):
        notices.append(f"{hashtag[0]!r:.40} is skipped as a comment; quote a name with a #")
    return graph, notices


def _split(text: str) -> list[Line]:
    lines = [_NO_EDGE.sub("", line).rstrip() for line in text.split("\n")]
    filled = [line for line in lines if line.strip(' "' + _SEPARATORS)]
    counts = {mark: sum(mark in line for line in filled) for mark in _SEPARATORS}
    separator = next((mark for mark in counts if 2 * counts[mark] > len(filled)), " ")
    if separator == " ":
        lines = [" ".join(line.split()) for line in lines]
    return split_lines("\n".join(lines), separator)


def _read_headed(rows: list[Line]) -> tuple[nx.Graph, list[str]] | None:
    """The edges under a header that names the two columns of nodes, if there is one."""
    for index, row in enumerate(rows[:12]):  # a title takes a few lines at most
        titles = [re.sub(r"[\W_]", "", cell).casefold() for cell in row.cells]
        is_measured = not _MEASURE_TITLES.isdisjoint(titles)
        for header in (*_HEADERS, *_SHORT_HEADERS) if is_measured else _HEADERS:
            if set(header) <= set(titles):
                body = [other for other in rows[index:] if other.cells != row.cells]
                notices = ["only its two columns of nodes are read"] if len(titles) > 2 else []
                return _graph(body, list(map(titles.index, header)), len(titles)), notices
        if "id" in titles and {"label", "name"} & set(titles):
            raise _refusal(row, "heads a table of nodes; export the table of edges")
    return None


def _read_bare(rows: list[Line]) -> tuple[nx.Graph, list[str]]:
    """The edges of a file without a header: two nodes a line, with a weight or with a time."""
    _refuse_matrix(rows)
    columns = _columns(rows)
    if times := time_columns(columns):
        ends = [index for index in range(len(columns)) if index not in times][:2]
        graph = _graph(rows, ends, max(len(row.cells) for row in rows))
        _check_first(rows, ends, graph)
        return graph, [f"its columns {ends[0] + 1} and {ends[1] + 1} are read as nodes"]
    if may_start_with_time(columns) or may_start_with_time(_columns(rows[1:])):
        raise InputError(f"its first column may hold times or row numbers; {_ADD_HEADER}")
    is_weighted = bool(rows) and len(rows[0].cells) >= 3
    for row in rows if is_weighted else ():
        if not (len(row.cells) == 3 and _NUMBER.fullmatch(row.cells[2])):
            raise _refusal(row, f"is not two nodes and a weight; {_ADD_HEADER}")
    graph = _graph(rows, [0, 1], 3 if is_weighted else 2)
    if len(graph) >= 10 and all(degree == 1 for _, degree in graph.degree):
        raise InputError(f"it may be a list of nodes, as it has only pairs; if not, {_ADD_HEADER}")
    _check_first(rows, [0, 1], graph)
    return graph, ["its third column is taken for weights, and ignored"] if is_weighted else []


def _columns(rows: list[Line]) -> list[list[str]]:
    """The columns that every row has."""
    return list(map(list, zip(*(row.cells for row in rows), strict=False)))


def _graph(rows: list[Line], ends: list[int], width: int) -> nx.Graph:
    graph = nx.Graph()
    for row in rows:
        if len(row.cells) > width:
            raise _refusal(row, f"has {len(row.cells)} fields, not {width}; {_ADD_HEADER}")
        names = [" ".join(row.cells[end].split()) for end in ends if end < len(row.cells)]
        if len(names) < 2 or not all(names) or any(map(_MISSING.fullmatch, names)):
            raise _refusal(
                row,
                "does not name two nodes; name a node without ties twice, start a title with "
                "'# ', and rename a member who is called like a missing value",
            )
        graph.add_edge(*names)
    return graph


def _refuse_matrix(rows: list[Line]) -> None:
    """Refuse a square of numbers, with or without names around it."""
    for body, first in ((rows, 0), (rows[1:], 0), (rows[1:], 1)):
        if len(body) >= 3 and all(len(row.cells) - first == len(body) for row in body):
            cells = [row.cells[first:] for row in body]
            values = {cell for line in cells for cell in line}
            diagonal = {line[index] for index, line in enumerate(cells)}
            # Three weighted edges are a square of numbers too.
            is_adjacency = values <= {"0", "1"} or (diagonal <= {"0", "0.0"} and len(body) > 3)
            if is_adjacency and all(map(_NUMBER.fullmatch, values)):
                raise InputError(f"it is an adjacency matrix; {graph_formats.INSTEAD}")


def _check_first(rows: list[Line], ends: list[int], graph: nx.Graph) -> None:
    """Refuse a first line that is as likely a header, or the counts of nodes and edges."""
    if len(rows) < 2:
        return
    first = [" ".join(rows[0].cells[end].split()) for end in ends]
    rest = {row.cells[end] for row in rows[1:] for end in ends}
    is_apart = graph.degree[first[0]] == graph.degree[first[1]] == 1
    is_header = is_apart and not all(map(_NUMBER.fullmatch, first))
    counts = (first[0], rows[0].cells[-1]) == (str(len(rest)), str(len(rows) - 1))
    if is_header or (counts and len(rows) >= 5):
        meaning = "a header" if is_header else "the numbers of nodes and edges"
        raise _refusal(
            rows[0], f"may be {meaning}; start it with '# ' or, if it is an edge, {_ADD_HEADER}"
        )


def _check_names(names: list[str]) -> None:
    """Refuse two spellings of one name, which would make two members of one."""
    seen: dict[str | float, str] = {}
    for name in names:
        plain = "".join(filter(str.isprintable, normalize("NFKC", name))).casefold().strip(" .")
        key = float(plain.replace(",", ".")) if _NUMBER.fullmatch(plain) else plain
        if isinstance(key, float) and abs(key) >= 2**53:  # long ids would round together
            key = plain
        if (other := seen.setdefault(key, name)) != name:
            raise InputError(
                f"{other!r:.40} and {name!r:.40} may be one member; spell them alike or, if they "
                "are two, rename one or use GraphML"
            )


def _refusal(row: Line, fault: str) -> InputError:
    return InputError(f"line {row.number}, {' '.join(row.cells)!r:.60}, {fault}")
