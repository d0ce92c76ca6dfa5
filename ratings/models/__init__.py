from ratings.models.derived import LeagueChange, LedgerEntry, Publication, StaleMark, Standing, TournamentWinners
from ratings.models.jobs import Job

__all__ = ["Job", "LeagueChange", "LedgerEntry", "Publication", "StaleMark", "Standing", "TournamentWinners"]
