"""Files that are corrupt, oversized, ambiguous or pasted give the right result or name the cause."""

import struct
import subprocess
import sys
from io import BytesIO

import openpyxl
import pytest
import xlwt
from scipy import stats

import handcalc
from handcalc import InputError, Upload


def solve_text(text, **options):
    return handcalc.solve(Upload(text.encode(), "data.csv"), **options)


def build_xls():
    workbook, stream = xlwt.Workbook(), BytesIO()
    sheet = workbook.add_sheet("Data")
    for row_index, row in enumerate([["x", "y"], [1, 2], [2, 4], [3, 9]]):
        for column_index, value in enumerate(row):
            sheet.write(row_index, column_index, value)
    workbook.save(stream)
    return bytearray(stream.getvalue())


def test_intact_xls():
    assert float(handcalc.solve(Upload(bytes(build_xls()), "data.xls"))["b1"]) == 3.5


@pytest.mark.parametrize(
    ("marker", "offset", "replacement", "message"),
    [
        pytest.param(b"\xfd\x00\x0a\x00", 4, b"\xff" * 4, "10,000,000 cells", id="distant cell"),
        pytest.param(b"\x00\x02\x0e\x00", 8, b"\xff" * 4, "damaged", id="dimensions"),
        pytest.param(struct.pack("<3i", 1, 2, 3), 8, bytes(4), "damaged", id="cyclic sector chain"),
        pytest.param(b"\x01\x00\x00x", 0, b"\xff\xff\xff", "damaged", id="shared string"),
    ],
)
def test_corrupt_xls_is_refused(marker, offset, replacement, message):
    content = build_xls()
    start = content.rindex(marker) + offset
    content[start : start + len(replacement)] = replacement
    with pytest.raises(InputError, match=message):
        handcalc.solve(Upload(bytes(content), "data.xls"))


@pytest.mark.parametrize("delimiter", [",", " "])
def test_wide_file_is_refused_before_parsing(monkeypatch, delimiter):
    monkeypatch.delattr("handcalc.inputs.tables.text_tables._parse_delimited_grid")
    with pytest.raises(InputError, match="16,384 columns"):
        solve_text((delimiter.join("1" * 17_000) + "\n") * 110)


@pytest.mark.parametrize("text", [",5,7\n4,6,9\n2,8,10\n3,9,15\n", ",5,7\n2,6,9\n3,8,10\n4,9,15\n"])
def test_missing_first_cell_is_not_a_corner(text):
    expected = stats.linregress([5, 6, 8, 9], [7, 9, 10, 15]).slope
    assert float(solve_text(text, x="2", y="3")["b1"]) == pytest.approx(expected)


def test_unsorted_labels_are_not_a_two_way_table():
    with pytest.raises(InputError, match="--y"):
        solve_text(",5,7\n4,6,9\n2,8,10\n3,9,15\n")


def test_unreadable_heading_of_two_way_table():
    with pytest.raises(InputError, match="heading 'l' of the two-way table"):
        solve_text("y\\x,l,2,3\n10,3,1,0\n20,1,4,2\n")


@pytest.mark.parametrize(
    ("last_row", "count"),
    [("Snitt,13.75", 4), ("Snitt,13.8", 4), ("Ortalama,14", 4), ("Eve,14", 5), ("Eve,12.3", 5)],
)
def test_mean_below_one_column(last_row, count):
    assert float(solve_text(f"Name,Mass\nAna,10\nBo,12\nCy,15\nDi,18\n{last_row}\n")["n"]) == count


@pytest.mark.parametrize("label", ["cafe\u0301", "\uff43afé"])
def test_unicode_forms_of_a_label_are_one_group(label):
    solution = solve_text(f"g,v\n{label},1\ncafé,2\ncafé,4\ntea,5\ntea,9\n", topic="anova", by="g")
    assert float(solution["f"]) == pytest.approx(stats.f_oneway([1, 2, 4], [5, 9]).statistic)


def test_count_table_beside_a_sheet_of_notes():
    workbook, stream = openpyxl.Workbook(), BytesIO()
    workbook.active.append(["Collected in May"])
    sheet = workbook.create_sheet("Counts")
    for row in [["", "Tea", "Coffee"], ["Men", 20, 30], ["Women", 35, 25]]:
        sheet.append(row)
    workbook.save(stream)
    solution = handcalc.solve(Upload(stream.getvalue(), "data.xlsx"), topic="independence")
    expected = stats.chi2_contingency([[20, 30], [35, 25]], correction=False).statistic
    assert float(solution["chi2"]) == pytest.approx(expected)


PRINTOUT = ",Coefficients ,Standard Error ,t Stat ,P-value\nIntercept,55.81,4.8,11.63,0.00002\n"


def test_printout_with_padded_headings():
    assert float(solve_text(f"{PRINTOUT}Hours,6.403,1.06,6.04,0.001\n")["b1"]) == 6.403


def test_printout_with_unreadable_coefficient():
    with pytest.raises(InputError, match="'#REF!' in row 'Age' of the printout"):
        solve_text(f"{PRINTOUT}Hours,6.403,1.06,6.04,0.001\nAge,#REF!,1,2,0.1\n")


def test_pasted_formula_sheet():
    sheet = '```toml\nformat =\xa01\ntitle = "Rest"\n[quantity.a]\n[quantity.b]\nformula = "9 – a"\n```\n'
    assert float(handcalc.solve(topic=sheet, given="a=2")["b"]) == 7


def test_output_does_not_replace_piped_file(tmp_path):
    content = b"x,y\n1,2\n2,4\n3,9\n"
    command = [sys.executable, "-m", "handcalc", "solve", "-", "-o", tmp_path / "data.txt"]
    (tmp_path / "data.txt").write_bytes(content)
    assert b"is an input file" in subprocess.run(command, input=content, capture_output=True).stderr
    assert (tmp_path / "data.txt").read_bytes() == content
    assert subprocess.run(command, input=content.replace(b"9", b"8")).returncode == 0


def test_unknown_statistics_above_a_labelled_mean():
    text = "Nom,x,y\nA,4,15\nB,1,12\nC,9,37\nD,5,23\nPlus petit,1,12\nPlus grand,9,37\nMoyenne,4.75,21.75\n"
    assert float(solve_text(text)["b1"]) == pytest.approx(
        stats.linregress([4, 1, 9, 5], [15, 12, 37, 23]).slope
    )


def test_count_table_without_a_filled_column():
    with pytest.raises(InputError, match="no column of counts"):
        solve_text("x,\nx", topic="goodness-of-fit")


def test_code_fence_around_work():
    report = handcalc.check(x="1 2 3", y="2 4 9", work=Upload(b"```text\nslope = 3.5\n```\n", "work.txt"))
    assert (report.marks["b1"].verdict, report.to_dict()["not_checked"]) == ("correct", [])


def test_class_count_limit():
    rows = "".join(f"{10 * index}-{10 * index + 9},{index % 7},2\n" for index in range(101))
    with pytest.raises(InputError, match="101 classes, and the limit is 100"):
        solve_text(f"x,y,f\n{rows}")
