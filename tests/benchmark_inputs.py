"""Writes the benchmark's input files to the current directory, each on first use."""

import random
from datetime import date, timedelta
from functools import cache
from pathlib import Path

import openpyxl
import tomli_w

import handcalc
from handcalc.api.problems import get_topic
from handcalc.api.worksheet import list_problems

ANSWER_NAMES = "mean_x", "mean_y", "sxx", "sxy", "b1", "b0", "r", "r2"


def write_csv(path, headings, rows):
    Path(path).write_text("".join(",".join(map(str, row)) + "\n" for row in [headings, *rows]))
    return path


def generate_points(row_count):
    xs = [round(random.uniform(1, 100), 1) for _ in range(row_count)]
    return [(x, round(40 + 3 * x + random.gauss(0, 6), 2)) for x in xs]


@cache
def write_points(row_count):
    return write_csv(f"points-{row_count}.csv", ["x", "y"], generate_points(row_count))


@cache
def write_sample(row_count):
    return write_csv(f"sample-{row_count}.csv", ["y"], ([y] for _, y in generate_points(row_count)))


@cache
def write_dates(row_count):
    points = enumerate(generate_points(row_count))
    rows = ((date(1750, 1, 1) + timedelta(index), y) for index, (_, y) in points)
    return write_csv(f"dates-{row_count}.csv", ["x", "y"], rows)


@cache
def write_predictors(row_count, predictor_count):
    points = ([random.randint(1, 99) for _ in range(predictor_count)] for _ in range(row_count))
    headings = [*(f"x{number}" for number in range(1, predictor_count + 1)), "y"]
    rows = ((*xs, sum(xs) + random.randint(-9, 9)) for xs in points)
    return write_csv(f"predictors-{row_count}-{predictor_count}.csv", headings, rows)


@cache
def write_long_digits():
    """Write a table with the size and digits of NIST's Filip data."""
    rows = ((f"{random.uniform(-9, -3):.9f}", f"{random.uniform(0.7, 0.9):.4f}") for _ in range(82))
    return write_csv("long-digits.csv", ["x", "y"], rows)


@cache
def write_workbook(row_count, number_format):
    workbook, path = openpyxl.Workbook(write_only=True), f"points-{row_count}-{len(number_format)}.xlsx"
    sheet = workbook.create_sheet()
    sheet.append(["x", "y"])
    for x, y in generate_points(row_count):
        cell = openpyxl.cell.WriteOnlyCell(sheet, round(y / 100, 4))
        cell.number_format = number_format
        sheet.append([x, cell])
    workbook.save(path)
    return path


def write_problem(topic, **options):
    """Without `options`, the problem is the example of `topic`."""
    path = Path(f"{topic}-{'custom' if options else 'example'}.toml")
    table = {"format": 1, "topic": topic, **(options or get_topic(topic).example)}
    path.write_text(tomli_w.dumps(table), "utf-8")
    return str(path)


@cache
def write_paper():
    """One regression question, which asks for the line and a prediction."""
    path = Path("paper.toml")
    path.write_text(
        '[[question]]\nx = "2 3 5 6 8 9"\ny = "41 36 33 25 20 18"\n'
        '[[question.part]]\nfind = "line"\n[[question.part]]\npredict = 4\n'
    )
    return str(path)


def write_pack(sheet_count):
    path = f"pack-{sheet_count}.toml"
    handcalc.practice(sheet_count, random.randrange(10**6)).save_pack(path)
    return path


@cache
def write_class_answers(student_count, wrong_count):
    """Write the answers of simulated students, each with `wrong_count` of the ANSWER_NAMES wrong."""
    rows = []
    for number, problem in enumerate(list_problems(handcalc.worksheet(write_pack(student_count))), 1):
        solution = handcalc.Solution(problem)
        answers = [float(solution[name]) for name in ANSWER_NAMES]
        for index in random.sample(range(len(answers)), wrong_count):
            answers[index] *= random.choice([-1, 10, 1.25, 1.07])
        rows.append((number, *(f"{answer:.{random.choice([2, 3, 4])}f}" for answer in answers)))
    return write_csv(f"class-{student_count}-{wrong_count}.csv", ["Sheet", *ANSWER_NAMES], rows)
