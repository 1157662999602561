"""report.html in a real browser."""

import re
import shutil

import pytest

from dice_judge.grades import ClassResult, Grade, Student
from dice_judge.reports.page import MOST_LINES, class_page, listings_of
from support import RIGHT, WRONG, changed, cli, grade, line_of, new_from, report_of, solution, write

HOSTILE = "=1+1<img src=x onerror=document.title='owned'>\x1b[31m"
CRASH = solution("python", "raise KeyError('template </pre></li><script>document.title=1</script>')")
SLIPS = [
    changed("repeats * face", "(repeats - 1) * face"),
    changed("repeats * face", "2 ** (repeats - 1) * face"),
    changed("(player + step) % iNumberOfPlayers", "player + 1 if step > 0 else (player - 1) % iNumberOfPlayers"),
    changed("return scores", "return sorted(scores)"),
    changed("return scores", "return scores[::-1]"),
    changed("(face + 1) // 2", "face", changed("repeats * face", "(repeats + 1) * face")),  # This has two.
]
CLASS = {
    "Slater_1_11_Dice.py": RIGHT,
    "Zoë Łoś_LATE_2_12_Dice.py": WRONG,
    "c_3_13_Dice.py": WRONG + "# A comment.",
    f"{HOSTILE}_4_14_Dice.py": CRASH,
    "e_5_15_Dice.py": "(" + "x" * 500,
    "f_6_16_essay.pdf": "%PDF-",
    **{f"s_{20 + n}_{30 + n}_Dice.py": source for n, source in enumerate(SLIPS)},
}
WORST_CONTRAST = """() => {
  const luminance = (colour) => {
    const [r, g, b] = colour.match(/[\\d.]+/g).map((c) => c / 255).map((c) => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b;
  };
  const behind = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? behind(element.parentElement) : colour;
  };
  const ratios = [...document.querySelectorAll("body *:not(script, meter)")].flatMap((element) =>
    [null, element.matches("input") ? "::placeholder" : "::marker"].map((part) => {
      const [low, high] = [getComputedStyle(element, part).color, behind(element)].map(luminance).sort((a, b) => a - b);
      return (high + 0.05) / (low + 0.05);
    }));
  return Math.min(...ratios);
}"""


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("no Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--host-resolver-rules=MAP * ~NOTFOUND"])


@pytest.fixture(scope="module")
def report(tmp_path_factory, quick):
    folder = tmp_path_factory.mktemp("page")
    write(folder / "class", CLASS)
    result = grade(folder, quick, "--layout", "canvas")
    assert result.returncode == 0, result.stderr
    return folder / "out/report.html"


@pytest.fixture
def page(browser, report):
    with browser.new_page() as page:
        page.goto(report.as_uri())
        yield page


def column(page, number):
    return page.locator(f".facts:visible td:nth-child({number})").all_text_contents()


def ids(page):
    return sorted(map(int, column(page, 2)))


def opened(page, id_):
    student = page.locator("#students > tbody").filter(has=page.locator(f".facts td:nth-child(2):text-is('{id_}')"))
    student.locator("summary").click()
    return student


@pytest.mark.slow
def test_it_sorts_and_runs_nothing_of_a_students(page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.reload()
    for descending in (False, True):
        page.get_by_role("button", name=re.compile("^Score")).click()
        assert column(page, 4) == sorted(column(page, 4), key=float, reverse=descending)
    text = opened(page, 4).inner_text()
    assert "=1+1<img" in text and "</li><script>" in text
    assert (page.title(), len(requests), page.locator("img").count()) == ("Dice: grades", 1, 0)
    assert page.get_by_role("button", name="Speed rank within language").is_visible()


@pytest.mark.slow
def test_the_explanation_has_the_whole_row_at_every_width(page):
    wrong, crash = opened(page, 2), opened(page, 4)
    opened(page, 5)
    for width in (390, 768, 1024, 1440):
        page.set_viewport_size({"width": width, "height": 900})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert wrong.locator(".explanation").bounding_box()["width"] > wrong.bounding_box()["width"] - 20 > width * 0.85
        assert page.evaluate("[...document.querySelectorAll('th')].every((th) => th.scrollWidth <= th.clientWidth)")
        headings = [cell.bounding_box() for cell in wrong.locator(".walkthrough th").all()]
        cells = [cell.bounding_box() for cell in wrong.locator(".walkthrough .marked td").all()]
        assert len(cells) == 7 and [cell["x"] for cell in cells] == [heading["x"] for heading in headings]
        assert cells[0]["height"] < (40 if width < 700 else 30)  # A phone wraps the two answers, so that both show.
        assert cells[-1]["x"] + cells[-1]["width"] <= width
        assert wrong.locator(".source").bounding_box()["width"] > min(width * 0.85, 400)
        text, source = (wrong.locator(part).first.bounding_box() for part in ("pre", "figure:has(.source)"))
        assert (source["x"] >= text["x"] + text["width"]) == (width >= 1024)
    lines = crash.locator(".source li")
    assert lines.nth(line_of("raise KeyError", CRASH) - 1).get_attribute("class") == "marked"
    assert (crash.locator(".source .marked").count(), wrong.locator(".source .marked").count()) == (1, 1)


def test_search_is_exact_for_a_label_and_ignores_accents(page):
    label = "From the second repeat on, your multiplier is one too high."
    for query, found in {
        "late": [2],
        "Compile error": [5, 6],
        label: [2, 3, 25],
        "ZOE los": [2],
        "slat": [1],
        "25": [25],
    }.items():
        page.get_by_role("searchbox").fill(query)
        assert ids(page) == found, query


def test_filters_are_exact_and_add_up(page):
    page.get_by_label("Language", exact=True).select_option("python")
    page.get_by_label("Verdict", exact=True).select_option(label="Compile error")
    assert (ids(page), page.locator("#count").inner_text()) == ([5], "1 of 12")
    page.get_by_role("button", name="Clear").click()
    page.get_by_label("Late", exact=True).select_option("late")
    assert ids(page) == [2]


@pytest.mark.slow
def test_each_bar_lists_as_many_as_it_counts_and_no_mistake_is_left_out(page):
    totals = dict.fromkeys(("verdict", "band", "mistake", "change"), 0)
    for bar in page.locator("button.bar").all():
        count, name = int(bar.locator("b").inner_text()), bar.get_attribute("data-filter")
        totals[name] += count
        bar.dispatch_event("click")
        assert (len(ids(page)), page.locator(f"#{name}").input_value()) == (count, bar.get_attribute("value"))
        bar.dispatch_event("click")
    assert 0 < totals.pop("change") < 12
    assert (totals, len(ids(page))) == ({"verdict": 12, "band": 12, "mistake": 12}, 12)


def test_mistakes_are_grouped_by_topic_with_the_catch_alls_last(page):
    bars = [text.rsplit(None, 1) for text in page.locator("#mistakes button.bar").all_inner_texts()]
    assert (bars[0], bars[-1]) == (["What a repeat gains", "5"], ["Another compile error", "1"])
    assert ["KeyError", "1"] in bars and ["Handed in no solution that could be judged", "1"] in bars
    assert "3: From the second repeat on" in page.locator("#mistakes").inner_text()


@pytest.fixture(scope="module")
def timed_report(tmp_path_factory, quick):
    folder = tmp_path_factory.mktemp("timed")
    files = {"wongmei_127_1_Dice.py": RIGHT, "evansjo_12_2_Dice.py": WRONG, "major_3_3_Dice.py": "(major"}
    write(folder / "class", {**files, "form_4_4_Dice.py": changed("getScores", "get_score")})
    result = cli("grade", "class", "--out", "out", "--problem", quick, "--bench-seconds", 0.05, cwd=folder)
    assert result.returncode == 0, result.stderr
    return folder / "out/report.html"


@pytest.mark.slow
def test_a_name_is_found_as_the_page_or_a_roster_writes_it(page, timed_report):
    page.goto(timed_report.as_uri())
    for query, found in {"wongmei (127)": [127], "Evans, Jo": [12], "Jo Evans": [12], "Evans, Al": []}.items():
        page.get_by_role("searchbox").fill(query)
        assert ids(page) == found, query


HOMEWORK = """
def double(n: int) -> int:
    '''
    >>> double(4)
    8
    '''
    twice = n + n
    return twice


def above(xs: list[int], bar: int) -> int:
    '''
    >>> above([1, 5, 7], 5)
    1
    '''
    count = 0
    for x in xs:
        if x > bar:
            count += 1
    return count
"""
BOTH_WRONG = changed("x > bar", "x >= bar", changed("n + n", "n * n", HOMEWORK))
ROSTER = """Student,ID,Section,Homework (9)
    Points Possible,,,10
"Lee, Ann",1,A,
"Leeson, Anna",11,A,
"Formby, Max",3,A,
"Fox, Kim",4,A,
"Nowak, Ola",5,A,
"""


@pytest.fixture(scope="module")
def homework_report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("homework")
    problem, _ = new_from(folder, {"hw.py": HOMEWORK})
    files = {
        "leeann_LATE_1_21_hw.py": BOTH_WRONG,
        "leesonanna_11_22_hw.py": BOTH_WRONG + "# The same.",
        "formbymax_3_23_hw.py": HOMEWORK.replace("above", "abov"),
        "foxkim_4_24_hw.py": changed("x > bar", "x >= bar", HOMEWORK.replace("above", "abov")),
        "nowakola_5_25_hw.py": HOMEWORK.partition("def above")[0],
    }
    write(write(folder, {"roster.csv": ROSTER}) / "class", files)
    result = grade(folder, problem, "--roster", "roster.csv")
    assert result.returncode == 0, result.stderr
    return folder / "out/report.html"


@pytest.fixture
def homework(page, homework_report):
    page.goto(homework_report.as_uri())
    return page


def bars_of(page, chart):
    return dict(text.rsplit(None, 1) for text in page.locator(f"#{chart} button.bar").all_inner_texts())


def test_only_those_who_would_be_accepted_count_as_a_fault_of_form(homework):
    assert homework.locator(".facts", has=homework.locator("mark.form")).locator(".id").all_inner_texts() == ["3"]
    assert bars_of(homework, "mistakes")["Right but for a fault of form"] == "1"
    notices = [" ".join(text.split()) for text in homework.locator("details.notice").all_text_contents()]
    assert [text[-20:] for text in notices if text.startswith("Right but")] == ["ormbymax (3): AC 100"]
    homework.locator("#form").select_option("right but for form")
    assert ids(homework) == [3]


def test_a_student_whose_mended_code_is_wrong_is_listed_under_that_mistake(homework):
    topics = homework.locator("#students > tbody", has=homework.locator(".id:text-is('4')")).get_attribute(
        "data-mistake"
    )
    homework.locator("#mistake").select_option(topics.strip())
    assert ids(homework) == [1, 4, 11]
    assert "Once that is mended: In all" in opened(homework, 4).locator("summary").inner_text()


def test_a_function_that_is_missing_was_never_written(homework):
    bars = bars_of(homework, "mistakes")
    assert bars["above: Never written"] == "1" and "Another compile error" not in bars


def test_a_name_is_found_with_its_badges_or_as_the_roster_has_it_and_an_exact_one_wins(homework):
    copied = homework.locator(".facts td").filter(has_text="leeann").inner_text()
    assert " ".join(copied.split()) == "leeann late same code 1 Lee, Ann"
    queries = {
        copied: [1],
        "leeann late": [1],
        "Ann Lee": [1],
        "1": [1],
        "Lee": [1, 11],
        "formbymax right but for form": [3],
    }
    for query, found in queries.items():
        homework.get_by_role("searchbox").fill(" ".join(query.split()))
        assert ids(homework) == found, query


def test_under_a_functions_filter_the_headlines_and_the_marks_are_its_own(homework):
    student = opened(homework, 1)
    marked = student.locator(".source .marked")
    assert [line.strip() for line in marked.all_inner_texts()] == ["twice = n * n", "if x >= bar:"]
    homework.locator("#function").select_option("above")
    assert [text.split(":")[0] for text in homework.locator(".why summary:visible").all_inner_texts()] == ["above"] * 5
    assert [line.strip() for line in marked.all_inner_texts()] == ["if x >= bar:"]


def test_the_instructor_sees_each_change_and_who_needs_it(homework, homework_report):
    assert bars_of(homework, "changes") == {"double: `*` should be `+`": "2", "above: `>=` should be `>`": "2"}
    homework.locator("#changes button.bar").last.click()
    assert ids(homework) == [1, 11]
    added = opened(homework, 1).locator(".change ins").all_inner_texts()
    assert [line.lstrip("+ ") for line in added] == ["twice = n + n", "if x > bar:"]
    assert homework.evaluate(WORST_CONTRAST) >= 4.5


def test_a_printout_says_how_it_is_filtered(homework):
    homework.emulate_media(media="print")
    assert not homework.locator("#filtered").is_visible()
    homework.emulate_media(media="screen")
    homework.locator("#late").select_option("on time")
    homework.get_by_role("searchbox").fill("lee")
    homework.emulate_media(media="print")
    assert (
        homework.locator("#filtered").inner_text().startswith('Filtered to 1 of 5 students: search for "lee"; on time')
    )
    assert homework.locator("#filtered").is_visible()


def test_the_first_tab_leads_to_the_search(page):
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.keyboard.type("Slater")
    assert ids(page) == [1]


def test_a_topic_lists_all_its_slips():
    slips = [{"name": f"slip{number}", "sentence": f"Slip {number}."} for number in range(5)]
    grades = [Grade(Student(slip["name"]), report_of(50, mistakes=[slip], topics=["Turns"])) for slip in slips]
    assert re.findall(r"<small>1: Slip (\d)", class_page(ClassResult("Dice", grades))) == list("01234")


def test_a_tap_on_a_speed_bar_filters_and_brings_the_rows_into_sight(page, timed_report):
    page.set_viewport_size({"width": 390, "height": 700})
    page.goto(timed_report.as_uri())
    page.locator("button.bar[data-filter=speed]", has=page.locator("b:text-is('1')")).click()
    assert ids(page) == [127]
    assert 0 < page.locator(".facts:visible").bounding_box()["y"] < 700


def test_the_sort_outlasts_a_reload(page):
    for _ in range(2):
        page.get_by_role("button", name=re.compile("^Score")).click()
    order = column(page, 2)
    page.reload()
    page.wait_for_selector("th[aria-sort=descending]")
    assert column(page, 2) == order


def test_in_print_the_whole_source_shows(page):
    page.set_viewport_size({"width": 700, "height": 900})
    page.add_style_tag(content=".source li { min-height: 5rem }")  # The source is then longer than its box.
    box = opened(page, 2).locator(".scrolls", has=page.locator(".source"))
    for media, is_clipped in (("screen", True), ("print", False)):
        page.emulate_media(media=media)
        assert box.evaluate("(box) => box.scrollHeight > box.clientHeight") == is_clipped


@pytest.mark.slow
def test_after_back_the_filters_and_the_rows_agree(page, report):
    page.locator("button.bar", has_text="Compile error").first.click()
    page.get_by_role("searchbox").fill("6")
    page.goto(report.with_name("junit.xml").as_uri())
    for come_back in (page.go_back, page.reload):
        come_back()
        page.wait_for_selector("#students > tbody[hidden]", state="attached")
        assert (page.locator("#verdict").input_value(), page.locator("#search").input_value()) == ("CE", "6")
        assert ids(page) == [6]


def test_all_text_has_enough_contrast(page):
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert page.evaluate(WORST_CONTRAST) >= 4.5


@pytest.mark.parametrize(("total", "faulty", "first"), [(400, None, 1), (401, None, 1), (401, 401, 2), (900, 500, 301)])
def test_a_long_source_is_cut_around_the_faulty_line_and_the_page_says_so(total, faulty, first):
    source = "".join(f"line {number}\n" for number in range(1, total + 1))
    graded = Grade(Student("a"), report_of(line=faulty), {"Dice.py": source}, percent=100)
    (listing,) = listings_of(graded)
    assert (listing.first, listing.lines[0], len(listing.lines)) == (first, f"line {first}", MOST_LINES)
    html = class_page(ClassResult("Dice", [graded]))
    assert (f"400 of its {total} lines" in html) == (total > 400)
