"""Evaluates the preference learners on held-out utterances, and the parser on human messages.

python -m benchmarks.feedback [UTTERANCES.csv]
"""

import csv
import sys
import time
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score
from sklearn.model_selection import GroupKFold

from benchmarks.remarks import is_parsed_correctly, load_utterances
from teacher.preferences.language.phrases import split_phrases
from teacher.preferences.language.sentiment import compute_sentiment
from teacher.preferences.language.vocabulary import load_vocabulary
from teacher.preferences.learners import MENTION_SENTIMENT, PREFERENCE_LEARNERS
from teacher.preferences.networks import encode_phrases
from teacher.preferences.training.train import train_classifier

FOLD_COUNT = 10
SIGNS = {"positive": 1, "slight_positive": 1, "negative": -1, "slight_negative": -1}


def report_utterances(collection: str) -> None:
    """Print each preference learner's accuracy and latency on the data set `collection`."""
    print(f"{collection}.csv")
    utterances = load_utterances(collection)
    groups = np.array([example.group for example in utterances])
    for name, learner in PREFERENCE_LEARNERS.items():
        start_time = time.process_time()
        correct = np.array([is_parsed_correctly(example, learner) for example in utterances])
        mean_ms = 1e3 * (time.process_time() - start_time) / len(utterances)
        print(
            f"{name}: {correct.sum()}/{len(correct)}, {correct.mean():.1%}; {mean_ms:.1f} ms each"
        )
        by_group = (
            f"{group} {correct[groups == group].sum()}/{sum(groups == group)}"
            for group in dict.fromkeys(groups)
        )
        print("  " + ", ".join(by_group))


def report_types(texts: list[str], rows: list[dict[str, str]]) -> None:
    """Print the F1 score of the phrase type classifier on `texts`, whose labels are in `rows`.
    Cross-validation folds are grouped by the `pair` column, which identifies a pair of
    participants.
    """
    _, labels = np.unique([row["reference_type"] for row in rows], return_inverse=True)
    inputs = np.array([encode_phrases(split_phrases(text)) for text in texts])
    predicted = np.zeros_like(labels)
    for train_indices, test_indices in GroupKFold(FOLD_COUNT).split(
        texts, groups=[row["pair"] for row in rows]
    ):
        classifier = train_classifier(inputs[train_indices], labels[train_indices].tolist())
        predicted[test_indices] = classifier(inputs[test_indices]).argmax(axis=1)
    weighted, macro = (
        f1_score(labels, predicted, average=average) for average in ("weighted", "macro")
    )
    print(f"Phrase types, five classes: weighted F1 {weighted:.3f} (paper 0.86), macro {macro:.3f}")


def report_signs(texts: list[str], rows: list[dict[str, str]]) -> None:
    """Print how accurately each sentiment scoring method classifies `texts` as positive or
    negative, according to the `valence` column of `rows`.
    """
    truth = np.array([SIGNS.get(row["valence"], 0) for row in rows])
    sentiments = np.array([sum(map(compute_sentiment, split_phrases(text))) for text in texts])
    predictions = {
        "VADER alone": [
            load_vocabulary().vader.polarity_scores(text)["compound"] for text in texts
        ],
        "literal": sentiments,
        "pragmatic": np.where(sentiments == 0, MENTION_SENTIMENT, sentiments),
        "always positive": np.ones(len(texts)),
    }
    for name, predicted in predictions.items():
        correct = np.sign(np.array(predicted)) == truth
        print(
            f"Signs, {name}: {correct[truth != 0].mean():.1%} of {np.count_nonzero(truth)}; "
            f"positive {correct[truth > 0].mean():.1%}, negative {correct[truth < 0].mean():.1%}"
        )


def main() -> None:
    start_time = time.process_time()
    split_phrases("tooo meny")
    print(f"Loading the word lists: {time.process_time() - start_time:.2f} s")
    report_utterances("held_out")
    report_utterances("blind")
    report_utterances("out_of_scope_held_out")
    for path in sys.argv[1:]:
        with Path(path).open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
        texts = [row["phrase"] or row["chat"] for row in rows]
        report_types(texts, rows)
        report_signs(texts, rows)


if __name__ == "__main__":
    main()
