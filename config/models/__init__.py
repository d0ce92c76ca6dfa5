from config.models.keys import KeyFingerprint

__all__ = ["KeyFingerprint"]
