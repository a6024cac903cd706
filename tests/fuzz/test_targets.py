import pytest

from tests.fuzz.targets import EXAMPLES


@pytest.mark.parametrize(
    ("target", "text"), [(target, text) for target, texts in EXAMPLES.items() for text in texts]
)
def test_what_a_fuzz_target_asserts_holds_for_its_examples(target, text):
    target(text)
