import pytest

from benchmarks import findings

pytestmark = pytest.mark.parametrize("study", findings.STUDIES)


def test_the_published_verdicts_follow_from_the_published_episodes(study):
    published, found = findings.read(study, "claims"), findings.claims(study)
    assert len(found) and list(found.verdict) == list(published.verdict)
    for column in ("effect", "low", "high"):
        assert list(found[column]) == pytest.approx(list(published[column]), abs=1e-3)


def test_the_published_rates_follow_from_the_published_posts(study):
    rates = [f"{role}_rate" for role in findings.ROLES]
    counted = findings.scored_posts(study).groupby("episode")[rates].mean()
    published = findings.read(study, "episodes").set_index("episode").loc[counted.index, rates]
    assert len(counted) and counted.to_numpy() == pytest.approx(published.to_numpy())


def test_the_published_seeds_are_those_of_the_spec(study):
    planned = list(findings.STUDIES[study].spec.seeds)
    assert all(list(cell.scores.index) == planned for cell in findings.published_cells(study))
