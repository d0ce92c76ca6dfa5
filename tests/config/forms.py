"""Finds the forms of a page and fills them in plausibly, knowing nothing of any one of them."""

from html.parser import HTMLParser
from urllib.parse import urljoin

# By the type of a field, or by its name.
SAMPLES = {"player": "Bo", "text": "Sample", "number": "2", "date": "2025-01-01", "password": "correct horse battery"}


def forms_on(client, url):
    """Each form that posts, as its address and its fields, once for each of its buttons."""
    answer = client.get(url)
    if answer.status_code != 200 or "html" not in answer["Content-Type"]:
        return []
    parser = _Forms()
    parser.feed(answer.text)
    return [
        (urljoin(url, button.get("formaction") or form.get("action") or url), fields | _pressed(button))
        for form, fields, buttons in parser.forms
        if form.get("method", "").lower() == "post"
        for button in buttons or [{}]
    ]


def _pressed(button):
    return {button["name"]: button.get("value", "")} if "name" in button else {}


class _Forms(HTMLParser):
    def __init__(self):
        super().__init__()
        self.forms, self.fields, self.buttons, self.select = [], {}, [], None

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        kind, name = attrs.get("type", "text"), attrs.get("name")
        if tag == "form":
            self.fields, self.buttons = {}, []
            self.forms.append((attrs, self.fields, self.buttons))
        elif tag == "button" and kind != "button":
            self.buttons.append(attrs)
        elif tag == "select":
            self.select = name
        elif tag == "option" and self.select and ("selected" in attrs or not self.fields.get(self.select)):
            self.fields[self.select] = attrs.get("value", "")
        elif tag == "input" and name and kind in ("checkbox", "radio"):
            self.fields |= {name: attrs.get("value", "on")} if "checked" in attrs else {}
        elif tag == "input" and name and kind != "file":
            is_wanted = "required" in attrs or kind == "date"
            self.fields[name] = attrs.get("value") or (SAMPLES.get(name) or SAMPLES.get(kind, "")) * is_wanted

    def handle_endtag(self, tag):
        if tag == "form":
            self.fields, self.buttons = {}, []
