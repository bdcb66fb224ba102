"""Changing the topic, in a browser."""

from playwright.sync_api import expect
from web.test_browser import expect_line, get_box, get_mark, navigate_to_view

from handcalc.api.problems import get_topic


def select_topic(page, name):
    page.get_by_label("Topic", exact=True).select_option(label=get_topic(name).title)
    page.locator(f'#form[data-topic="{name}"]:not([aria-busy])').wait_for()


def test_each_topic_shows_its_own_boxes_and_keeps_what_was_typed(open_page):
    page = open_page()
    page.get_by_label("Paste from a spreadsheet").fill("x,y\n1,2\n2,4\n4,7")
    expect_line(page, [1, 2, 4], [2, 4, 7])

    select_topic(page, "anova")
    expect(page.get_by_label("Method")).to_have_count(0)
    page.get_by_text("Examples", exact=True).click()
    page.get_by_role("link", name="A typical problem").click()
    page.wait_for_load_state()
    page.get_by_label("A table").check()
    page.get_by_label("Paste from a spreadsheet").fill("Diet,Gain\nA,1\nB,4\nA,3\nB,6\nB,8")
    page.get_by_label("Group by").select_option("Diet")
    answer = page.locator("#output .answer")
    expect(answer).to_contain_text("5.76")  # SSB = 19.2 and SSW = 10, so F = 19.2/(10/3)

    select_topic(page, "mean")
    page.get_by_label("The sample").fill("10 14 12 16")
    page.get_by_label("Null value").fill("10")
    expect(answer).to_contain_text("2.3238")  # t = (13 − 10)/√(20/3/4)
    page.go_back()
    expect(page.get_by_label("Group by")).to_have_value("Diet")
    expect(answer).to_contain_text("5.76")
    page.go_forward()
    expect(answer).to_contain_text("2.3238")

    navigate_to_view(page, "check", "Try it yourself")
    get_box(page, "mean_x").fill("13")
    page.keyboard.press("Enter")
    expect(get_mark(page, "mean_x")).to_contain_text("correct")
    select_topic(page, "regression")
    expect(page.locator("#data")).to_have_value("x,y\n1,2\n2,4\n4,7")
    select_topic(page, "mean")
    page.reload()
    expect(get_mark(page, "mean_x")).to_contain_text("correct")

    navigate_to_view(page, "worksheets", "Make worksheets")
    expect(page.get_by_label("Topic", exact=True)).to_have_value("mean")
