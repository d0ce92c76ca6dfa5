"""Keeps the secrets in links out of the log, which names the path of every failed request."""

import logging
import re

SECRET = re.compile(r"(/join/|/password/reset/key/|/confirm-email/|[?&]share=)[^\s/&'\"]+")


class HideSecrets(logging.Filter):
    def filter(self, record: logging.LogRecord) -> bool:
        record.msg, record.args = SECRET.sub(r"\1…", record.getMessage()), None
        return True
