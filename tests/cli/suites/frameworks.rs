//! The other frameworks and layouts that an assignment may come in.

use super::*;

const AREA: &str = "def area(w, h):\n    return w * h\n";

fn with_area(tests: &str) -> Scratch {
    Scratch::new()
        .with("starter.py", "def area(w, h):\n    pass\n")
        .with("answer.py", AREA)
        .with("checks.py", tests)
}

fn sides(failure: &Value) -> [&str; 2] {
    ["expected", "actual"].map(|side| failure[side][0]["text"].as_str().unwrap())
}

const FILES: &str = "--stub starter.py --solution answer.py --tests checks.py";

#[test]
fn gradescopes_weights_visibility_and_partial_credit_are_honoured() {
    if !Python.is_installed() {
        return;
    }
    // These set what Gradescope's decorators set.
    let scratch = with_area(
        "import unittest
from shapes import area

def setting(name):
    return lambda value: lambda test: setattr(test, name, value) or test

weight, visibility = setting('__weight__'), setting('__visibility__')

class Areas(unittest.TestCase):
    @weight(2.5)
    def test_square(self):
        '''A square's area'''
        self.assertEqual(area(2, 2), 4)

    @weight(4)
    def test_share(self):
        Areas.test_share.__score__ = 4 if area(3, 5) == 15 else 1 if area(3, 5) else 0

    @weight(1)
    @visibility('after_due_date')
    def test_long(self):
        for w in (1, 7):
            with self.subTest(w=w):
                self.assertEqual(3 * w, area(w, 3))

    @unittest.skip('later')
    def test_skipped(self):
        self.fail()
",
    );
    assert!(import(&scratch, FILES).contains("Left out: 1 skipped test."));
    assert_sound(&scratch);
    scratch.write("shapes.py", AREA.replace('*', "+"));
    let report = scratch.json(&["check", "x", "shapes.py"]);
    assert_eq!((&report["score"], &report["max"]), (&3.5.into(), &7.5.into()), "{report:#}");
    assert_eq!(check(&report, "test_square")["claim"], "A square's area.");
    assert_eq!(check(&report, "test_long")["hidden"], true);
}

#[test]
fn doctests_come_from_the_exercise_and_not_from_the_students_docstring() {
    if !Python.is_installed() {
        return;
    }
    let starter = "def area(w, h):\n    '''\n    >>> area(2, 3)\n    6\n    '''\n";
    let scratch = with_area("").with("starter.py", starter);
    import(&scratch, "--stub starter.py --solution answer.py --tests starter.py");
    assert_sound(&scratch);
    scratch.write("work/starter.py", starter.replace('6', "5") + "    return w + h\n");
    let report = scratch.json(&["check", "x", "work"]);
    let failure = &check(&report, "area")["failure"];
    assert_eq!(sides(failure), ["6", "5"]);
}

#[test]
fn junit_4_runs_with_its_own_runners() {
    for _ in with_frameworks([Java]) {
        let class = |body: &str| {
            format!("public class Area {{ static int of(int w, int h) {{ return {body}; }} }}")
        };
        let tests = "import org.junit.*;
import org.junit.runners.Parameterized;

@org.junit.runner.RunWith(Parameterized.class)
public class AreaTest {
    @Parameterized.Parameters public static Object[] sides() { return new Object[] {2, 3}; }
    @Parameterized.Parameter public int side;

    @Test(timeout = 5000)
    public void square() {
        Assert.assertEquals(side * side, Area.of(side, side));
    }
}";
        let scratch = Scratch::new()
            .with("stub/Area.java", class("0"))
            .with("solution/Area.java", class("w * h"))
            .with("work/Area.java", class("w + h"))
            .with("AreaTest.java", tests);
        import(&scratch, "--stub stub --solution solution --tests AreaTest.java");
        let report = scratch.json(&["check", "x", "work"]);
        assert_eq!(lost(&report), [2]);
        let failure = &check(&report, "square-2")["failure"];
        assert_eq!(sides(failure), ["9", "6"]);
    }
}

#[test]
fn tests_inside_a_rust_file_are_the_exercises_and_its_stub_need_not_compile() {
    let file = |signature: &str, expected: &str| {
        format!(
            "fn first{signature} {{ &a[..b.len()] }}\nfn main() {{}}\n\n#[cfg(test)]\nmod tests {{\n    \
             use super::*;\n    #[test]\n    fn cuts() {{ assert_eq!(first(\"abc\", \"x\"), {expected:?}); }}\n}}\n"
        )
    };
    let (broken, mended) = ("(a: &str, b: &str) -> &str", "<'a>(a: &'a str, b: &str) -> &'a str");
    let scratch =
        Scratch::new().with("task.rs", file(broken, "a")).with("answer.rs", file(mended, "a"));
    import(&scratch, "--stub task.rs --solution answer.rs --tests task.rs");
    assert_sound(&scratch);
    let report = scratch.json(&["check", "x", "task.rs"]);
    assert_eq!(report["diagnostics"].as_array().unwrap().len(), 1, "{report:#}");
    scratch.write("task.rs", file(mended, "abc").replace("&a[..b.len()]", "a"));
    assert_eq!(scratch.json(&["check", "x", "task.rs"])["score"], 0);
    scratch.write("task.rs", file(mended, "edited"));
    assert_eq!(scratch.json(&["check", "x", "task.rs"])["score"], 1);
}

#[test]
fn an_exercism_exercise_brings_its_skipped_tests_and_its_instructions() {
    let config = r#"{"files": {"solution": ["src/lib.rs", "Cargo.toml"], "test": ["tests/area.rs"], "example": [".meta/example.rs"]}}"#;
    let scratch = Scratch::new()
        .with("room-area/.meta/config.json", config)
        .with("room-area/.meta/example.rs", "pub fn area(w: u8) -> u8 { w * w }")
        .with("room-area/.docs/instructions.md", "# Instructions\n\nMeasure the room.\n")
        .with("room-area/Cargo.toml", "[package]\nname = \"room-area\"\nedition = \"2021\"\n")
        .with("room-area/src/lib.rs", "pub fn area(w: u8) -> u8 { todo!() }")
        .with(
            "room-area/tests/area.rs",
            "#[test]\nfn one() { assert_eq!(room_area::area(1), 1); }\n#[test]\n#[ignore]\nfn two() { assert_eq!(room_area::area(2), 4); }\n",
        );
    assert!(import(&scratch, "--from room-area").contains("It has 2 checks in Rust"));
    assert_sound(&scratch);
    assert!(scratch.read("x/README.md").contains("Measure the room."));
}

#[test]
fn a_suite_that_cannot_run_is_the_exercises_fault_and_gives_no_score() {
    if !Python.is_installed() {
        return;
    }
    let tests = "import unittest\nfrom shapes import area\n\nclass T(unittest.TestCase):\n    def test_area(self):\n        self.assertEqual(area(2, 3), 6)\n";
    let scratch = with_area(&format!("import no_such_package\n{tests}")).with("shapes.py", AREA);
    let run = scratch.run(&[vec!["new", "x"], FILES.split(' ').collect()].concat());
    assert!(run.code == 2 && run.stderr.contains("no_such_package"), "{run}");
    assert!(!scratch.path("x").exists());

    scratch.write("checks.py", tests);
    import(&scratch, FILES);
    for (file, from, to, cause) in [
        ("x/python/tests/checks.py", "import unittest", "import unittest, lost", "`packages`"),
        ("x/python/tests/checks.py", ", 6)", ", 7)", "The solution fails"),
        (
            "x/exercise.toml",
            "tests = \"test_area\"",
            "tests = \"test_aera\"",
            "Did you mean `test_area`?",
        ),
    ] {
        scratch.edit(file, from, to);
        let run = scratch.run(&["check", "x", "shapes.py"]);
        let said = run.stderr.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(run.code == 3 && said.contains(cause) && !run.stdout.contains("Score"), "{run}");
        scratch.edit(file, to, from);
    }
}
