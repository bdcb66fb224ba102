"""A class gets the same marks and feedback on several cores as on one."""

import csv
import os
from functools import partial

import pytest

import handcalc
from handcalc import process_pool
from handcalc.api.worksheet import list_problems
from handcalc.checking import batch_grading

FACTORS = (-1, 10, 1.25, 1, 1.07)


def write_class(directory, topic):
    pack_path, answers_path = directory / "pack.toml", directory / "answers.csv"
    handcalc.practice(4, 5, topic=topic).save_pack(pack_path)
    names = {"regression": ["sxx", "b1", "b0"], "describe": ["mean", "sd"]}[topic]
    rows = [["Sheet", *names]]
    for number, problem in enumerate(list_problems(handcalc.worksheet(pack_path)), 1):
        solution = handcalc.Solution(problem)
        values = (float(solution[name]) * FACTORS[(number + index) % 5] for index, name in enumerate(names))
        rows.append([number, *(f"{value:.3f}" for value in values)])
    if topic == "regression":
        rows[1][2] = "147.1/23 = 6.396"
    with answers_path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return pack_path, answers_path


def render_class(pack_path, answers_path):
    report = handcalc.check_class(pack_path, work=answers_path)
    return report.to_dict(), report.render("markdown")


def enable_workers(monkeypatch, allow_fork):
    """Return a list that receives each work that is graded in this process."""
    pool_type, grade_work, local_works = process_pool.ProcessPool, batch_grading.grade_work, []

    def record_work(*work):
        local_works.append(work)
        return grade_work(*work)

    def create_pool(worker_count, initializer, **_):
        return pool_type(worker_count, initializer, allow_fork)

    monkeypatch.setattr(batch_grading, "MISMATCHES_PER_WORKER", 1)
    monkeypatch.setattr(batch_grading, "grade_work", record_work)
    monkeypatch.setattr(process_pool, "count_cores", lambda: 2)
    monkeypatch.setattr(process_pool, "ProcessPool", create_pool)
    return local_works


@pytest.mark.parametrize(
    ("topic", "allow_fork"), [("regression", True), ("regression", False), ("describe", False)]
)
def test_workers_give_the_serial_result(tmp_path, monkeypatch, topic, allow_fork):
    paths = write_class(tmp_path, topic)
    expected = render_class(*paths)
    local_works = enable_workers(monkeypatch, allow_fork)
    assert render_class(*paths) == expected
    assert not local_works


def test_work_is_graded_locally_if_the_workers_die(tmp_path, monkeypatch):
    paths = write_class(tmp_path, "describe")
    expected = render_class(*paths)
    pool_type = process_pool.ProcessPool
    local_works = enable_workers(monkeypatch, allow_fork=False)
    monkeypatch.setattr(
        process_pool, "ProcessPool", lambda count, *_, **__: pool_type(count, partial(os._exit, 1))
    )
    assert render_class(*paths) == expected
    assert len(local_works) == 4
