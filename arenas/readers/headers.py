"""What a column's header says about its role."""

import re
from functools import lru_cache

from communities.names import name_key

IGNORE = "ignore"
SIDE_ROLE = re.compile(r"(player|score|place)([1-9]\d{0,2})")

# Where several columns could have a role, the earlier word wins.
WORDS = {
    "match": "match matchid matchno matchnumber matchnum gameid gameno gamenumber gamenum playid playno play raceid"
    " reference ref номерпартии номерматча номеригры idпартии idматча idигры партия матч id no nr номер",
    "date": "date playedat playedon dateplayed playdate matchdate gamedate datetime dateandtime played when day"
    " timestamp дата датаигры датапартии датаматча датаивремя когда день",
    "time": "time starttime timeofday kickoff время времяначала",
    "game": "game gamename gametitle boardgame sport discipline игра названиеигры настольнаяигра настолка название",
    "player": "player playername name players participant competitor driver nickname who"
    " игрок имяигрока имя игроки участник фио ник"
    " фамилияимя имяфамилия firstnamelastname lastnamefirstname namesurname surnamename firstnamesurname",
    "score": "score finalscore points pts totalscore totalpoints vp victorypoints goals"
    " очки счет баллы победныеочки по голы",
    "place": "place rank placement placing position pos finish finishposition finalposition standing место позиция",
    "team": "team side teamname команда сторона",
    "winner": "winner winners winnername winningteam winningplayer won win iswinner wonby"
    " победитель победители победил выиграл победа",
    "loser": "loser losers losername losingteam losingplayer lost looser проигравший проигравшие проиграл",
    "result": "result outcome ftr ft результат исход итог",
    "winner_score": "winnerscore winnersscore winningscore winnerpoints winnergoals scorewinner wscore"
    " winscore winpoints wingoals очкипобедителя счетпобедителя",
    "loser_score": "loserscore losersscore losingscore loserpoints losergoals scoreloser lscore"
    " losescore lossscore losepoints losegoals очкипроигравшего счетпроигравшего",
    "draw": "draw tie isdraw drawn ничья",
    "forfeit": "forfeit walkover неявка техническоепоражение",
    "friendly": "friendly unrated товарищеская товарищеский",
    "anonymous": "anonymous аноним",
    "low_wins": "lowwins lowestwins",
    IGNORE: "notes note comment comments remarks remark location venue city country event tournament season year"
    " month week weekday round table session race heat duration length minutes total sum average avg count"
    " playercount numplayers numberofplayers noofplayers rounds turns rating elo expansion expansions margin"
    " difference diff заметки примечание примечания комментарий комментарии город турнир сезон год месяц неделя тур"
    " referee umpire arbiter judge host recordedby судья"
    " раунд стол длительность минуты итого всего сумма среднее числоигроков количествоигроков колвоигроков рейтинг",
}
KNOWN = {word: (role, rank) for role, words in WORDS.items() for rank, word in enumerate(words.split())}
ROLES = [*WORDS, "own_score", "own_place"]  # the last two: the header is a player's name
ROW_COUNTERS = {"id", "no", "nr", "номер"}
# With no match column, these tell apart the matches of one evening.
SUBDIVISIONS = {"round", "table", "session", "race", "heat", "тур", "раунд", "стол"}

PERSON = "player|p|name|opponent|соперник|игрок|участник|имя"
GROUP = "team|side|команда|сторона"
SCORE = "score|points|pts|goals|счет|очки|баллы|голы"
SETS = "sets|legs|frames|сеты"
PLACE = "place|rank|position|место"
MEMBER = f"{PERSON}|partner|offense|offence|defense|defence|attack|attacker|defender|front|back|forward|goalie"
SIDE_NAMES = [
    ("a", "а", "one", "home", "white", "red", "left", "хозяева", "хозяев", "белые", "белых", "красные"),
    ("b", "б", "two", "away", "visitor", "black", "blue", "right", "гости", "гостей", "черные", "черных", "синие"),
    ("c", "three"),
    ("d", "four"),
]
SIDES = {name: number for number, names in enumerate(SIDE_NAMES, 1) for name in names}
SIDE = rf"(?P<side>[1-9]\d?|{'|'.join(sorted(SIDES, key=len, reverse=True))})"
NAMED_SIDE = rf"(?P<side>{'|'.join(name for name in SIDES if len(name) > 2)})"
SIDE_PATTERNS = [
    ("score", 0, rf"(?:{PERSON}|{GROUP})?{SIDE}(?:{GROUP})?(?:{SCORE})"),
    ("score", 0, rf"(?:{SCORE})(?:{PERSON}|{GROUP}|игрока|команды)?{SIDE}"),
    ("score", 1, rf"(?:{PERSON}|{GROUP})?{SIDE}(?:{SETS})"),
    ("score", 1, rf"(?:{SETS})(?:{PERSON}|{GROUP})?{SIDE}"),
    ("place", 0, rf"(?:{PERSON}|{GROUP}){SIDE}(?:{PLACE})"),
    ("place", 0, rf"(?:{PLACE})(?:{PERSON}|{GROUP}|игрока|команды)?{SIDE}"),
    ("player", 0, rf"(?:{PERSON}){SIDE}(?:name|[ab])?"),
    ("player", 0, rf"(?:{GROUP}|t){SIDE}(?:{MEMBER})[1-9ab]?"),
    ("player", 0, rf"{NAMED_SIDE}(?:(?:{GROUP})?(?:{MEMBER}))?[1-9]?"),
    ("player", 0, rf"(?:partner|teammate|напарник){SIDE}"),
    # Beside "Player 1", "Team 1" is the club that they picked, not a team-mate.
    ("player", 1, rf"(?:{GROUP}){SIDE}(?:name)?"),
    ("player", 1, rf"{NAMED_SIDE}(?:{GROUP})(?:name)?"),
]
OTHERS = {
    **dict.fromkeys(("opponent", "opponentname", "соперник", "противник"), "player2"),
    **dict.fromkeys(("opponentscore", "opponentpoints", "очкисоперника", "ftag"), "score2"),
    "fthg": "score1",
    "playerscore": "score",
}

# In a sheet with a column per player, numbers under these words are nobody's score.
STATISTIC = re.compile(
    r"[#№]|\b(play ?time|time|length|duration|minutes|mins|count|number|players|total|average|elo|rating|rank|place"
    r"|время|продолжительность|длительность|минут|кол-во|количество|число|номер|итого|сумма|рейтинг|место)\b",
    re.IGNORECASE,
)
GIVEN_NAMES, SURNAMES = {"name", "firstname", "имя"}, {"surname", "lastname", "фамилия"}


@lru_cache(maxsize=10_000)
def header_word(header: str) -> str:
    """The header's letters and digits, less a remark in brackets: "Date (UTC)" is "date"."""
    key = name_key(header.replace("№", "#")).replace("ё", "е")
    key = re.sub(r"(?<=\w) ?[(\[][^\d()\[\]]*[)\]]$", "", key)
    key = re.sub(r"# ?(?=[а-я])", "номер", re.sub(r"# ?(?=\d)", "", key))
    return re.sub(r"[\W_]", "", key.replace("#", "no"))


@lru_cache(maxsize=10_000)
def guess_role(header: str) -> tuple[str, int] | None:
    """The role and how strong the claim is, 0 being strongest."""
    word = header_word(header)
    if word in KNOWN:
        return KNOWN[word]
    if word in OTHERS:
        return OTHERS[word], 0
    for role, stem in ("winner", "winner|winning|победитель"), ("loser", "loser|losing|проигравший"):
        if re.fullmatch(rf"(?:{stem})(?:{GROUP})?(?:{MEMBER})?[1-9ab]?", word):
            return role, 0
    for role, rank, pattern in SIDE_PATTERNS:
        if found := re.fullmatch(pattern, word):
            return f"{role}{SIDES.get(found['side'], found['side'])}", rank
    return None


def is_opponent(header: str) -> bool:
    return header_word(header).startswith(("opponent", "соперник", "противник"))


def is_statistic(header: str) -> bool:
    return bool(STATISTIC.search(header.replace("_", " ")))


def owner_of(header: str) -> str:
    """Whose column it is: "Ada's score" is Ada's."""
    return re.sub(rf"(?i)(?<=\S)(['’]s)?[ _,]+\(?({SCORE})\)?$", "", header)


def name_halves(headers: tuple[str, ...]) -> list[int]:
    """The columns that hold half a name, the other half being in the next."""
    words, halves = list(map(header_word, headers)), [-2]
    for index in range(len(words) - 1):
        pair = set(words[index : index + 2])
        if pair & GIVEN_NAMES and pair & SURNAMES and index > halves[-1] + 1:
            halves.append(index)
    return halves[1:]


def is_role(role: str) -> bool:
    return role in ROLES or bool(SIDE_ROLE.fullmatch(role))


def is_shared(role: str) -> bool:
    """Whether several columns may have the role."""
    return role in ("match", "winner", "loser", "own_score", "own_place", IGNORE) or bool(re.match(r"player\d", role))
