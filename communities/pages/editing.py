"""Edit forms that save only what their user changed, and ask when someone else has changed the same thing."""

import json
from collections.abc import Callable, Iterable
from functools import cached_property, wraps
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.signing import BadSignature, Signer, b64_decode, b64_encode
from django.http import HttpRequest, HttpResponseBase
from django.utils.choices import flatten_choices
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from communities.permissions import Actor
from communities.writing import writing

View = Callable[..., HttpResponseBase]
SHOWN_DISABLED = "disabled"


def under_write_lock(view: View) -> View:
    """Put it below `community_page`, so that nothing changes between a POST's comparing and its saving."""

    @wraps(view)
    def locked(request: HttpRequest, actor: Actor, **kwargs: Any) -> HttpResponseBase:
        if request.method != "POST":
            return view(request, actor, **kwargs)
        with writing(actor.community.pk):
            actor.community.refresh_from_db()
            return view(request, actor, **kwargs)

    return locked


class EditField(forms.BoundField):
    """Sends back what it showed, beside what was typed. If the two are the same, it takes what is stored now."""

    def __str__(self) -> SafeString:
        return self.as_widget() + self.shown_input()

    def shown_input(self) -> SafeString:
        """For a template that draws the field's widget by itself."""
        if self.is_hidden:
            return SafeString()
        shown = SHOWN_DISABLED if self.field.disabled else self._signed_initial()
        return forms.HiddenInput().render(self._shown_name, shown)

    @property
    def data(self) -> Any:
        return super().data if self.is_edited else self._initial_as_data()

    @cached_property
    def is_edited(self) -> bool:
        if self._shown in (None, SHOWN_DISABLED):
            return self._shown is None
        try:
            shown = json.loads(b64_decode(self._signer.unsign(self._shown).encode()))
            return self._differs(self.field.to_python(shown))
        except (BadSignature, ValidationError):
            return True

    def is_changed(self) -> bool:
        return self.is_edited and not self.field.disabled and self._differs(self.initial)

    def conflict(self) -> str:
        """What to tell the user, if their edit was made without knowing of someone else's."""
        if self._shown is None or not self.is_edited or not self._differs(self.initial):
            return ""
        if self.field.disabled:
            return _("This can no longer be changed. Save again to keep your other changes.")
        if self._shown == self._signed_initial():
            return ""
        message = _("Someone changed this to “%(value)s” while you were editing. Save again to replace it with yours.")
        return message % {"value": self._initial_in_words()}

    @property
    def _shown_name(self) -> str:
        return f"shown-{self.html_name}"

    @property
    def _shown(self) -> Any:
        return self.form.data.get(self._shown_name)

    @property
    def _signer(self) -> Signer:
        return Signer(salt=f"shown-{self.name}")

    def _signed_initial(self) -> str:
        value = self._initial_as_data()
        if isinstance(self.field, forms.MultipleChoiceField | forms.ModelMultipleChoiceField):
            value = sorted(map(str, value or ()))
        return self._signer.sign(b64_encode(json.dumps(value, default=str).encode()).decode())

    def _initial_as_data(self) -> Any:
        value, widget = self.field.prepare_value(self.initial), self.field.widget
        return widget.decompress(value) if isinstance(widget, forms.MultiWidget) else value

    def _differs(self, value: Any) -> bool:
        """Whether something else than `value` was typed, even into a field that has been disabled since."""
        disabled, self.field.disabled = self.field.disabled, False
        try:
            return self.field.has_changed(value, super().data)
        finally:
            self.field.disabled = disabled

    def _initial_in_words(self) -> str:
        value = self._initial_as_data()
        if isinstance(value, bool):
            return _("Yes") if value else _("No")
        texts = [str(each) for each in (value if isinstance(value, list) else [value]) if each not in (None, "")]
        if isinstance(self.field, forms.ModelChoiceField):
            return ", ".join(map(str, self.field.queryset.filter(pk__in=texts)))  # type: ignore[union-attr]
        choices: Iterable[tuple[Any, Any]] = flatten_choices(getattr(self.field, "choices", ()))
        labels = {str(key): str(label) for key, label in choices}
        return ", ".join(labels.get(text, text) for text in texts)


class EditMixin(forms.BaseForm):
    """For a form whose `initial` is what is stored now. Fields that the user left alone are cleaned to that."""

    bound_field_class = EditField

    @cached_property
    def changed_data(self) -> list[str]:
        return [field.name for field in self._edit_fields() if field.is_changed()]

    @property
    def changes(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.changed_data}

    def full_clean(self) -> None:
        super().full_clean()
        for field in self._edit_fields() if self.is_bound else ():
            if conflict := field.conflict():
                self.add_error(field.name, ValidationError(conflict, code="conflict"))

    def _edit_fields(self) -> list[EditField]:
        return [field for field in self if isinstance(field, EditField)]


class EditForm(EditMixin, forms.Form):
    pass
