"""Runs Poetry with the operator's index standing in for PyPI, and with builds refused.

Poetry has a setting for neither. A source in pyproject.toml would put the index's address into the
lockfile, and change its content hash.

Arguments: the folder that Poetry is installed in, then Poetry's own.
"""

import os
import sys

sys.path.insert(0, sys.argv[1])

from poetry.console.application import main
from poetry.inspection import info
from poetry.repositories import pypi_repository
from poetry.repositories.legacy_repository import LegacyRepository


class OperatorsIndex(LegacyRepository):
    def __init__(self, **_):
        super().__init__("PyPI", os.environ["PIP_INDEX_URL"], disable_cache=True)

    def package(self, *args, **options):
        package = super().package(*args, **options)
        package._source_type = package._source_url = package._source_reference = None
        return package


def refuse_build(path):
    sys.exit("%s has no wheel, and only a build could tell what it needs. Builds are off." % path.name)


if not hasattr(info, "get_pep517_metadata"):
    sys.exit("Builds cannot be turned off in this version of Poetry, so a person must update the lockfile.")
info.get_pep517_metadata = refuse_build
pypi_repository.PyPiRepository = OperatorsIndex
sys.argv = ["poetry", "--no-plugins", "--no-interaction", "--no-cache", *sys.argv[2:]]
sys.exit(main())
