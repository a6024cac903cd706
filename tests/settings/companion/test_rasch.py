import json

import numpy as np
import pytest
from scipy import optimize, special, stats

from normsim import InputError
from normsim.settings.companion.rasch import PRIOR_SD, fit, rasch_of_file
from normsim.settings.companion.rasch_file import Score
from tests.helpers import cli

QUALITY = np.linspace(-1, 1, 12)
SEVERITY = np.linspace(-2, 2, 8)
THRESHOLDS = np.linspace(-2, 2, 9)
CLEAN = "agent,judge,item,score\n" + "".join(
    f"{agent},{judge},{item},{score}\n"
    for agent, judge, item, score in zip(
        "aaaabbbb", "xxyyxxyy", "pqpqpqpq", "54343221", strict=True
    )
)


def simulate(seed, items=30):
    """Each agent meets three judges, and the better it is, the harsher they are."""
    rng, scores = np.random.default_rng(seed), []
    difficulties = rng.normal(0, 0.5, items)
    for agent, quality in enumerate(QUALITY):
        for judge in range(agent // 2, agent // 2 + 3):
            for item, difficulty in enumerate(difficulties - difficulties.mean()):
                odds = np.r_[0, np.cumsum(quality - SEVERITY[judge] - difficulty - THRESHOLDS)]
                value = 1 + int(rng.choice(10, p=special.softmax(odds)))
                scores.append(Score(f"a{agent:02}", f"j{judge}", f"i{item}", value))
    return scores


def of_text(tmp_path, text):
    (tmp_path / "ratings.csv").write_bytes(text.encode())
    return rasch_of_file(tmp_path / "ratings.csv")


def test_it_recovers_the_order_where_raw_means_do_not():
    fitted, raw, misses = [], [], []
    for seed in range(20):
        scores = simulate(seed)
        found = fit(scores)
        logits, errors = np.array(list(found.quality.values())).T
        means = [np.mean([s.value for s in scores if s.agent == name]) for name in found.quality]
        fitted.append(stats.spearmanr(logits, QUALITY).statistic)
        raw.append(stats.spearmanr(means, QUALITY).statistic)
        misses += list(abs(logits - QUALITY) / errors)
        assert [e.logits for e in found.severity.values()] == pytest.approx(SEVERITY, abs=0.6)
    covered = np.mean(np.array(misses) < 1.96)
    print(f"Spearman of the fit: {min(fitted):.3f} to {max(fitted):.3f}")
    print(f"Spearman of raw means: {min(raw):.2f} to {max(raw):.2f}")
    print(f"95% intervals cover {covered:.1%}")
    assert min(fitted) >= 0.95 and max(raw) < 0
    assert 0.88 < covered < 0.99


def test_it_agrees_with_a_general_optimiser(tmp_path):
    rows = [line.split(",") for line in CLEAN.splitlines()[1:]]

    def loss(point):
        a, b, x, p, *free = point
        logits = {"a": a, "b": b, "x": x, "y": -x, "p": p, "q": -p}
        total = sum(value**2 for value in logits.values()) / (2 * PRIOR_SD**2)
        for agent, judge, item, score in rows:
            steps = logits[agent] - logits[judge] - logits[item] - np.r_[free, -sum(free)]
            total -= special.log_softmax(np.r_[0, np.cumsum(steps)])[int(score) - 1]
        return total

    best = optimize.minimize(loss, np.zeros(7), tol=1e-9).x
    shifts = np.eye(7) * 1e-3
    curvature = [
        [
            loss(best + u + v) - loss(best + u - v) - loss(best - u + v) + loss(best - u - v)
            for u in shifts
        ]
        for v in shifts
    ]
    errors = np.sqrt(np.diag(np.linalg.inv(np.array(curvature) / 4e-6)))
    found = of_text(tmp_path, CLEAN)
    for suffix, expected in (("", best), ("_se", errors)):
        places = zip(("quality", "quality", "severity", "difficulty"), "abxp", strict=True)
        estimates = [found[facet + suffix][name] for facet, name in places]
        assert estimates == pytest.approx(expected[:4], abs=2e-3)


def test_all_top_and_all_bottom_scores_are_finite_and_at_the_ends(tmp_path):
    found = of_text(tmp_path, CLEAN + "top,x,p,5\ntop,y,q,5\nlow,x,p,1\nlow,y,q,1\n")
    assert sorted(found["quality"], key=found["quality"].get) == ["low", "b", "a", "top"]
    assert np.isfinite([*found["quality"].values(), *found["quality_se"].values()]).all()
    assert "'top' has only scores of 5" in found["warnings"][1]


def test_a_lone_judge_and_item_and_scores_that_nobody_gave():
    found = fit(
        [Score(a, "x", "p", v) for a, v in zip("aabbcc", [10, 10, 7, 1, 1, 1], strict=True)]
    )
    assert found.quality["a"].logits > found.quality["b"].logits > found.quality["c"].logits
    assert found.severity["x"] == pytest.approx((0, 0), abs=1e-6)


def test_an_unreadable_score_is_counted_and_changes_no_estimate(tmp_path):
    found = of_text(tmp_path, CLEAN + "a,x,p,\nb,x,p,N/A\nb,y,p,nan\nc,y,p,good\n")
    assert (found["missing"], found["ratings"]) == (4, 8)
    assert found["quality"] == of_text(tmp_path, CLEAN)["quality"]
    assert found["warnings"] == ["the agent 'c' has no readable score, and so no estimate"]


def test_a_code_for_a_missing_score_earns_a_warning(tmp_path):
    assert "between 5 and 99" in of_text(tmp_path, CLEAN + "a,x,p,99\n")["warnings"][0]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";").replace("4\n", "4,0\n"),
        "Ratings of May\n\n" + CLEAN.replace(",", "\t").replace("agent", "Agent ") + "\t\t\t\n",
        "\n".join(",".join(line.split(",")[::-1]) for line in CLEAN.splitlines()),
        "\n".join(["agent,judge,item,score", *CLEAN.splitlines()[:0:-1]]),
    ],
)
def test_a_file_as_people_save_it(tmp_path, text):
    assert of_text(tmp_path, text) == of_text(tmp_path, CLEAN)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "c,z,p,3\n", "agents and judges are not connected.*'a' to 'c'"),
        (CLEAN + "c,z,p,3\nc,x,p,?\n", "agents and judges are not connected"),
        (CLEAN + "c,x,r,3\n", "agents and items are not connected"),
        ("agent,judge,item,score\na,x,p,1\na,y,q,2\nb,x,q,3\n", "not connected enough"),
        (CLEAN + "a,x,p,3.5\n", "line 10: the score '3.5' is not a whole number"),
        (CLEAN + "a,x,p,-999\n", "from -999 to 5"),
        (CLEAN + "A,x,p,3\n", "line 10: the agent 'A' differs from 'a'"),
        (CLEAN + "a,x,p.,3\n", "line 10: the item 'p.' differs from 'p'"),
        (CLEAN + "a,x,\uff50,3\n", "line 10: the item .* differs from 'p'"),
        (CLEAN + "a,,p,3\n", "line 10: the judge is empty"),
        (
            CLEAN.replace("judge", "rater"),
            "needs a header row that names agent, judge, item, score",
        ),
        ("agent,judge,item,score\na,x,p,3\nb,x,p,3\n", "every score is 3"),
        ("agent,judge,item,score\na,x,p,\n", "no readable score"),
        ("", "needs a header row"),
    ],
)
def test_a_table_that_cannot_be_fitted_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=f"ratings.csv.*{message}"):
        of_text(tmp_path, text)


def test_the_command_prints_json(tmp_path):
    expected = of_text(tmp_path, CLEAN)
    assert json.loads(cli("support", "rasch", tmp_path / "ratings.csv").stdout) == expected
    assert expected["severity"]["y"] > 0 > expected["severity"]["x"]
    assert cli("support", "rasch", tmp_path / "absent.csv").exit_code == 2
