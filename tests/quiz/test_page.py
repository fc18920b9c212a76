"""The student's page, in a real browser."""

import html
import json
import re
import shutil
import subprocess

import pytest

from support import write

BROWSER = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
# Fills the page in, presses the button, and shows the file that the page offered for download.
STUDENT = """<script>
for (const [name, text] of Object.entries(%s)) {
  for (const input of document.getElementsByName(name)) {
    if (input.type === "text") input.value = text;
    else if (text.includes(input.value)) input.click();
  }
}
window.Blob = class extends Blob {
  constructor(parts, options) {
    super(parts, options);
    document.body.appendChild(document.createElement("output")).textContent = parts.join("");
  }
};
HTMLAnchorElement.prototype.click = () => {};
document.getElementById("save").click();
</script>"""


def sit(desk, page, typed):
    filled = desk.root / "filled.html"
    filled.write_text((desk.root / page).read_text("utf-8") + STUDENT % json.dumps(typed), "utf-8")
    flags = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--dump-dom"]
    command = [BROWSER, *flags, f"--user-data-dir={desk.root / 'profile'}", filled.as_uri()]
    shown = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120).stdout
    return html.unescape(re.search("<output>(.*)</output>", shown, re.DOTALL)[1])


@pytest.mark.skipif(not BROWSER, reason="needs Chromium")
def test_saved_answer_files_are_marked(desk):
    desk.issue()
    desk.issue("--forms", 1, out="forms")
    saved = sit(desk, "out/students/ada.html", desk.key()["ada"])
    earlier = json.loads(saved) | {"saved": "2001-01-01T00:00:00.000Z", "answers": {"1a": "3"}}
    files = {
        "in/all-ada.json": saved,
        "in/later name.json": json.dumps(earlier),
        "in/all-ben.json": saved.replace('"ada"', '"ben"'),
        "in/cy/answers.json": sit(
            desk, "forms/students/form-A.html", desk.key("forms")["form-A"] | {"student": "Cy"}
        ),
        "in/photo.jpg": "not answers",
    }
    write(desk.root, files)
    assert desk.scores("in") == {"ada": 8, "Cy": 8}
    for note in ("ada is repeated", "all-ben.json was not marked", "photo.jpg was not marked"):
        assert note in desk.said


@pytest.mark.parametrize("page", ["out/students/ada.html", "out/staff/ada.html"])
def test_an_option_that_is_its_own_letter_is_shown_once(desk, page):
    desk.edit(
        '"Which are even?", even + odd, even,', '"Which are vowels?", list("ABC"), ["A"], shuffle=False,'
    )
    desk.issue()
    options = re.findall('class="option[ "].*', (desk.root / page).read_text("utf-8"))
    shown = [re.findall("<span>(.*?)</span>", option) for option in options]
    assert [letter for letter, _ in shown[:4]] == ["A.", "B.", "C.", "D."]
    assert shown[4:] == [["A"], ["B"], ["C"]]
