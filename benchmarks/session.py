"""One history on one database: its commands, then the real server. Django in this process shares that database."""

import subprocess
import time
from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any

from django.db import connection
from django.utils import timezone

from arenas.models import Match
from benchmarks import reads, writes
from benchmarks.cast import add_neighbours, assemble
from benchmarks.figures import PEER, Figure
from benchmarks.memory import forget_peak, peak_megabytes
from benchmarks.visitors import Counter, Timer, credentials, requests_a_second
from communities.database import fetch
from communities.models import Community
from communities.writing import writing
from ratings import tasks
from ratings.settling import is_settling
from tests.live.site import Site

SLUG = "bench"
MOST_REPEATS, MOST_SECONDS = 15, 0.15
LARGE = 20_000  # matches, from which the targets for rates apply


class Session:
    def __init__(self, site: Site, size: str) -> None:
        self.site, self.size = site, size

    def run(self, history: Path, neighbours: int, only: str) -> Iterator[Figure]:
        self.site.run("migrate")
        add_neighbours(neighbours)
        imported = self.command("import_matches", SLUG, history, "--create", "--public", "--game", "Game")
        self.community = Community.objects.get(slug=SLUG)
        self.matches = self.community.matches.count()
        yield self.rate(imported, 5_000)
        yield self.memory(imported)
        yield Figure("database size", _database_bytes() / 2**20, "MiB", PEER["size"].get(self.size), "size")
        if "commands" in only:
            yield from self.commands()
        self.cast = assemble(self.community)
        self.cast["owner"].is_staff = self.cast["owner"].is_superuser = True
        self.cast["owner"].save()
        self.headers = credentials(self.cast["owner"])
        self.site.up().health()
        time.sleep(3)
        self.processes = [self.site.process, *self.site.process.children(recursive=True)]
        yield Figure("idle up, all processes", sum(each.memory_info().rss for each in self.processes) / 1e6, "MB", 300)
        for part in self.reads, self.corrections, self.writes:
            if part.__name__ in only:
                yield from part()

    def command(self, *arguments: Any) -> Figure:
        """Start-up included."""
        command, megabytes, start = [*self.site.command, *map(str, arguments)], 0.0, time.perf_counter()
        with subprocess.Popen(command, env=self.site.variables, stdout=subprocess.DEVNULL) as process:
            while process.poll() is None:
                megabytes = max(megabytes, peak_megabytes(process.pid))
                time.sleep(0.005)
        if process.returncode:
            raise RuntimeError(f"{arguments} failed")
        name = " ".join(each for each in arguments if isinstance(each, str) and each != SLUG).split(" --create")[0]
        return Figure(f"leaguehall {name}", 1000 * (time.perf_counter() - start), megabytes=megabytes)

    def rate(self, timed: Figure, target: float, peer_row: str = "") -> Figure:
        per_second, goal = self.matches / timed.value * 1000, target if self.matches >= LARGE else None
        return Figure(timed.name, per_second, "matches/s", goal, peer_row, megabytes=timed.megabytes)

    def memory(self, timed: Figure) -> Figure:
        return Figure(f"{timed.name}, peak memory", timed.megabytes or 0, "MB", 600)

    def commands(self) -> Iterator[Figure]:
        rebuilt = self.command("rebuild", SLUG)
        yield self.rate(rebuilt, 10_000, "replay")
        yield self.memory(rebuilt)
        backup = self.site.folder / "backup"
        for arguments in (
            ("verify", SLUG),
            *(("leaderboard", SLUG, "--format", each) for each in ("table", "csv", "json")),
            *(("export", SLUG, each) for each in ("matches", "ledger", "board", "archive")),
            ("evaluate", SLUG, "--no-suggestion"),
            ("create_token", SLUG, "--role", "member"),
            ("owner_link", SLUG),
            ("founder_link",),
            ("backup", backup),
        ):
            yield self.command(*arguments)
        connection.close()
        yield self.command("restore", backup, "--replace")
        if self.matches == LARGE:
            suggested = self.command("evaluate", SLUG)
            suggested.target = 60_000
            yield suggested

    def reads(self) -> Iterator[Figure]:
        yield Figure(
            "boards over 8 connections",
            requests_a_second(self.site.port, reads.BOARD.format(slug=SLUG)),
            "boards/s",
            1000,
            "boards a second",
        )
        for read in reads.reads(self.cast):
            warm_target, cold_target = reads.TARGETS.get(read.template, (reads.USUAL_TARGET,) * 2)
            audiences = {"owner": self.headers} | ({"stranger": {}} if read.is_public and warm_target else {})
            for audience, headers in audiences.items():
                timer, counter = Timer(headers, self.site.port), Counter(headers)
                status, _, statements = counter.send("GET", read.url, b"", {**headers, "Content-Type": ""})
                if status != 200:
                    continue  # It takes only POST, or leads elsewhere.
                states = [("cold", cold_target, self.touch), ("warm", warm_target, None)]
                for state, target, before in states[: 2 if warm_target else 1]:
                    figure = self.repeat(timer, "GET", read.url, before=before)
                    figure.name, figure.target = f"{read.name} ({audience}, {state})", target
                    figure.peer_row = reads.PEER_ROWS.get(read.template, "")
                    figure.statements = int(statements) if before else None
                    yield figure
        for task in tasks.review_top_leagues, tasks.sweep:
            start = time.perf_counter()
            task()
            yield Figure(f"task {task.name}", 1000 * (time.perf_counter() - start), target=reads.USUAL_TARGET)

    def corrections(self) -> Iterator[Figure]:
        timer, api = Timer(self.headers, self.site.port), reads.API.format(slug=SLUG)
        self.forget_peaks()
        previews = []
        for k in 24, 25, 26:  # Other rules each time, or a long preview's stored result would answer.
            start = time.perf_counter()
            ask = partial(timer.ask, "POST", api + "arenas/main/preview/", {"parameters": {"k": k}})
            while isinstance(answer := ask(), dict) and "progress" in answer:
                time.sleep(0.05)
            previews.append(time.perf_counter() - start)
        preview = Figure.of("", previews)
        preview.megabytes = self.peak()
        preview.name, preview.target = "preview rules for the whole history", 1500 if self.matches <= LARGE else None
        yield preview

        def correct(match: Match, name: str) -> Figure:
            seconds = []
            self.forget_peaks()
            for number in range(3):
                start = time.perf_counter()
                timer.ask("PATCH", f"{api}matches/{match.pk}/", {"forfeit": number % 2 == 0})
                while is_settling(self.community.pk):
                    time.sleep(0.01)
                seconds.append(time.perf_counter() - start)
            figure = Figure.of(name, seconds)
            figure.megabytes = self.peak()
            return figure

        ordered = self.community.matches.order_by("played_at", "id")
        first = correct(ordered[0], "correct the first match, until settled")
        first.target = 300 if self.size == "S" else None
        yield first
        yield self.rate(first, 12_000, "replay")
        yesterday = ordered.filter(played_at__gte=timezone.now() - timedelta(days=1))[0]
        yield correct(yesterday, "correct the match of a day ago")

    def writes(self) -> Iterator[Figure]:
        timer, counter = Timer(self.headers, self.site.port), Counter(self.headers)
        for tour, repeats in writes.TOURS:
            tour(writes.Tour(counter, self.cast))
            self.forget_peaks()
            timer.samples.clear()
            for _ in range(repeats):
                tour(writes.Tour(timer, self.cast))
            timer.samples.pop("-", None)
            for name, seconds in timer.samples.items():
                figure = Figure.of(name, seconds)
                figure.target = writes.TARGETS.get(name, reads.USUAL_TARGET)
                figure.peer_row = "record" if name == writes.RECORD else ""
                figure.statements, figure.megabytes = counter.samples[name][-1], self.peak()
                yield figure

    def repeat(
        self, timer: Timer, method: str, url: str, body: Any = None, before: Callable[[], None] | None = None
    ) -> Figure:
        self.forget_peaks()
        seconds = timer.samples[url] = []
        while len(seconds) < MOST_REPEATS and (sum(seconds) < MOST_SECONDS or (len(seconds) < 5 and sum(seconds) < 1)):
            if before:
                before()
            timer.ask(method, url, body, url)
        figure = Figure.of(url, seconds)
        figure.megabytes = self.peak()
        return figure

    def touch(self) -> None:
        """Like any write, this ends everything cached for the community."""
        with writing(self.community.pk):
            pass

    def forget_peaks(self) -> None:
        for process in self.processes:
            forget_peak(process.pid)

    def peak(self) -> float:
        return max(peak_megabytes(process.pid) for process in self.processes)


def _database_bytes() -> int:
    if connection.vendor == "sqlite":
        return fetch("SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()")[0][0]
    return fetch("SELECT pg_database_size(current_database())")[0][0]
