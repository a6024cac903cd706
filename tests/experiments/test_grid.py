import pytest

from normsim.errors import InputError
from normsim.experiments.study.plan import make_plan
from normsim.experiments.study.spec import read_study

PARTS = [
    {"agent.module": ["none", "oracle"]},
    {"agent.module": ["oracle"], "env.voice": ["notice", "casual"], "env.debates": [2]},
]


def cells(spec, *overrides):
    return list(read_study(spec, overrides).cells())


def levels(spec, *overrides):
    return [tuple(labels.values()) for labels, _ in cells(spec, *overrides)]


def test_a_factor_that_a_part_leaves_out_has_the_specs_value_or_none():
    assert levels({"env": {"debates": 5}, "grid": PARTS}) == [
        ("none", None, 5),
        ("oracle", None, 5),
        ("oracle", "notice", 2),
        ("oracle", "casual", 2),
    ]


def test_a_part_changes_no_other_parts_cells():
    envs = [keys["env"] for _, keys in cells({"grid": PARTS[::-1]})]
    assert [env.get("voice") for env in envs] == ["notice", "casual", None, None]


def test_a_cell_of_two_parts_comes_once():
    grid = [{"env.voice": ["notice", "casual"]}, {"env.voice": ["casual", "terse"]}]
    assert levels({"grid": grid}) == [("notice",), ("casual",), ("terse",)]


def test_set_reaches_the_parts_that_vary_a_key_and_those_that_do_not():
    found = cells({"grid": PARTS}, "env.voice=terse")
    assert [keys["env"]["voice"] for _, keys in found] == ["terse"] * 3


def test_set_adds_a_level_to_each_part_that_varies_it():
    assert [cell[0] for cell in levels({"grid": PARTS}, "agent.module+=imitate")] == [
        *("none", "oracle", "imitate"),
        *("oracle", "oracle", "imitate", "imitate"),
    ]


@pytest.mark.parametrize(
    ("part", "cause"),
    [({"voice": ["notice"]}, "env.voice"), ({"env.voice": []}, "no values"), ("env", "grid")],
)
def test_a_bad_part_is_refused(part, cause):
    with pytest.raises(InputError, match=cause):
        read_study({"grid": [PARTS[0], part]})


@pytest.mark.parametrize(
    "study", ["baseline", "paraphrase", "sensitivity", "attribution", "penalty"]
)
def test_a_study_of_the_findings_repeats_on_any_model(study):
    plan = make_plan(read_study(study, ["agent.model=openai:other"]))
    assert {cell.backbone for cell in plan.cells} == {"openai:other"}
    assert plan.study.spec.claims and len(plan.study.spec.seeds) >= 20
    assert not [notice for notice in plan.notices if "claim" in notice]


def test_set_keeps_only_the_parts_that_had_the_value():
    mining = {"agent.module": ["evidence"], "agent.module_args": [{"guess": False}]}
    study = read_study({"grid": [PARTS[1], mining]}, ["agent.module=oracle", "env.voice=notice"])
    [cell] = make_plan(study).cells
    assert cell.keys["env"]["debates"] == 2 and "module_args" not in cell.keys["agent"]


def test_a_range_is_labelled_as_a_spec_writes_it():
    assert levels({"grid": {"env.norms": [2, [1, 5]]}}) == [(2,), ("[1, 5]",)]
