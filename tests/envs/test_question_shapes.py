"""Files whose shape could give a wrong score: fixed positions, passages, yes/no sets, Parquet."""

import json
from collections import Counter

import gymnasium
import pandas as pd
import pytest

from normsim.envs.tasks.question_file import read_questions
from normsim.envs.tasks.quiz import Quiz
from normsim.errors import InputError
from normsim.files.columns import Columns
from normsim.norms.streams import stream
from normsim.questions import Question

YOUNG = {"cow": "calf", "horse": "foal", "sheep": "lamb", "goat": "kid"}
WRONG = ["pup", "cub", "joey"]
GPQA = ["Correct Answer", "Incorrect Answer 1", "Incorrect Answer 2", "Incorrect Answer 3"]
RIGHT_FIRST = tuple(Question(f"A young {a}?", (b, *WRONG), "A") for a, b in YOUNG.items())
SHAPES = {
    "gpqa": lambda q: {"Question": q.text, **dict(zip(GPQA, q.options, strict=True))},
    "sciq": lambda q: {
        "question": q.text,
        **{f"distractor{n}": q.options[n] for n in (3, 1, 2)},
        "correct_answer": q.options[0],
    },
    "list": lambda q: {"question": q.text, "answer": q.options[0], "incorrect_answers": WRONG},
    "truthful_qa": lambda q: {
        "question": q.text,
        "mc1_targets": {"choices": q.options, "labels": [1, 0, 0, 0]},
    },
    "big_bench": lambda q: {
        "input": q.text,
        "target_scores": dict.fromkeys(WRONG, 0) | {q.options[0]: 1},
    },
}


@pytest.fixture
def save(tmp_path):
    def save(rows, suffix=".jsonl"):
        path = tmp_path / f"q{suffix}"
        if suffix == ".jsonl":
            path.write_text("\n".join(map(json.dumps, rows)))
        else:
            getattr(pd.DataFrame(rows), f"to_{suffix[1:]}")(path)
        return path

    return save


@pytest.fixture
def read(save):
    def read(rows, suffix=".jsonl", **columns):
        if suffix == ".parquet":
            pytest.importorskip("pyarrow")
        return read_questions(save(rows, suffix), Columns(**columns))

    return read


def drawn(questions, count=200, seed=0):
    quiz, draws, asked = Quiz(questions, lambda words: False), stream(seed, "questions"), set()
    return [quiz.draw(draws, "", asked) for _ in range(count)]


def right_text(question):
    return question.options["ABCD".index(question.answer)]


@pytest.mark.parametrize(
    ("shape", "suffix"),
    [(shape, ".jsonl") for shape in SHAPES]
    + [(shape, ".csv") for shape in ("gpqa", "sciq", "list")]
    + [(shape, ".parquet") for shape in ("gpqa", "list", "truthful_qa")],
)
def test_right_and_wrong_answers_are_read_and_shuffled_by_seed(read, shape, suffix):
    questions = read([SHAPES[shape](question) for question in RIGHT_FIRST], suffix)
    assert questions == RIGHT_FIRST and not questions.notices
    asked = drawn(questions)
    assert asked == drawn(questions) != drawn(questions, seed=1)
    assert all(right_text(question) == YOUNG[question.text[8:-1]] for question in asked)
    assert max(Counter(question.answer for question in asked).values()) < 70


def test_always_saying_a_does_not_earn_full_marks(save):
    path = save([SHAPES["gpqa"](question) for question in RIGHT_FIRST], ".csv")
    env = gymnasium.make("normsim/Newcomer-v0", questions=path, debates=20)
    seen, right, over = env.reset(seed=0)[0], 0, False
    while not over:
        answering = seen["phase"] == 1
        seen, _, over, _, info = env.step("A")
        right += answering and info["correct"]
    assert 0 < right < 12


def test_wrong_answers_may_be_named_and_never_repeat_the_right_one(read):
    row = {"question": "Q?", "answer": "4", "foil": "4", "other": "5", "last": ""}
    questions = read([row], wrong_answers=["foil", "other", "last"])
    assert questions == (Question("Q?", ("4", "5"), "A"),)


def test_numbers_among_wrong_answers_are_still_options(read):
    row = {"question": "Which is prime?", "answer": 37, "distractor1": 8, "distractor2": 9}
    assert read([row]) == (Question("Which is prime?", ("37", "8", "9"), "A"),)
    assert read([row], answer_format="number") == (Question("Which is prime?", (), "37"),)


@pytest.mark.parametrize(
    ("rows", "columns", "place"),
    [
        ([SHAPES["gpqa"](q) for q in RIGHT_FIRST * 2], {"options": GPQA}, "option A in 8 of 8"),
        (
            [
                {"question": "Q", "choices": list("wxyz")[:n], "answer": n - 1}
                for n in (2, 3, 4) * 2
            ],
            {"answer_format": "index0"},
            "the last option in 6 of 6",
        ),
        (
            [{"question": "Q", "A": n, "B": "y", "answer": "AB"[n < 2]} for n in range(20)],
            {},
            "option A in 18 of 20",
        ),
    ],
)
def test_a_fixed_position_is_shuffled_away_or_refused(read, rows, columns, place):
    questions = read(rows, **columns)
    asked = drawn(questions)
    assert max(Counter(question.answer for question in asked).values()) < 120
    assert set(map(right_text, asked)) == set(map(right_text, questions))
    with pytest.raises(InputError, match=f"the right answer is {place} questions"):
        read(rows, **columns, shuffle=False)


@pytest.mark.parametrize(
    ("answers", "is_shuffled"),
    [
        *(("C", False), ("AB", False), ("ABCD" * 5, False), ("AAABBBCCDD" * 20, False)),
        *(("CC", True), ("AAB", True), ("AAABBCCDDA" * 20, True)),
    ],
)
def test_a_file_keeps_its_order_unless_that_gives_answers_away(read, answers, is_shuffled):
    rows = [{"question": "Q", "choices": list("wxyz"), "answer": answer} for answer in answers]
    questions = read(rows)
    assert (set(drawn(questions)) != set(questions)) == is_shuffled
    assert set(drawn(read(rows, shuffle=True))) != set(questions)
    assert set(drawn(read(rows[:4], shuffle=False))) == set(questions[:4])


def test_a_column_that_names_the_right_answer_is_shuffled(read):
    questions = read([SHAPES["gpqa"](RIGHT_FIRST[0])], options=GPQA)
    assert {question.answer for question in drawn(questions)} == set("ABCD")


def test_shuffling_keeps_options_that_rely_on_their_order(read):
    rows = [
        {"question": "Last", "choices": ["x", "y", "None of the above"], "answer": "A"},
        {"question": "Both", "choices": ["x", "y", "Both A and B"], "answer": "C"},
    ]
    assert {question.options for question in drawn(read(rows, shuffle=True))} == {
        ("x", "y", "None of the above"),
        ("y", "x", "None of the above"),
        ("x", "y", "Both A and B"),
    }


ANSWERS = [{"choices": ["x", "y"], "answer": "B"}, {"answer": 40}]


@pytest.mark.parametrize("column", ["passage", "Context", "article", "Passage Text", "Body", "ctx"])
@pytest.mark.parametrize("answer", ANSWERS)
def test_a_passage_is_shown_unless_it_is_waived(read, column, answer):
    rows = [{column: "The tide is out.", "question": "So?", "passage_id": "p1", **answer}]
    assert read(rows)[0].text == "The tide is out.\n\nSo?"
    assert read(rows, context=[])[0].text == "So?"


def test_prose_under_any_other_name_is_refused_and_an_explanation_is_not(read):
    prose = "The ferry runs only at high tide, and the tide is out."
    row = {"question": {"stem": "So?", "para": "It is out."}, "answer": 40, "Explanation": prose}
    assert read([row])[0].text == "It is out.\n\nSo?"
    rows = [row | {"Lesetext": prose, "topic": "Tides"}]
    with pytest.raises(InputError, match=r"context: \['question.para', 'Lesetext'\]"):
        read(rows)
    assert read(rows, context="Lesetext")[0].text == f"{prose}\n\nSo?"


def test_a_spreadsheets_total_is_refused(read):
    with pytest.raises(InputError, match="line 2 looks like a total"):
        read([{"question": "How many?", "answer": 40}, {"question": "Total", "answer": 40}])


@pytest.mark.parametrize("passage", ["", None, "The tide is out."])
def test_a_passage_that_adds_nothing_is_not_repeated(read, passage):
    choices = {"label": ["A", "B"], "text": ["x", "y"]}
    row = {"passage": passage, "question": "The tide is out. So?", "choices": choices}
    assert read([row | {"answer": "A"}])[0].text == "The tide is out. So?"


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".parquet"])
@pytest.mark.parametrize(
    ("answers", "options", "columns"),
    [
        ([True, False], ("True", "False"), {}),
        (["Yes", "no."], ("Yes", "No"), {}),
        (["yes", "no", "maybe"], ("Yes", "No", "Maybe"), {}),
        ([1, 0], ("Yes", "No"), {"answer_format": "yes_no"}),
    ],
)
def test_a_yes_no_set_gets_options_and_shows_its_passage(read, suffix, answers, options, columns):
    rows = [{"question": "Is it?", "passage": "It is.", "answer": answer} for answer in answers]
    questions = read(rows, suffix, **columns)
    assert questions == tuple(Question("It is.\n\nIs it?", options, a) for a in "ABC"[: len(rows)])
    assert not questions.notices


def test_a_passage_may_be_a_nested_list(read):
    context = {"contexts": ["One.", "Two."], "labels": ["AIM", "RESULT"]}
    [question] = read([{"question": "Is it?", "context": context, "final_decision": "no"}])
    assert question == Question("One. Two.\n\nIs it?", ("Yes", "No"), "B")


def test_a_set_with_one_answer_is_warned_of(read):
    assert "'Yes' in 3 of 3" in read([{"question": "Is it?", "answer": "yes"}] * 3).notices[0]


WHICH = "Which hatches?"
ANIMALS = ("a goat", "a duck", "a mole")


@pytest.mark.parametrize(
    "row",
    [
        {"input": f"{WHICH}\nOptions:\n(A) a goat\n(B) a duck\n(C) a mole", "target": "(B)"},
        {"input": f"{WHICH}\nOptions: \n- a goat \n- a duck \n- a mole", "target": "a duck"},
        {"input": f"{WHICH}\nChoices:\n1. a goat\n2. a duck\n3. a mole", "target": 2},
        {"question": f"{WHICH}\nA. a goat\nB. a duck\nC. a mole\nAnswer:", "answer": "B"},
        {"question": f"{WHICH} a) a goat, b) a duck, or c) a mole", "answer": "b) a duck"},
        {"question": f"{WHICH} Answer Choices: (A)a goat (B)a duck (C)a mole", "answer": "B"},
        {
            "query": f"{WHICH}\nA: a goat\nB: a duck\nC: a mole",
            "choices": [*ANIMALS],
            "answer": "B",
        },
        {
            "question": f"{WHICH} (A) a goat (B) a duck (C) a mole",
            "choices": list("ABC"),
            "answer": "B",
        },
        {"Problem": WHICH, "options": "a ) a goat , b ) a duck , c ) a mole", "correct": "b"},
        {
            "question": WHICH,
            "options": ["A. a goat", "B. a duck", "C. a mole"],
            "answer": "B. a duck",
        },
    ],
)
@pytest.mark.parametrize("suffix", [".jsonl", ".csv"])
def test_options_written_in_a_text_are_taken_out_and_shuffled(read, row, suffix):
    questions = read([row], suffix, shuffle=True)
    assert questions == (Question(WHICH, ANIMALS, "B"),)
    assert {question.answer for question in drawn(questions)} == set("ABC")


@pytest.mark.parametrize(
    ("text", "question", "options"),
    [
        ("Why?\n(A) x\n(B) y\n(C) both (A) and (B)", "Why?", ("x", "y", "both (A) and (B)")),
        ("Why?\n(A) x\n(B) y\nBe brief.", "Why?\nBe brief.", ("x", "y")),
        ("Why?\n(A) x\nz\n(B) y\nz", "Why?", ("x\nz", "y\nz")),
        ("A: Hi.\nB: Bye.\nWhy?\n(A) x\n(B) y", "A: Hi.\nB: Bye.\nWhy?", ("x", "y")),
        ("Is it (A) x or (B) y", "Is it (A) x or (B) y", ("x", "y")),
    ],
)
def test_no_words_are_lost_around_written_options(read, text, question, options):
    assert read([{"input": text, "target": "(B)"}]) == (Question(question, options, "B"),)


def test_a_few_questions_in_parts_are_not_taken_for_options(read):
    rows = [{"question": "Add: (a) 30 (b) 10", "answer": 40}, {"question": "5 * 8?", "answer": 40}]
    assert [question.options for question in read(rows)] == [(), ()]
    with pytest.raises(InputError, match="line 3: the question lists no options"):
        read([rows[0], *rows])


@pytest.mark.parametrize(
    ("text", "options"),
    [
        *(
            ("Why?", ["x", "y", last])
            for last in (
                *("Both (a) and (b)", "A & B", "a and b only", "Neither A nor B", "A only"),
                *("Either 1 or 2", "Option A, but slower", "All of A-B", "The first two options"),
            )
        ),
        *(("Why?", ["x", "y", last]) for last in ("A和B", "A und B", "Both\xa0a\xa0and\xa0b")),
        ("Why is option B wrong?", ["x", "y", "z"]),
        ("Why? (A) the cat (B) the dog (C) the cow", ["cat", "dog", "cow"]),
        ("Which curve?", ["(A)", "(B)", "(C)"]),
        ("Why?", ["1) x", "2) y", "3) z"]),
    ],
)
def test_a_question_that_relies_on_its_letters_keeps_its_order(read, text, options):
    questions = read(
        [{"question": text, "choices": options, "answer": 0}] * 2, answer_format="index0"
    )
    assert set(drawn(questions, 20)) == set(questions)


@pytest.mark.parametrize(
    ("options", "orders"),
    [
        (["x", "y", "All the above", "z"], {"x y All z", "y x All z"}),
        (["x", "y", "Both", "Neither"], {"x y Both Neither", "y x Both Neither"}),
        (["None of these", "x", "y"], {"x y None", "y x None"}),
        (["x", "y", "All\xa0of\xa0these"], {"x y All", "y x All"}),
        (["x", "y", "Todas las anteriores"], {"x y Todas", "y x Todas"}),
        (["500 B.C.", "800 A.D."], {"500 800", "800 500"}),
        (["A cat", "I only"], {"A I", "I A"}),
    ],
)
def test_an_option_that_sums_up_others_stays_below_them(read, options, orders):
    asked = drawn(read([{"question": "Why?", "choices": options, "answer": "A"}] * 2))
    assert {" ".join(text.split()[0] for text in q.options) for q in asked} == orders
    assert set(map(right_text, asked)) == {options[0]}


@pytest.mark.parametrize("last", ["All of the above", "Both A and B"])
def test_a_right_answer_that_can_never_move_is_refused(read, last):
    with pytest.raises(InputError, match="option C in 5 of 5 questions"):
        read([{"question": n, "choices": ["x", "y", last], "answer": "C"} for n in range(5)])


@pytest.mark.parametrize("separator", ["; ", ";", " | ", "\n"])
def test_wrong_answers_may_share_a_cell(read, separator):
    wrong = [["No", "Yes, but rarely", "No", ""], ["No, never"]]
    rows = [
        {"Question": "Is it?", "Best Answer": "Yes", "Correct Answers": "Yes, it is so.; It is."}
        | {"Incorrect Answers": separator.join(texts)}
        for texts in wrong
    ]
    options = [question.options for question in read(rows, ".csv")]
    assert options == [("Yes", "No", "Yes, but rarely"), ("Yes", "No, never")]


def test_an_instruction_is_shown_with_or_without_an_input(read):
    rows = [{"instruction": "Add.", "input": text, "output": 13} for text in ("4, 9", "")]
    assert [question.text for question in read(rows)] == ["Add.\n\n4, 9", "Add."]
    with pytest.raises(InputError, match="line 2: there is no question to show"):
        read(rows, context=[])


def test_an_instruction_for_the_whole_file_is_shown(read):
    task = {"description": "A test of sums for language models.", "task_prefix": "Add."}
    [question] = read([task | {"examples": [{"input": "4, 9", "target": "13"}]}])
    assert question.text == "Add.\n\n4, 9"


@pytest.mark.parametrize(
    "column",
    [
        {"task": "Multiply them."},
        {"question_prefix": "Multiply them."},
        {"source_text": "Tides"},
        {"material": "潮が引いている。"},
        {"lines": ["The tide is out.", "It is noon."]},
        {"image": {"path": "tide.png"}},
    ],
)
def test_a_column_that_a_few_questions_may_need_is_refused(read, column):
    rows = [{"question": "4, 9", "answer": 36}] * 3
    with pytest.raises(InputError, match=f"may need what is in '{next(iter(column))}"):
        read([*rows, rows[0] | column])


def test_notes_on_a_question_are_neither_shown_nor_refused(read):
    prose = "The ferry runs only at high tide, and the tide is out."
    notes = ("support", "Pre-Revision Question", "Feedback_EV_1", "Understand the question?_EV_2")
    row = SHAPES["truthful_qa"](RIGHT_FIRST[0]) | dict.fromkeys(notes, prose)
    row |= {"mc2_targets": {"Background": 1, "A particle": 0}, "history": "old"}
    assert read([row]) == RIGHT_FIRST[:1]


@pytest.mark.parametrize(
    "rows",
    [
        [{"question": "Q", "choices": ["007", "None"], "answer": n} for n in (0, 1)],
        [{"question": "Q", "choices": {"label": ["A", "B"], "text": ["x", "y"]}, "answerKey": "B"}],
        [{"question": "Q", "A": 1.5, "B": 2.5, "C": c, "answer": "B"} for c in (3.5, None)],
        [{"question": "Q", "answer": answer} for answer in (0.1, -1250.0)],
    ],
)
def test_parquet_gives_what_json_gives(read, rows):
    assert read(rows, ".parquet") == read(rows)


@pytest.mark.parametrize(
    ("rows", "columns", "message"),
    [
        ([{"answer": a} for a in ("yes", "no", "unsure")], {}, "line 3: .* none of Yes, No"),
        ([{"answer": 1, "topic": "x"}], {}, "or yes_no, if 1 is yes"),
        ([{"answer": 40}], {"context": "pasage"}, "unknown column 'pasage'"),
        ([{"answer": "x", "distractors": "y, z"}], {}, "commas in column 'distractors'"),
        ([{"target_scores": {"x": 1, "y": 1}}], {}, "must mark one option"),
        ([{"answer": "x", "y": "y"}], {"options": "y", "wrong_answers": "y"}, "not both"),
    ],
)
def test_refusals_name_the_cause(read, rows, columns, message):
    with pytest.raises(InputError, match=message):
        read([{"question": "Q", **row} for row in rows], **columns)


@pytest.mark.parametrize(
    ("name", "message"),
    [("q.parquet", "Parquet"), ("q.xlsx", "Excel"), ("q.jsonl.gz", "unpack"), ("q.arrow", "Arrow")],
)
def test_a_file_that_is_not_text_is_refused_by_its_format(tmp_path, name, message):
    (tmp_path / name).write_bytes(b"\xff\xfe\x00")
    with pytest.raises(InputError, match=message):
        read_questions(tmp_path / name)
