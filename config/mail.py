"""Mail is sent by a job, so that a slow or refusing server fails no request."""

import logging
from collections.abc import Sequence
from typing import Any

from django.core.mail import EmailMessage, EmailMultiAlternatives, get_connection
from django.core.mail.backends.base import BaseEmailBackend

from ratings import jobs

logger = logging.getLogger(__name__)

FIELDS = ("subject", "body", "from_email", "to", "cc", "bcc", "reply_to")


class JobBackend(BaseEmailBackend):
    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        for message in email_messages:
            fields = {name: getattr(message, name) for name in FIELDS}
            alternatives = getattr(message, "alternatives", [])
            jobs.enqueue(
                None, f"{__name__}.deliver", headers=message.extra_headers, alternatives=alternatives, **fields
            )
        return len(email_messages)


def deliver(_community_id: None, _report: jobs.Report, **fields: Any) -> None:
    server = get_connection("django.core.mail.backends.smtp.EmailBackend")
    try:
        EmailMultiAlternatives(connection=server, **fields).send()
    except OSError as error:  # which smtplib's errors are too
        # Their texts may quote the recipient's address.
        logger.warning(
            "The mail server did not take a message: %s %s", type(error).__name__, getattr(error, "smtp_code", "")
        )
        raise jobs.TryLaterError from None
