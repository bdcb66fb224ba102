"""The answer key's table of final answers."""

import handcalc
from handcalc.api.worksheet import get_handouts
from handcalc.documents.answer_key import collect_final_answers


def test_final_answers_include_x_on_y_estimate():
    sheets = handcalc.worksheet(x=[1, 2, 3, 4], y=[2, 4, 5, 9], find=["a_xy", "b_xy"], predict_x=8)
    answers = collect_final_answers(get_handouts(sheets)[0])
    assert "3.7692" in [str(cell[0].value) for cell in list(answers.values())[1:]]  # 2.5 + 3 × 11/26
