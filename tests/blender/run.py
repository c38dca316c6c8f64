"""Runs these tests in Blender: blender -b --factory-startup -P run.py -- build/blender [pytest's options]"""

import os
import sys
from pathlib import Path

sys.dont_write_bytecode = True
folder, *options = sys.argv[sys.argv.index("--") + 1:]
sys.path.insert(0, os.path.abspath(folder))
os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"

import pytest  # noqa: E402

if pytest.main([str(Path(__file__).parent), *options]):
    raise RuntimeError("tests failed")
