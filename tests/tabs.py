"""A page left open, whose form is sent later as a browser would send it."""

from html.parser import HTMLParser


class Tab(HTMLParser):
    """`Tab(client, url).save(name="New")` posts the form that has the given fields. `None` unticks a box."""

    def __init__(self, client, url, answer=None):
        super().__init__()
        self.client, self.url, self.forms, self._open = client, url, [], None
        self.answer = answer or client.get(url)
        self.feed(self.answer.text)

    def save(self, **typed):
        """The tab as it is afterwards. With nothing typed, the form is the first that remembers what it showed."""
        form = next(
            form
            for form in self.forms
            if typed.keys() <= form.keys() and (typed or any(name.startswith("shown-") for name in form))
        )
        data = {name: value for name, value in (form | typed).items() if value is not None}
        return Tab(self.client, self.url, self.client.post(self.url, data))

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "form":
            self.forms.append({})
        elif tag == "option" and self._open and "selected" in attrs:
            self._open.append(attrs["value"])
        elif tag in ("input", "select", "textarea") and self.forms and "name" in attrs:
            values = self.forms[-1].setdefault(attrs["name"], [])
            kind = attrs.get("type")
            if "disabled" in attrs or kind == "submit" or (kind in ("checkbox", "radio") and "checked" not in attrs):
                return
            if tag == "input":
                values.append(attrs.get("value", "on" if kind == "checkbox" else ""))
            else:
                self._open = _Control(tag, values)

    def handle_data(self, data):
        if self._open and self._open.tag == "textarea":
            self._open.append(data.removeprefix("\n"))

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self._open = None


class _Control:
    def __init__(self, tag, values):
        self.tag, self.append = tag, values.append
