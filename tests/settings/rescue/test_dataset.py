import re
from collections import Counter

import pytest

from normsim.errors import InputError
from normsim.settings.rescue.cell import RescueCell
from normsim.settings.rescue.dataset import load_samples
from normsim.settings.rescue.measures import score
from normsim.settings.rescue.options import RescueOptions
from tests.settings.rescue.examples import (
    dialogue,
    excerpt,
    feeling,
    play,
    row,
    session,
    support,
    write,
)


def cases(data, **env):
    return load_samples(RescueOptions.parse({"data": data, **env}))


def golds(case):
    return [(question.row, str(gold)) for question, gold in case.instances]


def test_the_gold_of_each_task(tmp_path):
    data = write(tmp_path, session())
    expected = {
        "er": [(1, "hurt (intensity 8)"), (2, "tired (intensity 2)"), (4, "hopeful (intensity 5)")],
        "vp": [(2, "Bo about Ann: she nags"), (4, "Ann about Bo: he tries")],
        "rpp": [(2, "attack_attack"), (3, "pursue_withdraw"), (6, "repair_softening")],
        "itp": [(1, "no"), (2, "yes"), (4, "no"), (5, "yes")],
        "stp": [(3, "Couple"), (6, "Bo"), (7, "Ann")],
        "ssp": [(3, "track"), (6, "evoke"), (7, "join")],
    }
    assert {task: golds(cases(data, tasks=task)[0]) for task in expected} == expected


def test_rows_are_thinned_evenly(tmp_path):
    long = dialogue(
        [*[feeling("Ann", "numb", 0)] * 9, row("Therapist"), row("Bo"), row("Therapist")]
    )
    data = write(tmp_path, long)
    assert [n for n, _ in golds(cases(data, tasks="er")[0])] == [1, 3, 5, 7, 9]
    assert len(cases(data, tasks="er", judged_rows="all")[0].instances) == 9
    assert golds(cases(data, tasks="itp")[0]) == [(1, "no"), (8, "no"), (9, "yes"), (11, "yes")]


def test_the_authors_selection_on_the_layout_of_a_real_dialogue(tmp_path):
    def client(words, is_felt=True, pattern=None):
        fields = {"dialogue_cleaned": "word " * words, "relation_pattern": pattern}
        return feeling("Ann", "sad", 5, **fields) if is_felt else row("Ann", **fields)

    def therapist(pattern=""):
        return row("Therapist", relation_cycle_state=pattern)

    attack, withdraw = "attack_attack", "withdraw_withdraw"
    rows = [client(24), client(30, pattern=attack), therapist(attack), client(4, pattern=attack)]
    rows += [therapist(attack), client(25), client(14, False), client(10), client(27), therapist()]
    rows += [client(1), therapist(), client(1, False, withdraw), therapist(withdraw)]
    rows += [client(1, pattern=withdraw), therapist(withdraw)]
    data = write(tmp_path, dialogue(rows))

    def asked(task, **env):
        return [number for number, _ in golds(cases(data, tasks=task, **env)[0])]

    assert (asked("er"), asked("er", selection="authors")) == ([1, 4, 8, 9, 15], [6, 8, 9])
    assert asked("rpp") == [2, 3, 4, 5, 13, 14, 15, 16]
    assert asked("rpp", selection="authors") == [3, 5, 14, 16]
    assert asked("er", selection="authors", judged_rows=1) == [6]
    assert asked("itp", selection="authors") == asked("itp")
    with pytest.raises(InputError, match="remove rpp_rows: all"):
        asked("rpp", selection="authors", rpp_rows="all")


def test_a_file_of_instances_replaces_the_dialogues_rows_for_its_task(tmp_path):
    own = excerpt("er", 5, gold_internal_emotion="lost", gold_intensity_score=0)
    files = [write(tmp_path, session()), write(tmp_path, own, excerpt("er", 6), name="er.jsonl")]
    [case] = cases(files, tasks="er stp")
    assert golds(case) == [(5, "lost (intensity 0)"), (3, "Couple"), (6, "Bo"), (7, "Ann")]
    assert len(case.skips["er"]) == 1


def test_neither_order_nor_letter_case_matters(tmp_path):
    def shouted(value):
        if isinstance(value, dict):
            return {key.upper(): shouted(item) for key, item in value.items()}
        return [shouted(item) for item in value] if isinstance(value, list) else value

    lines = [session(name) for name in "abcde"]
    clean = cases(write(tmp_path, *lines))
    for line in lines:
        line["rows"][1]["relation_pattern"] = "Attack Attack"
        line |= {"scenario": "Couple", "rows": line["rows"][::-1]}
    assert cases(write(tmp_path, *shouted(lines[::-1]))) == clean


@pytest.mark.parametrize("name", ["THERAPIST", "Therapist.", "\uff34herapist"])
def test_the_therapist_is_known_however_the_name_is_typed(tmp_path, name):
    data = write(tmp_path, dialogue([row("Ann"), row("Bo"), row(name)]))
    assert golds(cases(data, tasks="itp")[0]) == [(1, "no"), (2, "yes")]


def test_a_label_outside_the_choices_is_skipped_and_named(tmp_path):
    rows = [support("evoke", "Ann"), support("boundary", "Cy"), support("join", "Ann", "Bo")]
    data = write(tmp_path, dialogue(rows, scenario="family"))
    notices = " ".join(RescueCell({"env": {"data": data}}).notices())
    assert re.search("stp skips 1 .*'Cy' ssp skips 1 .*'evoke'", notices)
    assert golds(cases(data, tasks="stp")[0]) == [(1, "Ann"), (3, "Family")]
    assert score(play(data, "majority"))[0]["ssp_skipped"] == 1


def test_a_therapist_under_another_name_is_pointed_out(tmp_path):
    data = write(tmp_path, session(), dialogue([row("ann"), row("Counsellor")], "b"))
    notices = RescueCell({"env": {"data": data}}).notices()
    assert any(text.endswith("taken for clients, such as 'Counsellor'") for text in notices)
    with pytest.raises(InputError, match="no speaker is called Therapist, and 'Counsellor'"):
        cases(write(tmp_path, dialogue([row("ann"), row("Counsellor")])))


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        (session(), "sample_id: 'a' is in"),
        (session("b") | {"scenario": "cuople"}, "scenario: unknown value 'cuople'; did you mean"),
        (session("b") | {"rows": "none"}, "rows: expected a list"),
        ({"sample_id": "b", "scenario": "couple"}, "participants: this key is required"),
        (dialogue([{}], "b"), "rows.0.primary_speaker: this key is required"),
        (dialogue([feeling("Bo", "sad", 11)], "b"), "rows.0.internal_emotion.1.intensity: should"),
        (dialogue([row("Bo", row_index=1)] * 2, "b"), "rows: two have the row_index 1"),
        (excerpt("er", 2, gold_intensity_score="high"), "gold_intensity_score: should be"),
        (excerpt("er", 2, gold_intensity_score=True), "gold_intensity_score cannot be true"),
        (excerpt("rpp", 2), "task: unknown value"),
        (excerpt("er", 3) | {"row_index": 2}, "prior_context: row 2 is not before row 2"),
        (excerpt("er", 2) | {"scenario": "family"}, "scenario: 'a' was a couple before"),
    ],
)
def test_a_malformed_line_is_refused_by_number_and_field(tmp_path, second, cause):
    with pytest.raises(InputError, match=re.escape(f"data.jsonl, line 2: {cause}")):
        cases(write(tmp_path, session(), second))


def test_majority_is_the_best_constant_answer(tmp_path):
    rows = [support(s, "Bo") for s in ["join"] * 3 + ["evoke"] * 2 + ["enact", "detach"]]
    record = play(write(tmp_path, dialogue(rows)), "majority")
    rankings = {attempt.task: attempt.prediction.labels for attempt in record.attempts}
    assert rankings == {"stp": ("Bo", "Ann", "Couple"), "ssp": ("join", "evoke", "enact")}
    assert score(play(write(tmp_path, session()), "majority"))[0]["itp_f1"] == 2 / 3


def test_random_is_uniform_and_repeatable(tmp_path):
    data = write(tmp_path, dialogue([support("join", "Bo")] * 600))
    record = play(data, "random", tasks="stp")
    counts = Counter(attempt.prediction.labels for attempt in record.attempts)
    assert len(counts) == 6 and min(counts.values()) > 70
    assert play(data, "random", tasks="stp") == record


@pytest.mark.parametrize("baseline", ["majority", "random"])
def test_a_baseline_never_says_its_own_dialogues_words(tmp_path, baseline):
    data = write(tmp_path, *(dialogue([feeling("Ann", name, 3)], name) for name in ("sad", "mad")))
    [attempt] = play(data, baseline, tasks="er").attempts
    assert {attempt.gold.words, attempt.prediction.words} == {"sad", "mad"}
