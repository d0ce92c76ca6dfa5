from config.models.keys import KeyFingerprint
from config.models.operators import OperatorLink
from config.models.revocations import Revocation
from config.models.submissions import Submission

__all__ = ["KeyFingerprint", "OperatorLink", "Revocation", "Submission"]
