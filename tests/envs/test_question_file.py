import json
from pathlib import Path

import pytest

from normsim.envs.tasks import question_file
from normsim.envs.tasks.question_file import read_questions
from normsim.errors import InputError
from normsim.files.columns import Columns
from normsim.questions import Question

SAMPLES = Path(__file__).parents[3] / "shared" / "data"
SPY, SUM = "Who, then?", "Which sum?"
EXPECTED = (Question(SPY, ("None", "007", "1.50"), "C"), Question(SUM, ("x", "it's", "z"), "A"))
BODY = '"Who, then?",None,007,1.50,C\nWhich sum?,x,it\'s,z,A\n'
HEADED = "question,A,B,C,answer\n" + BODY
SEMICOLONS = "Who, then?;None;007;1.50;c\r\n;;;;\r\nWhich sum?;x;it's;z;a\r\n"


@pytest.fixture
def read(tmp_path):
    def read(text, name="q.csv", **columns):
        path = tmp_path / name
        path.write_bytes(text.encode())
        return read_questions(path, Columns(**columns))

    return read


def lines(*items):
    return "".join(json.dumps(item) + "\n" for item in items)


def item(answer, choices=("x", "y", "z")):
    return {"question": SUM, "choices": choices, "answer": answer}


@pytest.mark.parametrize(
    "text",
    [
        BODY,
        HEADED,
        HEADED.replace("\n", "\r"),
        HEADED.replace("\n", ",,\n"),
        HEADED.replace("\nWhich", "\nquestion,A,B,C,answer\nWhich"),
        "My quiz,,,,\n\n" + BODY,
        "My quiz, draft\n,,,,\n" + HEADED,
        SEMICOLONS,
        SEMICOLONS.replace(";", "\t"),
        "\ufeffsep=;\r\nQUESTION;Option A;Option B;Option C;Correct Answer\r\n" + SEMICOLONS,
        ',answer,C,B,A,question\n0,(C),1.50,007,None,"Who, then?"\n1,a),z,it\'s,x,Which sum?',
        'question, choice1, choice2, choice3, choice4, answer\n"Who, then?", None, 007, 1.50, , '
        "1.50\nWhich sum?, x, it's, z, , X",
        "question;choices;answer\nWho, then?;['None' '007' '1.50'];2\n"
        """Which sum?;"['x' ""it's""\n 'z']";0""",
        """question\tchoices\tanswer\nWho, then?\t["None", "007", 1.50]\t3.0\n"""
        """Which sum?\t['x', "it's", 'z']\t1.0""",
        "question;choices;answerKey\nWho, then?;{'label': array(['A', 'B', 'C'], dtype=object), "
        "'text': array(['None', '007', '1.50'], dtype=object)};C\n"
        """Which sum?;{'label': ['A', 'B', 'C'], 'text': ['x', "it's", 'z']};A""",
    ],
)
def test_tables(read, text):
    assert read(text) == EXPECTED


JSON_SHAPES = {
    "commonsense_qa": lambda q: {
        "answerKey": q.answer,
        "question": {
            "stem": q.text,
            "choices": [{"label": a, "text": b} for a, b in zip("ABC", q.options, strict=True)],
        },
    },
    "commonsense_qa_hub": lambda q: {
        "question": q.text,
        "choices": {"label": list("ABC"), "text": q.options},
        "answerKey": q.answer,
    },
    "aqua": lambda q: {
        "question": q.text,
        "options": [f"{a}){b}" for a, b in zip("ABC", q.options, strict=True)],
        "correct": q.answer,
    },
    "hub": lambda q: {"question": q.text, "choices": q.options, "answer": "ABC".index(q.answer)},
    "by_letter": lambda q: {
        "Question": q.text,
        "Options": dict(zip("CBA", reversed(q.options), strict=True)),
        "Answer": q.answer,
    },
}


@pytest.mark.parametrize("shape", JSON_SHAPES)
@pytest.mark.parametrize(
    "write",
    [lambda items: lines(*items), json.dumps, lambda items: json.dumps({"data": items}, indent=2)],
)
def test_json(read, shape, write):
    assert read(write([JSON_SHAPES[shape](q) for q in EXPECTED]), "q.json") == EXPECTED


@pytest.mark.parametrize(
    ("choices", "answer", "options", "letter"),
    [
        ("[1.50, 1e3, true]", "1.50", ("1.50", "1e3", "true"), "A"),
        ('["A)A)59", "B) B) 69"]', '"B"', ("59", "69"), "B"),
        ('["B) x", "A) y"]', '"A"', ("x", "y"), "B"),
        ('["A. Lincoln", "B. Franklin"]', '"B"', ("A. Lincoln", "B. Franklin"), "B"),
        ('["(a) only", "(b) only"]', '"B"', ("(a) only", "(b) only"), "B"),
        ('{"label": ["1", "2"], "text": ["x", "y"]}', '"1"', ("x", "y"), "A"),
        ('["Co", "CO"]', '"CO"', ("Co", "CO"), "B"),
    ],
)
def test_options_stay_as_typed(read, choices, answer, options, letter):
    text = f'{{"question": "Q", "choices": {choices}, "answer": {answer}}}'
    assert read(text, "q.jsonl") == (Question("Q", options, letter),)


@pytest.mark.parametrize(
    ("answer", "number"),
    [("2 * 500 = 1,000\n#### 1,000", "1000"), ("-3.50", "-3.5"), (18, "18")],
)
def test_numeric_answers(read, answer, number):
    text = lines({"id": 1, "question": SUM, "answer": answer})
    assert read(text, "q.jsonl") == (Question(SUM, (), number),)


@pytest.mark.parametrize(
    ("answer_format", "letter"), [("index0", "B"), ("index1", "A"), ("text", "C")]
)
def test_answer_format_settles_an_integer(read, answer_format, letter):
    text = lines(item(1, [3, 2, 1]))
    with pytest.raises(InputError, match=r"line 1: .*\(text\).*\(index0\).*\(index1\)"):
        read(text, "q.jsonl")
    assert read(text, "q.jsonl", answer_format=answer_format)[0].answer == letter


def test_named_columns(read):
    text = "Quiz\nFrage;eins;zwei;drei;Antwort\n" + SEMICOLONS
    options = ["eins", "zwei", "drei"]
    assert read(text, question="frage", options=options, answer="Antwort") == EXPECTED
    nested = lines({"a": {"q": SUM, "list": ["x", "y"]}, "key": {"is": "y"}})
    questions = read(nested, "q.json", question="a.q", options="a.list", answer="key.is")
    assert questions == (Question(SUM, ("x", "y"), "B"),)
    with pytest.raises(InputError, match="unknown column 'answr'; did you mean 'answer'"):
        read(HEADED, answer="answr")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no questions"),
        ("question,A,B,answer\n", "holds no questions"),
        ("question,A,B,C\nWhy so?,x,y,z\n", r"question_columns: \{answer: NAME\}"),
        (HEADED + "Why?,x,y,z,\n", "line 4: no answer"),
        (HEADED + "Why?,x,y,z,D\n", "line 4: the answer 'D' is not among"),
        (HEADED + "Why?,x,y,z,y\n", "line 4: .* write all answers in one way"),
        (HEADED + "Why?,x,,z,A\n", "line 4: option B is empty"),
        (HEADED + "Why?,x,,,A\n", "line 4: .*2 to 26 options"),
        (HEADED + "Why, then?,x,y,z,A\n", "line 4 has 6 cells"),
        (BODY + "Why, then?,x,y,z,A\n", "line 3 has 6 cells"),
        (HEADED + '"Why?,x,y,z,A\nHow?,x,y,z,A\n', "line 4: cannot split"),
        (BODY + HEADED, "line 1 is a full row above the header"),
        ("1,Why so,x,y,A\n2,How so,x,y,B\n", "add a header"),
        ("old maps,Why?,x,y,A\nnew maps,How?,x,y,B\n", "add a header"),
        ("question,A,B,D,answer\n" + BODY, "break off after 'B'"),
        ("question,A,B,C (if any),answer\n" + BODY, "break off after 'B'"),
        ("question,A,B,B,answer\n" + BODY, "two columns are named 'B'"),
        ("question,A,B,correct,answer\n" + BODY, "could be in 'answer' or 'correct'"),
        ("question,options,answer\nWhy?,x|y,A\n", "line 2: .*not a list"),
        ("question,options,answer\nWhy?,[red wine; tea],A\n", "line 2: .*not a list"),
        ("question,first,second,answer\nWhy?,x,y,2\n", "numbers, or positions"),
        ("question;answer\nHow far?;1,250\n", "line 2: .*decimal or thousands"),
        ("question;answer\nHow far?;1,5\n", "line 2: .*not a number"),
        (lines(item(0), item(1), item(3)), "line 3: the answer '3' is not among"),
        (lines(item(1), item(2)), "answer_format: index0"),
        (lines(item("A", ["B", "A"])), r"\(letter\).*\(text\)"),
        (lines(item("x", ["x", "x", "y"])), "is not among"),
        (lines(item(["A", "B"])), "several values"),
        (lines(item("A", list(range(27)))), "2 to 26 options"),
        (lines(item("A", ["x", None])), "option B is empty"),
        (lines(item("A", ["x", "y" * 20_000])), "limit of 20,000"),
        (lines(item("A", ["x", "\ud83d"])), "half of a character"),
        (lines(item("A", {"label": ["A", "A"], "text": ["x", "y"]})), "its own label"),
        (lines(item("A", {"label": True, "text": ["x", "y"]})), "its own label"),
        (lines(item("A")) + "\n{oops}", "line 3, column 2: not valid JSON"),
        (json.dumps([item("A"), "B"]), "item 2: expected an object"),
        ('{"answer": "A", "answer": "B"}', "'answer' appears twice"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
    ],
    ids=lambda value: value[-30:],
)
def test_refusals_name_the_cause(read, text, message):
    with pytest.raises(InputError, match=f"question file .*q.txt: .*{message}"):
        read(text, "q.txt")


def test_file_size_limit(read, monkeypatch):
    monkeypatch.setattr(question_file, "MAX_FILE_BYTES", 10)
    with pytest.raises(InputError, match="over the limit"):
        read(HEADED)


@pytest.mark.parametrize(
    ("name", "count", "options", "answers"),
    [
        ("mmlu_geography.csv", 202, 4, ["B", "D", "C"]),
        ("commonsense_qa_60.jsonl", 60, 5, ["A", "A", "B"]),
        ("aqua_60.json", 60, 5, ["A", "E", "A"]),
        ("gsm8k_100.jsonl", 100, 0, ["18", "3", "70000"]),
    ],
)
def test_public_samples(name, count, options, answers):
    if not (SAMPLES / name).exists():
        pytest.skip(f"the public sample ../shared/data/{name} is absent")
    questions = read_questions(SAMPLES / name)
    assert len(questions) == count
    assert {len(question.options) for question in questions} == {options}
    assert [question.answer for question in questions[:3]] == answers
