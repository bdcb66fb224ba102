"""Checking stays bounded on large matrices, and marking a class reports progress."""

from contextvars import copy_context
from random import Random

import handcalc
from handcalc.checking.progress import PROGRESS_TRACKER
from handcalc.engine.matrices import Matrix

PREDICTOR_COUNT = 14
MAX_INVERSION_COUNT = 60


def test_large_matrix_is_inverted_a_bounded_number_of_times(monkeypatch):
    rng = Random(1)
    data = {f"x{number}": rng.choices(range(99), k=30) for number in range(1, PREDICTOR_COUNT + 1)}
    data["y"] = rng.choices(range(99), k=30)
    slope = float(handcalc.solve(data, y="y")["b3"])
    inverted, compute_inverse = [], Matrix.compute_inverse
    monkeypatch.setattr(
        Matrix, "compute_inverse", lambda self: inverted.append(self) or compute_inverse(self)
    )
    mark = handcalc.check(data, y="y", work={"b3": f"{-slope:.4f}"}).marks["b3"]
    assert mark.verdict == "wrong"
    assert "sign-lost" in mark.mistakes
    assert handcalc.check(data, y="y", work={"b3": f"{1.37 * slope:.4f}"}).first_wrong == "b3"
    assert len(inverted) < MAX_INVERSION_COUNT


def test_progress_tracker_receives_every_submission(tmp_path):
    handcalc.practice(3, 1).save_pack(tmp_path / "pack.toml")
    (tmp_path / "answers.csv").write_text("Sheet,mean_x\n1,4\n2,5\n3,6\n")
    totals, context = [], copy_context()
    context.run(PROGRESS_TRACKER.set, lambda items: totals.append(len(items)) or items)
    context.run(handcalc.check_class, tmp_path / "pack.toml", work=tmp_path / "answers.csv")
    assert totals == [3]
