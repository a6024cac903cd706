import networkx as nx
import pytest

from normsim import InputError
from normsim.settings.population.graph_file import read_graph
from normsim.settings.population.graphs import Network, draw_network
from normsim.settings.population.options import PopulationOptions
from normsim.settings.population.scores import score
from tests.settings.population.examples import play

TRIANGLE_AND_TAIL = [[1, 2], [0, 2], [0, 1, 3], [2]]
GRAPHML = '<graphml xmlns="http://graphml.graphdrawing.org/xmlns"><graph>{}</graph></graphml>'
MATRIX = "%%MatrixMarket matrix "


def read(folder, text, name="graph.txt"):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_graph(folder / name)


@pytest.mark.parametrize("graph", ["small-world", "scale-free", "blocks"])
def test_a_drawn_graph_has_its_degree_and_is_the_seeds_own(graph):
    options = PopulationOptions(graph=graph, members=1000, degree=8)
    network = draw_network(options, 0)
    assert sum(map(len, network.neighbours)) / 1000 == pytest.approx(8, abs=0.3)
    assert network == draw_network(options, 0) != draw_network(options, 1)


@pytest.mark.parametrize("mixing", [0, 0.2])
def test_mixing_is_the_share_of_ties_between_blocks(mixing):
    network = draw_network(PopulationOptions(graph="blocks", members=1000, mixing=mixing), 0)
    crossing = [a // 250 != b // 250 for a, around in enumerate(network.neighbours) for b in around]
    assert sum(crossing) / len(crossing) == pytest.approx(mixing, abs=mixing / 8)


def test_on_the_complete_graph_everyone_else_is_a_neighbour():
    assert sorted(Network(5).neighbour(3, draw) for draw in (0, 0.3, 0.6, 0.99)) == [0, 1, 2, 4]
    assert Network(1).neighbour(0, 0.5) is None


@pytest.mark.parametrize(
    "text",
    [
        "1 2\n2 3\n1 3\n3 4",
        "\ufeff4\t3\r\n\r\n3\t1\r\n2\t1\r\n3\t2\r\n1\t2\r\n",
        "# made by hand\n1  2 {}\n2 3 {'weight': 1, 'a': 2}\n1 3 # a tie\n3 4\n4 4\n",
        "Who knows whom\n\nSOURCE;Target\n1;2\n;\n2;3\n1;3\n3;4\n",
        'sep=,\n"from","to"\n"1", "2"\n2,3,\n1,3\n3,4\n',
        "Id,Source,Target,Type\n7,1,2,Undirected\n8,2,3,Undirected\n9,1,3,x\n6,3,4,x\n",
        "1;2;0,5\n2;3;1,5\n1;3;2\n3;4;1e-3\n",
        "\n".join(nx.generate_graphml(nx.DiGraph([(4, 3), (1, 2), (2, 3), (1, 3)]))),
        GRAPHML.format(  # nested, with an attribute that is not declared
            "<node id='4'><data key='age'>old</data></node><edge source='4' target='3'/>"
            "<node id='team'><graph><node id='1'/><node id='2'/><edge source='1' target='2'/>"
            "<node id='3'><graph><edge source='3' target='1'/></graph></node></graph></node>"
            "<edge source='2' target='3'/>"
        ),
        "<graphml><key id='k' for='edge' attr.name='n' attr.type='int'/><graph>"
        "<edge source='1' target='2'><data key='k'>many</data></edge><edge source='2' target='3'/>"
        "<edge source='1' target='3'/><edge source='3' target='4'/></graph></graphml>",
        "1700000000\t1\t2\n1700000020\t2\t3\n1700000047\t1\t3\n1700000020\t3\t4\n",
        "1700000000123,1,2\n1700000020000,2,3\n1700000047000,1,3\n1700000050000,3,4\n",
        "1.700.000.000;1;2\n1,7E+09;2;3\nn/a;1;3\n1 700 000 020;3;4\n",
        "20 1 2\n40 2 3\n40 1 2\n100 1 3\n120 3 4\n",
        "31220 1 2 3A 3B\n31240 2 3 3B 3B\n31300 1 3 3A 3B\n31320 3 4 3B Teachers\n",
        "1 1700000000 2\n2 1700000020 3\n1 1700000047 3\n3 1700000050 4\n",
        "2024-05-01 09:00 1 2\n2024-05-01 09:05 2 3\n2024-05-02 10:00 1 3\n2024-05-02 11:00 3 4",
        "1;2;01.05.2024\n2;3;01.05.2024\n1;3;02.05.2024\n3;4;02.05.2024\n",
        "t i j\n1 1 2\n2 2 3\n3 1 3\n4 3 4\n",
        MATRIX + "coordinate pattern symmetric\n% a club\n4 4 4\n2 1\n3 1\n3 2\n4 3\n",
        MATRIX[1:] + "coordinate real general\r\n4 4 5\r\n1 2 .5\n\n1 3 2\n2 3 1\n3 4 1\n1 4 0",
        MATRIX + "array integer symmetric\n4 4\n" + "\n".join("0110010010"),
        MATRIX + "array real general\n4 4\n" + "\n".join("0110101011010010"),
        MATRIX + "array real skew-symmetric\n4 4\n" + "\n".join("110101"),
    ],
)
def test_a_file_gives_one_graph_however_it_was_saved(tmp_path, text):
    assert read(tmp_path, text).network == Network(4, TRIANGLE_AND_TAIL, ["1", "2", "3", "4"])


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        ("1,2\n2,3\n3,unknown\n", "'unknown' is read as a member"),
        ("a,b\n#tag,b\n", "'#tag,b' is skipped as a comment"),
        ("1 2 0.5\n", "weights"),
        ("10.0.0.1 web 3\n10.0.0.2 web 1\n", "weights"),
        ("1 2 1\n2 3 3\n3 1 2\n", "weights"),
        ("10 20 1\n20 30 2\n30 40 1\n40 50 2\n50 10 1\n", "weights"),
        ("1 2 1700000000\n2 3 1700000020\n", "weights"),
        ("1700000000 1 2\n1700000020 2 3\n", "columns 2 and 3 are read as nodes"),
        ("\n".join(nx.generate_graphml(nx.DiGraph([(1, 2)]))), "direction"),
        ("\n".join(nx.generate_graphml(nx.Graph([(1, 2, {"weight": 2})]))), "weights"),
        (MATRIX + "coordinate integer symmetric\n2 2 1\n2 1 0.5\n", "weights"),
        (MATRIX + "coordinate pattern general\n2 2 1\n1 2\n", "direction"),
    ],
)
def test_what_is_doubtful_or_ignored_is_said(tmp_path, text, notice):
    [said] = read(tmp_path, text).notices
    assert notice in said


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Zo\u00eb,Ben\nBen,Cy\nCy,Zoe\u0308\n", ["Cy", "Ben", "Zo\u00eb"]),
        ('"#a","#b"\n"#b","#c"\n', ["#a", "#b", "#c"]),
        ("i j\nj k\n", ["i", "j", "k"]),
        (MATRIX + "coordinate pattern symmetric\n3 3 1\n2 1\n", ["1", "2", "3"]),
        (f"{10**18} {10**18 + 1}\n", [str(10**18), str(10**18 + 1)]),
    ],
)
def test_names_that_need_no_warning(tmp_path, text, names):
    network, notices = read(tmp_path, text)
    assert network.names == names and notices == []


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.txt", " \n", "it is empty"),
        ("a.txt", "# nothing\n", "no nodes"),
        ("a.csv", "source,target\n", "no nodes"),
        ("a.txt", "1 2\n3\n", "line 2, '3', does not name two nodes"),
        ("a.csv", "1,2\n,3\n", "line 2, ' 3', does not name two nodes"),
        ("a.txt", "1 2\n1 3 4\n", "line 2, '1 3 4', has 3 fields, not 2"),
        ("a.txt", "this is not a graph", "is not two nodes and a weight"),
        ("a.txt", "a b c\n", "is not two nodes and a weight"),
        ("a.txt", "My network\n1 2\n2 3\n", "line 1, 'My network', may be a header"),
        ("a.csv", "person,friend\nAda,Ben\nBen,Cy\n", "may be a header"),
        ("a.txt", "5 4\n0 1\n1 2\n2 3\n3 4\n", "may be the numbers of nodes and edges"),
        ("a.csv", "Ada,Ben\nBen,ada\n", "'Ada' and 'ada' may be one member"),
        ("a.csv", "1,2\n2,1.0\n", "'1' and '1.0' may be one member"),
        ("a.csv", "1,2\n2,1E+00\n", "'1' and '1E+00' may be one member"),
        ("a.csv", "Ada,Ben\nBen,Ada.\n", "'Ada' and 'Ada.' may be one member"),
        ("a.csv", "Ada,Ben\nBen,\uff21da\0\n", "may be one member"),
        ("a.csv", "Ada,Ben\nBen,NA\n", "line 2, 'Ben NA', does not name two nodes"),
        ("a.csv", "".join(f"p{n},Name {n}\n" for n in range(6)), "may be a list of nodes"),
        ("a.csv", "time,i,j\n20,1,2\n40,2,3\nTotal,3,5\n", "'Total 3 5', looks like a total"),
        ("a.txt", "0 11 12\n1 12 13\n1 13 11\n", "may hold times or row numbers"),
        ("a.txt", "0.5 1 2\n1.5 2 3\n1.5 3 1\n", "may hold times or row numbers"),
        ("a.txt", "1700000000 101\n1700000020 102\n1700000040 101\n", "may hold times"),
        ("a.mtx", MATRIX + "coordinate real general\n3 3 1\n2 1 0,5\n", "Matrix Market"),
        ("a.mtx", MATRIX + "coordinate real general\n3 3 1\n2 1.5 1\n", "Matrix Market"),
        ("a.txt", b"\xff\xfe1\x00", "not UTF-8"),
        ("a.graphml", "", "it is empty"),
        ("a.graphml", "1 2\n", "not well-formed XML"),
        ("a.graphml", GRAPHML.format("<node id='a'>"), "not well-formed XML"),
        ("a.graphml", GRAPHML.format(""), "no nodes"),
        ("a.graphml", GRAPHML.format("<edge source='a'/>"), "its source or target"),
        ("a.graphml", GRAPHML.format("<node id='a'/></graph><graph>"), "one graph, and has 2"),
        ("a.graphml", GRAPHML.format("<node id='a'/><hyperedge/>"), "hyperedges"),
        ("a.csv", "1,2\n#REF!,2\n", "line 2, '#REF! 2', does not name two nodes"),
        ("a.txt", "1 Ada Ben\n2 Ben Cy\n", "first column may hold times"),
        ("a.txt", "when who whom\n1 7 8\n2 8 9\n", "first column may hold times"),
        ("a.mtx", MATRIX + "coordinate pattern general\n2 3 1\n1 3\n", "not square"),
        ("a.mtx", MATRIX + "coordinate pattern general\n2 2 2\n1 2\n", "Matrix Market"),
        ("a.mtx", MATRIX + "coordinate pattern general\n2 2 1\n1 9\n", "Matrix Market"),
        ("a.mtx", MATRIX + f"coordinate pattern general\n{10**9} {10**9} 0\n", "over the limit"),
        ("a.mtx", MATRIX + "coordinate real general\n3 3 2\n2 1 0x\0 3 2 1x", "Matrix Market"),
        ("a.mtx", MATRIX + "array real general\n0 0\n", "no nodes"),
        ("a.gml", "\n".join(nx.generate_gml(nx.path_graph(3))), "it is GML"),
        ("a.net", "\n".join(nx.generate_pajek(nx.path_graph(3))), "Pajek"),
        ("a.dot", "digraph G {\n a -> b;\n}\n", "Graphviz"),
        ("a.dl", "DL n=3\nformat = edgelist1\ndata:\n1 2\n", "UCINET"),
        ("a.col", "c a path\np edge 2 1\ne 1 2\n", "DIMACS"),
        ("a.json", '{"nodes": [], "links": []}', "it is JSON"),
        ("a.txt", "0 1 1\n1 0 0\n1 0 0\n", "adjacency matrix"),
        ("a.csv", ",a,b,c\na,0,1,1\nb,1,0,0\nc,1,0,0\n", "adjacency matrix"),
        ("a.txt.gz", b"\x1f\x8b", "unpack it"),
        ("a.xml", "<html></html>", "must be GraphML"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, name, text, cause):
    with pytest.raises(InputError, match=name) as refusal:
        read(tmp_path, text, name)
    assert cause in str(refusal.value)


@pytest.mark.parametrize("learner", ["imitate", "ideal", "naming", "memory"])
def test_isolated_nodes_and_separate_components_work(tmp_path, learner):
    graph = nx.Graph([("a", "b"), ("c", "d"), ("d", "e")])
    graph.add_node("z")
    nx.write_graphml(graph, tmp_path / "parts.graphml")
    env = {"turnover": 0.5, "rounds": 20, "probation": 2, "transcripts": 1000}
    record = play(graph=str(tmp_path / "parts.graphml"), learner=learner, **env)
    assert record.picture.names == list("abcdez") and score(record)[0]["graduates"] > 5
    assert {frame[-1] for frame in record.picture.frames.values()} == {0}  # the founder stays
    for probation in record.probations:
        most = 2 if probation.node == "d" else 1
        assert all(len(floor.authors) - 1 <= most for floor in probation.floors)


def test_a_graph_without_ties_has_no_sanction_rate(tmp_path):
    (tmp_path / "alone.txt").write_text("a a\nb b\n")
    found = score(play(graph=str(tmp_path / "alone.txt"), turnover=1))[0]
    assert found["survival"] == found["founders"] == 1 and found["sanction_rate"] is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [("Id,Label\n0,Ada\n1,Ben\n", "table of nodes"), ('<gexf version="1.3"/>', "it is GEXF")],
)
def test_gephis_other_exports_are_refused_by_name(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text)


def test_matrix_market_without_its_first_line_is_named(tmp_path):
    with pytest.raises(InputError, match="Matrix Market needs its first line"):
        read(tmp_path, "3 3 2\n2 1\n3 1\n", "club.mtx")
