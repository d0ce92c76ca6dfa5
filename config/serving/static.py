"""Static files, gathered, named by their content and compressed, once for each version of them."""

import hashlib
import shutil
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles.finders import get_finders
from whitenoise.storage import CompressedManifestStaticFilesStorage

UNUSED = ["*.map", "redoc"]


class Storage(CompressedManifestStaticFilesStorage):
    max_post_process_passes = 20  # one for each link in the longest chain of imports
    # References in style sheets and the site's own modules, but not to source maps, which vendored files come without.
    patterns = (
        ("*.css", CompressedManifestStaticFilesStorage.patterns[0][1][:2]),
        ("js/*.js", CompressedManifestStaticFilesStorage._js_module_import_aggregation_patterns[1]),
    )


def collected_static() -> Path:
    sources = {
        name: (storage, name) for finder in reversed(list(get_finders())) for name, storage in finder.list(UNUSED)
    }
    digest = hashlib.sha256()
    for name, (storage, _name) in sorted(sources.items()):
        digest.update(name.encode() + Path(storage.path(name)).read_bytes())
    folder = settings.DATA_DIR / "static" / digest.hexdigest()[:16]
    if not (folder / "complete").exists():
        # By name, as the operator may have chosen a data folder that had a `static` already.
        for earlier in folder.parent.glob("[0-9a-f]" * len(folder.name)):
            shutil.rmtree(earlier)
        _collect(sources, Storage(location=folder))
        (folder / "complete").touch()
    return folder


def _collect(sources: dict, target: Storage) -> None:
    for name, (storage, _name) in sources.items():
        with storage.open(name) as file:
            target.save(name, file)
    for _name, _hashed_name, outcome in target.post_process(sources):
        if isinstance(outcome, Exception):
            raise outcome
