"""GraphML and Matrix Market files, and the formats that are refused by name."""

import re
from xml.etree import ElementTree

import networkx as nx
import numpy as np

from normsim.errors import InputError
from normsim.settings.population.options import MAX_MEMBERS, MAX_TIES

INSTEAD = "export it as GraphML, or as a CSV of its edges"

# The Network Repository's files have one % where the standard has two.
MATRIX_MARKET = re.compile(r"\s*%{1,2} ?MatrixMarket\b", re.IGNORECASE)
_UNDIRECTED = "the direction of its edges is ignored"
_UNWEIGHTED = "the weights of its edges are ignored"
_OTHER_FORMATS = {
    "GEXF": r"<gexf\b",
    "GML": r"^\s*graph\s*\[",
    "a Pajek file": r"^\*(?:vertices|network)\b",
    "a Graphviz file": r"^\s*(?:strict\s+)?(?:di)?graph\b[^\n{,;]*\s*\{\s*(?:$|\w+\s*(?:--|->|\[))",
    "a UCINET file": r"\A\s*dl[\s,]+n\w*\s*=",
    "a DIMACS file": r"^p (?:edge|sp|col) \d+ \d+",
    "a GDF file": r"^nodedef>",
    "JSON": r"\A\s*(?:\{\s*\"|\[\s*[\[{])",
}


def refuse_other_formats(text: str) -> None:
    """Refuse a format that would otherwise be taken for a faulty edge list or GraphML file."""
    for name, pattern in _OTHER_FORMATS.items():
        if re.search(pattern, text[:2000], re.IGNORECASE | re.MULTILINE):
            raise InputError(f"it is {name}; {INSTEAD}")


def check_size(nodes: int, edges: int) -> None:
    """Refuse a graph that is too large to play on."""
    for count, limit, what in ((nodes, MAX_MEMBERS, "nodes"), (edges, MAX_TIES, "edges")):
        if count > limit:
            raise InputError(f"its {count:,} {what} are over the limit of {limit:,}")


def read_graphml(text: str) -> tuple[nx.Graph, list[str]]:
    """The nodes and edges at every depth, and notices. A node that only groups others is none.

    NetworkX's reader drops nested graphs, and fails on attributes that nothing here reads.
    """
    try:
        root = ElementTree.fromstring(text.strip())
    except ElementTree.ParseError as error:
        raise InputError(f"it is not well-formed XML: {error}") from None
    if (count := len(root.findall("{*}graph"))) != 1:
        raise InputError(f"it must be GraphML with one graph, and has {count}")
    if root.find(".//{*}hyperedge") is not None:
        raise InputError("it has hyperedges; write each as edges between two nodes")
    nodes, edges = (root.findall(f".//{{*}}graph/{{*}}{tag}") for tag in ("node", "edge"))
    graph = nx.Graph((edge.get("source", ""), edge.get("target", "")) for edge in edges)
    graph.add_nodes_from(node.get("id", "") for node in nodes if node.find("{*}graph") is None)
    if "" in graph:
        raise InputError("a node lacks its id, or an edge its source or target")
    marks = {
        "{*}graph[@edgedefault='directed']": _UNDIRECTED,
        "*[@attr.name='weight']": _UNWEIGHTED,
    }
    return graph, [notice for mark, notice in marks.items() if root.find(mark) is not None]


def read_matrix_market(text: str) -> tuple[nx.Graph, list[str]]:
    """The graph of an adjacency matrix, whose nodes are named from 1, and notices.

    SciPy's reader crashes the process on some malformed files, and reads others as zeros.
    """
    banner, *lines = text.lower().strip().splitlines()
    lines = [line for line in lines if line.strip()[:1] not in ("", "%")]
    try:
        size, entries = _matrix_entries(banner, lines)
    except ValueError as error:
        raise InputError(f"it is no adjacency matrix in Matrix Market format: {error}") from None
    graph = nx.empty_graph(range(1, size + 1))
    ties = {(int(row), int(column)) for row, column in entries[:, :2].tolist()}
    graph.add_edges_from(ties)
    is_directed = "general" in banner and any(tie[::-1] not in ties for tie in ties)
    notices = {_UNDIRECTED: is_directed, _UNWEIGHTED: (entries[:, 2:] != 1).any()}
    return nx.relabel_nodes(graph, str), [notice for notice, holds in notices.items() if holds]


def _matrix_entries(banner: str, lines: list[str]) -> tuple[int, np.ndarray]:
    """The matrix's size, and each entry that is not zero: its row, its column and any value."""
    is_dense, is_whole, gap = "array" in banner, "general" in banner, int("skew" in banner)
    if not lines or len(lines[0].split()) != (2 if is_dense else 3):
        raise ValueError("the line that gives its size is missing")
    size, width, *counts = map(int, lines[0].split())
    if size != width:
        raise ValueError(f"it has {size:,} rows and {width:,} columns, so it is not square")
    check_size(size, 0)
    if is_dense:  # Of a symmetric matrix, only one triangle is written.
        counts = [size**2 if is_whole else (size - gap) * (size - gap + 1) // 2]
    if len(lines) - 1 != counts[0]:
        raise ValueError(f"it should have {counts[0]:,} entries, and has {len(lines) - 1:,}")
    if not counts[0]:
        return size, np.empty((0, 2))
    entries = np.loadtxt(lines[1:], comments=None, ndmin=2)
    if is_dense:
        places = np.triu_indices(size, -size if is_whole else gap)
        entries = np.column_stack([np.transpose(places) + 1, entries])
    if entries.shape[1] not in (2, 3) or not np.isin(entries[:, :2], range(1, size + 1)).all():
        raise ValueError(f"each entry needs a row and a column from 1 to {size:,}")
    return size, entries[entries[:, 2:].all(axis=1)]
