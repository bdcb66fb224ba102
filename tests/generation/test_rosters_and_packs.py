"""Rosters as school systems export them, the pack code, and backups of a pack file."""

import re

import pytest
from click.testing import CliRunner
from support import flatten_text

import handcalc
from handcalc.cli import handcalc as command
from handcalc.generation.roster import read_roster
from handcalc.inputs.model import Upload

NAMES = ["Ada Obi", "Ben Li", "Cy Diaz"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            "Student,ID,Section,Quiz (12)\n    Points Possible,,,10.00\n"
            '"Obi, Ada",1,A,\n"Student, Test",2,A,\n',
            ["Obi, Ada"],
        ),
        ("Year 9 Statistics\nAda Obi\nBen Li\nCy Diaz\n", NAMES),
        ("Class list\nAda Obi\nBen Li\nCy Diaz\n", NAMES),
        ("Spring term\n\nAda Obi\nBen Li\nCy Diaz\n", NAMES),
        ("Full name\nAda Obi\nBen Li\nCy Diaz\n", NAMES),
        ("Vorname,Nachname,E-Mail-Adresse\nAda,Obi,a@b.example\nBen,Li,c@d.example\n", NAMES[:2]),
        ("Name;Vorname\nObi;Ada\nLi;Ben\n", NAMES[:2]),
        ("Etunimi,Sukunimi,Sähköposti\nAda,Obi,a@b.example\nBen,Li,c@d.example\n", NAMES[:2]),
        ("Last,First\nObi,Ada\nLi,Ben\n", NAMES[:2]),
        ("Obi, Ada\nLast, James\nLi, Ben\n", ["Obi, Ada", "Last, James", "Li, Ben"]),
        ("Last, James\nLi, Ben\n", ["Last, James", "Li, Ben"]),
        ("Franz List\nBen Li\n", ["Franz List", "Ben Li"]),
        ("Ada Obi, Ben Li, Cy Diaz\n", NAMES),
        ("Ada Obi, Ben Li and Cy Diaz", NAMES),
        ("Ada Obi <a@b.example>; Ben Li <c@d.example>", NAMES[:2]),
        ("Obi, Ada; Li, Ben", ["Obi, Ada", "Li, Ben"]),
        ("Obi, Ada", ["Obi, Ada"]),
    ],
)
def test_roster_layouts(content, expected):
    assert read_roster(Upload(content.encode(), "class.csv")).names == expected


def test_skipped_lines_and_duplicate_names_are_reported():
    warnings = handcalc.practice(seed=1, roster=Upload(b"Period 3\nAda Obi\nBen Li\nada obi\n")).warnings
    assert "'Period 3'" in warnings[0]
    assert "'ada obi' 2 times" in warnings[1]


@pytest.mark.parametrize("kind", ["line", "summary", "mistake", "two-predictors"])
def test_the_pack_code_is_on_sheets_keys_and_reprints(kind):
    pack = handcalc.practice(seed=987654, roster=NAMES, kind=kind)
    stored = Upload(pack.pack_text.encode(), "pack.toml")
    reprints = handcalc.worksheet(stored, notation="a-bx"), handcalc.worksheet(stored, pick=2)
    assert re.fullmatch("[A-Z]{4}", pack.code)
    assert all(f"Sheet 2, pack {pack.code}" in flatten_text(sheets) for sheets in (pack, *reprints))
    assert all(pack.code in document.label for document in pack.key._documents)
    assert "987654" not in flatten_text(pack)


def test_the_pack_code_changes_with_the_problems_and_their_students():
    packs = [(1, NAMES), (2, NAMES), (1, NAMES[:2]), (1, NAMES[::-1])]
    assert len({handcalc.practice(seed=seed, roster=names).code for seed, names in packs}) == 4


def save_pack(directory, names, *flags):
    (directory / "names.txt").write_text("\n".join(names), "utf-8")
    arguments = [
        "practice",
        "--seed",
        1,
        "--roster",
        directory / "names.txt",
        "--save",
        directory / "pack.toml",
    ]
    return CliRunner().invoke(command, list(map(str, [*arguments, *flags])))


def test_save_keeps_each_different_earlier_pack(tmp_path):
    save_pack(tmp_path, NAMES)
    first_content = (tmp_path / "pack.toml").read_bytes()
    assert save_pack(tmp_path, NAMES).stderr == ""
    message = save_pack(tmp_path, ["Ada Obi", "Cy Diaz"]).stderr
    assert "pack.1.toml" in message
    assert "different problem: 1 ('Cy Diaz')" in message
    second_content = (tmp_path / "pack.toml").read_bytes()
    assert handcalc.practice(seed=2).save_pack(tmp_path / "pack.toml") == tmp_path / "pack.2.toml"
    assert [(tmp_path / f"pack.{n}.toml").read_bytes() for n in (1, 2)] == [first_content, second_content]


def test_a_refused_run_leaves_the_pack_and_no_backup(tmp_path):
    save_pack(tmp_path, NAMES)
    content = (tmp_path / "pack.toml").read_bytes()
    assert save_pack(tmp_path, NAMES[:1], "-o", tmp_path / "missing" / "class.txt").exit_code == 2
    assert [path.read_bytes() for path in tmp_path.glob("*.toml")] == [content]
