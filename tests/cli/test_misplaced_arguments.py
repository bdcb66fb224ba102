import pytest
from click.testing import CliRunner

from handcalc.cli import handcalc as command


@pytest.mark.parametrize(
    ("arguments", "expected_advice"),
    [
        ("solve binomial --given n=3,p=0.5", "write --topic binomial"),
        ("practice poisson --count 2", "write --topic poisson"),
        ("solve --topic binomial --given n=10 p=0.3", '--given "n=10, p=0.3"'),
        ("worksheet --x 1 2 3 4", '--x "1 2 3"'),
        ("solve --topic binomial --n 10", "write --given n=VALUE"),
        ("solve --decimls 2", "--decimals"),
        ("solve scores.csv", "There is no file 'scores.csv': check its name"),
        ("solve scores.csv --y Test score", "extra arguments (score): name one file"),
        ("solve --topic chi-squared", "Did you mean goodness-of-fit or independence?"),
        ("solve --topic binomal", "Did you mean binomial?"),
        ("topics t-test", "Did you mean mean, paired or two-means?"),
        ("solve --x 1,2,4 --confidence 95", "fit --topic mean or two-means."),
        ("solve --given n=10,p=0.3 --event X=2", "binomial, poisson or normal."),
        ("solve --topic two-means --x 1,2,4 --y 3,5,6", "each group as its own --x"),
        ("solve --topic normal --given mu=1,sigma=2,percentile=90", "write --percentile"),
    ],
)
def test_error_names_the_correction(arguments, expected_advice, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(command, arguments.split())
    assert result.exit_code == 2
    assert expected_advice in result.stderr


@pytest.mark.parametrize("file_name", ["mean", "2024", "n=3"])
def test_existing_file_is_read_whatever_its_name(file_name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / file_name).write_text("Score\n1\n2\n6\n")
    result = CliRunner().invoke(command, ["solve", file_name, "--find", "mean"])
    assert result.exit_code == 0
    assert "9/3 = 3" in result.stdout


def test_practice_takes_a_count_as_its_argument():
    result = CliRunner().invoke(command, ["practice", "2", "--seed", "1"])
    assert result.exit_code == 0
    assert "Sheet 2" in result.stdout
