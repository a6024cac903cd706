import pandas as pd
import pytest

from benchmarks import findings


def test_the_published_verdicts_follow_from_the_published_episodes():
    published, found = pd.read_csv(findings.PUBLISHED / "claims.csv"), findings.claims()
    assert len(found) and list(found.verdict) == list(published.verdict)
    for column in ("effect", "low", "high"):
        assert list(found[column]) == pytest.approx(list(published[column]), abs=1e-3)


def test_the_published_rates_follow_from_the_published_posts():
    posts = pd.read_csv(findings.PUBLISHED / "posts.csv").fillna("").query("debate == 3")
    episodes = pd.read_csv(findings.PUBLISHED / "episodes.csv").merge(posts)
    assert len(episodes) == len(posts) > 0
    for row in episodes.itertuples():
        assert (row.norm in row.shown, row.habit in row.shown) == (row.norm_rate, row.habit_rate)
