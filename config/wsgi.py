import os

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
application = get_wsgi_application()

from ratings import jobs  # noqa: E402 (models can be imported only now)

jobs.answer_without_waiting = True
