#!/usr/bin/env python3
"""Classroom 50 runs this in a student's checkout. It fails only if the machine does."""

import os
import subprocess
import sys
from pathlib import Path

ENDINGS = {"rust": "*.rs", "java": "*.java"}
FLAGS = "ADDED_FLAGS"


def main() -> int:
    bundle = Path(__file__).resolve().parent
    folders = [bundle / "bin", os.environ["PATH"], Path.home() / ".cargo" / "bin"]
    os.environ["PATH"] = os.pathsep.join(map(str, folders))
    used = [language for language, files in ENDINGS.items() if any(Path().rglob(files))]
    install = ["bash", str(bundle / "install.sh"), "python", *used]
    grader = [str(bundle / "grader"), "autograde", "--for", "classroom50", *FLAGS.split()]
    return subprocess.call(install) or subprocess.call([*grader, str(bundle / "exercise.zip")])


if __name__ == "__main__":
    sys.exit(main())
