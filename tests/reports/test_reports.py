import shutil
from html.parser import HTMLParser

import pytest
from playwright.sync_api import sync_playwright

from hf_mtslu import evaluate
from hf_mtslu.analysis.analyze import analyze
from hf_mtslu.reports.page import write_page

MARKUP = "\"'></title></style><script>document.title='ran'</script><input value=x>"


def make_markup_logs(conversations=1, exchanges=2, text=MARKUP + "\u202e\ud800\x00"):
    labels = {"intent": MARKUP, "topic": MARKUP, "slots": [{"slot": MARKUP, "start": 2, "end": 9}]}
    messages = [{"role": role, "content": text, **labels} for role in ("user", "assistant")] * exchanges
    return [{"id": MARKUP, "bot": MARKUP, "messages": messages}] * conversations


def write_reports(directory, logs):
    incorrect_labels = {"intent": "<b>", "slots": [{"slot": "<i>", "start": 0, "end": 4, "score": 0.4}]}
    predictions = [{"messages": [message | incorrect_labels for message in item["messages"]]} for item in logs]
    evaluate(data=logs, predictions=predictions, report=directory / "scores.html")
    analyze(logs, by="bot", report=directory / "topics.html")
    return directory / "scores.html", directory / "topics.html"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.names, self.text = set(), []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.names.update([tag, *dict(attributes)])

    def handle_data(self, data):
        self.text.append(data)


def test_users_text_is_escaped(tmp_path):
    for page in map(Page, write_reports(tmp_path, make_markup_logs())):
        assert not page.names & {"script", "input", "value", "src", "href"}
        assert "</script><input value=x>\ufffd\ufffd\ufffd" in "".join(page.text)


def test_large_inputs_give_a_bounded_page_that_notes_omissions(tmp_path):
    for path in write_reports(tmp_path, make_markup_logs(70, 35, "long " * 140)):
        assert path.stat().st_size < 3_500_000
        text = "".join(Page(path).text)
        assert "10 later messages are left out" in text
        assert "the rest are left out" in text or "other conversations are left out" in text


def test_an_error_is_shown_with_its_attended_messages(spotter, tmp_path):
    messages = [{"role": "user", "content": text, "intent": "Play"} for text in ("some jazz", "louder")]
    evaluate(spotter, [messages], report=tmp_path / "report.html")
    text = "".join(Page(tmp_path / "report.html").text)
    assert "Other 0.90 should bePlay" in text and "87% message 1: some jazz" in text


@pytest.mark.slow
def test_both_reports_work_offline_in_a_browser(tmp_path):
    chromium = shutil.which("chromium") or pytest.skip("chromium is not on PATH")
    with sync_playwright() as driver, driver.chromium.launch(executable_path=chromium) as browser:
        for path in write_reports(tmp_path, [make_markup_logs(text=MARKUP + "!" * size)[0] for size in range(8)]):
            page, requests, console_messages = browser.new_page(offline=True), [], []
            page.on("request", lambda request, seen=requests: seen.append(request.url))
            page.on("console", lambda message, seen=console_messages: seen.append(message.text))
            page.goto(path.as_uri())
            assert (requests, console_messages) == ([path.as_uri()], [])
            assert page.title() != "ran" and page.locator("script, img").count() == 0
            assert page.locator(".bar i").first.bounding_box()["height"] > 0

            last = page.locator("details.conversation").last
            assert not last.locator(".text").first.is_visible()
            last.locator("summary").click()
            assert "<input value=x>" in last.locator(".text").first.inner_text()
            for width in (1200, 380):
                page.set_viewport_size({"width": width, "height": 800})
                assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_report_is_replaced_atomically_and_keeps_its_mode(tmp_path, monkeypatch):
    def raise_disk_full(path, *_, **__):
        path.write_bytes(b"<!doc")
        raise OSError(28, "No space left on device")

    path = tmp_path / "report.html"
    path.write_text("last")
    path.chmod(0o600)
    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(type(path), "write_text", raise_disk_full)
        write_page(path, "New", "")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["last"]
    write_page(path, "New", "")
    assert "New" in path.read_text(encoding="utf-8") and path.stat().st_mode & 0o777 == 0o600
