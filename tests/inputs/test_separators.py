import pytest

from handcalc.inputs.model import Upload
from handcalc.inputs.tables.table_loader import read_grid


@pytest.mark.parametrize(
    ("text", "separator"),
    [
        ("Quiz 3, May 2024\nName;slope\nAl;6,4\nBo;6,5\n", ";"),
        ("Sheet;Line\n1;y = 1,5 + 2,5x\n2;y = 3,5 + 2,5x\n", ";"),
        ("Sheet,Means\n" + "1,27.5; 46\n" * 200, ","),
        ("Al;1,5\nBo;2,5\n", ";"),
        ("Lee, Ann\t1,200\t3\nWu, Bo\t950\t4\n", "\t"),
        ('Name,Remark,x\nAl,"late; ill; away\nsee; me",1\nBo,"a; b; c",2\n', ","),
        ("# Data, as measured, in 2020\n" * 40 + "x y\n" + "11 12\n" * 10, " "),
        ("A long title with no comma in it\n" * 8 + "x,y\n1,2\n3,4\n", ","),
        ("Lee, Ann  1  2\nWu, Bo    3  4\n", " "),
        ("Al,1,2", ","),
        pytest.param("a" * 300_000 + " 1", " ", id="long word"),
    ],
)
def test_separator(text, separator):
    assert read_grid(Upload(text.encode())).delimiter == separator


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", ["Иван Петров", "Ольга Смирнова"]),
        ("cp1252", ["José Muñoz", "Françoise Hélène"]),
        ("cp1254", ["Ayşe Yılmaz", "Çağrı Öztürk", "İbrahim Şahin"]),
        ("gbk", ["王伟", "李娜", "张敏"]),
        ("cp932", ["名前", "山田太郎"]),
    ],
)
def test_encoding(encoding, names):
    assert read_grid(Upload("\n".join(names).encode(encoding))).rows == [[name] for name in names]
