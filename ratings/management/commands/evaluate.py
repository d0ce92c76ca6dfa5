import json
from argparse import ArgumentParser
from typing import Any

from config.commands import SiteCommand
from ratings.quality import evaluate, in_words


class Command(SiteCommand):
    help = "Tell how well an arena's ratings predict results, and look for rules that predict better."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("community")
        parser.add_argument("--arena", default="main", metavar="SLUG")
        parser.add_argument("--format", choices=["table", "json"], default="table")
        parser.add_argument("--no-suggestion", action="store_true", help="Only measure, which is much quicker.")

    def handle(self, *args: Any, **options: Any) -> None:
        arena = self.arena(self.community(options["community"]), options["arena"])
        with self.progress("Evaluating") as report:
            found = in_words(evaluate(arena, suggest=not options["no_suggestion"], report=report))
        self.stdout.write(json.dumps(found, indent=2) if options["format"] == "json" else _as_text(found))


def _as_text(found: dict[str, Any]) -> str:
    if not found["matches"]:
        return found["summary"]
    lines = [
        found["summary"],
        f"Judged on the latest {found['matches_judged']} of {found['matches']} rated matches.",
        "",
        f"{'':<16}{'Log-loss':>10}{'Called right':>14}",
        _row("Coin toss", found["coin_toss_log_loss"], 0.5),
        _row("Present rules", found["log_loss"], found["accuracy"]),
    ]
    if best := found["suggestion"]:
        rules = " ".join([best["system"], *(f"{name}={value}" for name, value in best["parameters"].items())])
        advice = f"Recommended: {rules}" if best["recommended"] else "Keep the present rules: no gain is beyond noise."
        lines += [_row("Best candidate", best["log_loss"], best["accuracy"]), "", advice]
    return "\n".join(lines)


def _row(title: str, log_loss: float, accuracy: float | None) -> str:
    return f"{title:<16}{log_loss:>10.4f}{'-' if accuracy is None else format(accuracy, '.1%'):>14}"
