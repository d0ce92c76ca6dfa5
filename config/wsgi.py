import gc
import os

from django.core.wsgi import get_wsgi_application
from django.urls import reverse

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
application = get_wsgi_application()

from ratings import jobs  # noqa: E402 (models can be imported only now)

jobs.answer_without_waiting = True

reverse("home")  # loads every view now, rather than under the first visitor
gc.freeze()  # what is loaded stays, so no request should pay for searching it for garbage
