from ratings.models.derived import LeagueChange, LedgerEntry, Publication, StaleMark, Standing
from ratings.models.jobs import Job

__all__ = ["Job", "LeagueChange", "LedgerEntry", "Publication", "StaleMark", "Standing"]
