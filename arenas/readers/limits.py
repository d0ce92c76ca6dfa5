"""How much an import may hold. The page, the API and the command all meet these."""

MAX_BYTES = 100_000_000  # of a file after unpacking, and of an upload
MAX_ARCHIVE_BYTES = 500_000_000  # a community that has outgrown that must still be able to move
MAX_FILES = 100  # of an upload

# Of a file, or of a workbook's tab.
MAX_MATCHES = 250_000
MAX_SEATS = 2_000_000
MAX_PROBLEMS = 10_000  # past these, the file is not what it was taken for
MAX_ROWS = 2_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 30_000_000
MAX_MATCH_LENGTH = 1_000_000  # characters in a sheet's row or a PGN's game

# Of a workbook. A tab is loaded as a full grid, at 40 bytes a cell.
MAX_PARTS = 2_000
MAX_SPARSE_CELLS = 2_000_000  # in a grid, however few are filled
MAX_CELLS_PER_VALUE = 100  # in a larger one

# Of an import.
MAX_NEW_GAMES = 5_000
MAX_NEW_PLAYERS = 100_000
MAX_TOTAL_COLUMNS = 20_000

# Of the process that reads an import's files. Both grow in step with files of more than MAX_BYTES.
MAX_MEMORY = 1_500_000_000
MAX_SECONDS = 120  # of processor time
