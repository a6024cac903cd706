from tests.promises.surface import frozen, surface


def test_no_public_name_has_gone():
    assert sorted(frozen() - surface()) == []


def test_every_public_name_is_frozen():
    assert sorted(surface() - frozen()) == [], "run python -m tests.promises.surface"
