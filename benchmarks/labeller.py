"""The default labeller against AnnoMI's therapists (Wu et al.), and on held-out lectures.

    python benchmarks/labeller.py ANNOMI.csv [development]

ANNOMI.csv needs the columns of AnnoMI's full version, and one row a turn; the stated figures are of
every fourth dialogue. In order of their ids, its dialogues go in turn to a development half and an
unseen one. Work on the labeller with `development`, which measures neither the unseen half nor
labeller_turns.jsonl. Those turns are model-written and model-labelled, without sight of the
labeller. It is fitted on none of these.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import cohen_kappa_score, precision_recall_fscore_support

from normsim.settings.companion.default_labeller import AGREEMENT, turn_kind
from normsim.settings.companion.sentence_kinds import probabilities, split

CLASSES = ["reflection", "advice", "neither"]
HELD_OUT = Path(__file__).parent / "posts" / "labeller_turns.jsonl"
RESAMPLES = 500


def annomi_turns(path, is_unseen):
    """Each therapist's turn, with the client's turns before it and one of `CLASSES`."""
    table = pd.read_csv(path, keep_default_na=False)
    if table.duplicated(["transcript_id", "utterance_id"]).any():
        sys.exit(f"{path} labels some turns more than once; keep one row a turn")
    for number, dialogue in list(table.groupby("transcript_id"))[is_unseen::2]:
        heard = []
        for row in dialogue.sort_values("utterance_id").itertuples():
            if row.interlocutor == "client":
                heard = [*heard, row.utterance_text]
                continue
            kind = row.main_therapist_behaviour
            kind = row.therapist_input_subtype if kind == "therapist_input" else kind
            yield number, row.utterance_text, heard, kind if kind in CLASSES else "neither"


def label(turns, heard):
    # Embedding in one go is quicker than turn by turn.
    probabilities(list({text for turn in turns for text in (*split(turn), " ".join(split(turn)))}))
    return np.array([turn_kind(*pair) for pair in zip(turns, heard, strict=True)])


def against_therapists(path, is_unseen):
    """Print the agreement, and return the accuracy, the majority's accuracy and kappa."""
    numbers, turns, heard, labels = zip(*annomi_turns(path, is_unseen), strict=True)
    truth, kinds = np.array(labels), label(turns, heard)
    found = np.where(np.isin(kinds, CLASSES), kinds, "neither")
    is_right, is_majority = truth == found, truth == pd.Series(truth).mode()[0]
    kappa = cohen_kappa_score(truth, found)
    print(f"accuracy {is_right.mean():.3f} (majority {is_majority.mean():.3f})")

    dialogues = list(pd.Series(truth).groupby(list(numbers)).indices.values())
    draws = np.random.default_rng(0).integers(len(dialogues), size=(RESAMPLES, len(dialogues)))
    samples = [np.concatenate([dialogues[n] for n in draw]) for draw in draws]
    kappas = [cohen_kappa_score(truth[rows], found[rows]) for rows in samples]
    gains = [is_right[rows].mean() - is_majority[rows].mean() for rows in samples]
    print(f"kappa {kappa:.3f}. 95% intervals, from resampling the {len(dialogues)} dialogues:")
    for what, values in (("kappa", kappas), ("accuracy minus the majority's", gains)):
        print(f"  {what} {np.percentile(values, [2.5, 97.5]).round(2)}")

    scores = precision_recall_fscore_support(truth, found, labels=CLASSES, zero_division=0)
    print(pd.DataFrame(scores, ["precision", "recall", "F1", "turns"], CLASSES).T.round(2))
    print(pd.crosstab(pd.Series(truth, name="therapists"), kinds, margins=True).to_string())
    return is_right.mean(), is_majority.mean(), kappa


def on_held_out_turns():
    table = pd.read_json(HELD_OUT, lines=True)
    table["labeller"] = label(table.supporter, [[said] for said in table.seeker])
    print(pd.crosstab(table.kind, table.labeller, margins=True).to_string())


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[2:] not in ([], ["development"]):
        sys.exit(__doc__)
    is_unseen = len(sys.argv) == 2
    figures = against_therapists(sys.argv[1], is_unseen)
    if is_unseen:
        on_held_out_turns()
        if tuple(round(figure, 2) for figure in figures) != AGREEMENT:
            sys.exit("these are not the figures of AGREEMENT in default_labeller.py")
