"""What must work on every system. GRADER is the command to try, such as `wine grader.exe`."""

import csv
import json
import os
import shlex
import shutil
import subprocess
import tempfile
import threading
import unittest
import urllib.parse
import urllib.request
from pathlib import Path

GRADER = shlex.split(os.environ["GRADER"])
REPOSITORY = Path(__file__).parents[2]
PATIENCE = 600
MEDIAN = (REPOSITORY / "src/language/python/template/solution/median.py").read_text()
WORK = "Zoë's coursework (1)"

cache = tempfile.TemporaryDirectory(prefix="caché ")


def tearDownModule():
    cache.cleanup()


class AnySystem(unittest.TestCase):
    """Every folder here has a space and an accent in its name."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="José ", ignore_cleanup_errors=True)
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, path, text):
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / path).write_text(text, encoding="utf-8", newline="\r\n")

    def start(self, *words, inside="."):
        places = {"GRADER_CACHE": cache.name, "GRADER_DATA": str(self.folder / "data")}
        process = subprocess.Popen(
            [*GRADER, *words],
            cwd=self.folder / inside,
            env={**os.environ, **places},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        timer = threading.Timer(PATIENCE, process.kill)
        timer.start()
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        self.addCleanup(timer.cancel)
        return process

    def grader(self, *words, inside=".", typed="", code=0):
        process = self.start(*words, inside=inside)
        output, _ = process.communicate(typed)
        self.assertEqual(process.returncode, code, output)
        return output

    def wait_for(self, process, text):
        lines = []
        for line in process.stdout:
            if text in line:
                return line
            lines.append(line)
        self.fail(f"no {text!r} in {''.join(lines)}")

    def workspace(self):
        self.grader("new", "médian", "--lang", "python")
        self.grader("package", "médian", "--for", "students", "--out", "hand out.zip")
        self.grader("start", "hand out.zip", WORK)

    def first_message(self, body):
        self.write("median.py", f"def median(numbers):\n    {body}\n")
        report = json.loads(self.grader("check", "m", "median.py", "--format", "json", code=1))
        self.assertNotIn("processor-time", report.get("unenforced", []))
        self.assertEqual(report["score"], 0)
        return report["checks"][0]["message"]

    def test_the_python_audits_pass(self):
        for exercise in ["exercises/road", "exercises/race", "examples/marks"]:
            self.audit(exercise, "python")

    def test_the_java_audits_pass(self):
        for exercise in ["exercises/wheel", "exercises/pegs", "exercises/race", "examples/deck"]:
            self.audit(exercise, "java")

    def test_the_pseudocode_audit_passes(self):
        self.audit("exercises/road", "pseudocode")

    def audit(self, exercise, language):
        with self.subTest(exercise):
            shutil.copytree(REPOSITORY / exercise, self.folder / exercise)
            self.assertIn("Sound:", self.grader("check", exercise, "--lang", language))

    def test_code_that_passes_a_limit_is_stopped_with_the_reason(self):
        self.grader("new", "m", "--lang", "python")
        self.assertIn("too slow", self.first_message("while True: pass"))
        self.assertIn("waiting", self.first_message("import threading; threading.Event().wait()"))
        hoard = "return [b'x' * (1 << 20) + bytes(n) for n in range(1500)]"
        self.assertIn("memory", self.first_message(hoard))

    def test_a_class_is_marked_and_exported(self):
        self.grader("new", "m", "--lang", "python")
        self.write("the class/Zoë Müller/médian.py", MEDIAN)
        self.write("the class/李 明/median.py", MEDIAN + "print('完成')\n")
        self.write("the class/Bo Kim/median.py", "def median(numbers):\n    while True: pass\n")
        grade = ["grade", "m", "the class", "--out", "résultats", "--allow-unconfined"]
        self.grader(*grade)
        self.grader("review", "résultats", "--set", "Bo Kim", "total=1", "--reason", "Café.")
        self.grader(*grade)
        self.grader("export", "résultats", "--to", "feedback")
        with open(self.folder / "résultats/grades.csv", encoding="utf-8-sig") as sheet:
            rows = list(csv.DictReader(sheet))
        full = rows[0]["max"]
        self.assertEqual(
            {row["student"]: row["score"] for row in rows},
            {"Zoë Müller": full, "李 明": full, "Bo Kim": "1"},
        )
        self.assertEqual(len(list((self.folder / "résultats/feedback").glob("*.html"))), 3)

    def test_the_repl_checks_explains_and_traces(self):
        self.workspace()
        self.write(f"{WORK}/median.py", MEDIAN.replace("lower + upper", "lower - upper"))
        output = self.grader(inside=WORK, typed="check\nwhy\ntrace median([4, 8])\nstep\n")
        self.assertIn("Changing line", output)
        self.assertIn("numbers = [4, 8]", output)
        self.write(f"{WORK}/median.py", MEDIAN)
        self.assertIn("-handin.zip", self.grader("pack", inside=WORK))

    def test_watch_marks_each_save(self):
        self.workspace()
        watch = self.start("watch", inside=WORK)
        before = self.wait_for(watch, "Score: ")
        self.write(f"{WORK}/median.py", MEDIAN)
        full = before.split("/")[1].split()[0]
        self.wait_for(watch, f"Score: {full}/{full}")

    def test_serve_shows_a_page_and_runs_the_reference(self):
        self.workspace()
        address = self.wait_for(self.start("serve", "--port", "0", inside=WORK), "http").split()[1]
        parts = urllib.parse.urlsplit(address)
        origin, exercise = f"http://{parts.netloc}", parts.path.split("/")[1]
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"{origin}/{exercise}/code?{parts.query}") as page:
            self.assertIn("The median · Code", page.read().decode())
        with direct.open(f"{origin}/sort?algorithm=merge", b"[3, 1, 2]") as reply:
            self.assertEqual(json.load(reply), [1, 2, 3])
