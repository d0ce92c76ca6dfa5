import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest

from config.processes import PROJECT

PYPROJECT = tomllib.loads((PROJECT / "pyproject.toml").read_text())
SOURCE = PYPROJECT["tool"]["importlinter"]["root_packages"]
TOOLS = ["tests", "benchmarks"]
SITE_NEEDS, TOOLS_NEED = PYPROJECT["project"]["dependencies"], PYPROJECT["dependency-groups"]["dev"]


def names(requirements):
    return {re.match(r"[\w-]+", each)[0].lower().replace("_", "-") for each in requirements}


def imported_by(folders):
    modules = set()
    for path in (path for folder in folders for path in (PROJECT / folder).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                modules |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                modules.add(node.module)
    return {module.partition(".")[0] for module in modules} - {*sys.stdlib_module_names, *SOURCE, *TOOLS}


@pytest.mark.parametrize(("folders", "declared"), [(SOURCE, SITE_NEEDS), (TOOLS, SITE_NEEDS + TOOLS_NEED)])
def test_every_imported_package_is_declared(folders, declared):
    providers = packages_distributions()
    assert [module for module in imported_by(folders) if not names(providers[module]) & names(declared)] == []


@pytest.mark.parametrize(("file", "declared"), [("requirements.txt", SITE_NEEDS), ("requirements-dev.txt", TOOLS_NEED)])
def test_every_declared_package_is_pinned_by_name_and_version_alone(file, declared):
    pins = (PROJECT / file).read_text().splitlines()
    assert [pin for pin in pins if not re.fullmatch(r"[\w-]+==[\w.]+( ; .+)?", pin)] == []
    assert names(declared) <= names(pins)
