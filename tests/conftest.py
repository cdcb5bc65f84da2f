import os
import shutil
import tempfile

from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    """Keep the tests out of the user's cache. Parallel workers inherit the choice, and so share builds."""
    if "CIPHERMETER_CACHE" not in os.environ:
        folder = os.environ["CIPHERMETER_CACHE"] = tempfile.mkdtemp(prefix="ciphermeter-tests-")
        config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))
