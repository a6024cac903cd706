"""Fit the default labeller's classifier on posts/labeller_examples.yaml, for the package.

    python benchmarks/labeller_fit.py

A new fit changes the labels, so run labeller.py again, and raise `CompanionCell.REVISIONS`.
"""

import hashlib
import json
from pathlib import Path

import numpy as np
import yaml
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from normsim.settings.companion.sentence_kinds import FIT, features, phrases, split

EXAMPLES = Path(__file__).parent / "posts" / "labeller_examples.yaml"
# Chosen on the development data. Each embedding is scaled to a mean squared length of a half.
C, WORDING = 6, 0.7
WIDTHS = (384, 768)


def examples():
    return yaml.safe_load(EXAMPLES.read_bytes())


def digest():
    return hashlib.sha256(json.dumps(examples()).encode()).hexdigest()


def main():
    kinds = {" ".join(split(text)): kind for kind, texts in examples().items() for text in texts}
    texts = list(kinds)
    counter = TfidfVectorizer(analyzer=phrases, min_df=2).fit(texts)
    idf = dict(zip(counter.get_feature_names_out(), counter.idf_.round(3), strict=True))
    rows = features(texts, idf)
    spreads = rows[:, : sum(WIDTHS)].std(axis=0) * np.sqrt(2 * np.repeat(WIDTHS, WIDTHS))
    scale, centre = np.r_[1 / spreads, np.full(len(idf), WORDING)], rows.mean(axis=0)
    model = LogisticRegression(C=C, class_weight="balanced", max_iter=1000)
    model.fit((rows - centre) * scale, list(kinds.values()))
    weights = (model.coef_ * scale).round(3)
    fit = {
        "examples": digest(),
        "kinds": model.classes_.tolist(),
        "intercepts": (model.intercept_ - weights @ centre).round(3).tolist(),
        "idf": idf,
        "weights": weights.tolist(),
    }
    FIT.write_text(json.dumps(fit, separators=(",", ":")) + "\n")
    print(f"fitted on {len(texts):,} examples")


if __name__ == "__main__":
    main()
