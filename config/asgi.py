import os

from django.core.wsgi import get_wsgi_application
from django.urls import reverse

from config.processes import loading_for_good

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
with loading_for_good():
    handler = get_wsgi_application()
    reverse("home")  # loads every view now, rather than under the first visitor

from config.serving.gateway import Gateway
from ratings import jobs

jobs.answer_without_waiting = True
application = Gateway(handler)
