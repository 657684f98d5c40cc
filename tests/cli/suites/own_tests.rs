//! Marking the tests that a student writes.

use super::*;
use crate::batch::mark_all;

/// A file of tests, with one for each `(argument, expected)` of `half`.
fn tests(language: Language, cases: &[(i32, i32)]) -> (&'static str, String) {
    let each = cases.iter().map(|(n, half)| match language {
        Rust => format!("#[test]\nfn of_{n}() {{ assert_eq!(x::half({n}), {half}); }}\n"),
        Java => format!("@org.junit.Test public void of_{n}() {{ org.junit.Assert.assertEquals({half}, Half.half({n})); }}\n"),
        Python => format!("    def test_{n}(self):\n        self.assertEqual(half({n}), {half})\n"),
    });
    let each: String = each.collect();
    match language {
        Rust => ("tests/mine.rs", each),
        Java => ("HalfTest.java", format!("public class HalfTest {{\n{each}}}\n")),
        Python => (
            "test_half.py",
            format!(
                "import unittest\nfrom half import half\n\nclass T(unittest.TestCase):\n{each}"
            ),
        ),
    }
}

fn code(language: Language, body: &str) -> (&'static str, String) {
    match language {
        Rust => ("src/lib.rs", format!("pub fn half(n: i32) -> i32 {{ {body} }}\n")),
        Java => {
            ("Half.java", format!("class Half {{ static int half(int n) {{ return {body}; }} }}\n"))
        }
        Python => ("half.py", format!("def half(n):\n    return {}\n", body.replace('/', "//"))),
    }
}

#[test]
fn a_students_tests_must_pass_the_solution_and_catch_each_faulty_version() {
    for language in with_frameworks(Language::ALL) {
        let (scratch, id) = (Scratch::new(), language.id());
        let binding =
            ["crate-name = 'x'", "jars = ['java/lib/junit4.jar', 'java/lib/hamcrest.jar']", ""];
        scratch.write(
            "x/exercise.toml",
            format!(
                "format = 1\nname = 'x'\n[language.{id}]\n{}\n[[part]]\nid = 'a'\ncheck = [
                    {{ id = 'right', claim = '', marks = 1, own-tests = {{}} }},
                    {{ id = 'zero', claim = '', marks = 1, own-tests.catch = ['zero'] }},
                    {{ id = 'rounding', claim = '', marks = 1, own-tests.catch = ['up'] }},
                ]",
                binding[language as usize]
            ),
        );
        for jar in ["junit4.jar", "hamcrest.jar"].iter().filter(|_| language == Java) {
            let bytes = std::fs::read(format!("/usr/share/java/{jar}")).unwrap();
            scratch.write(&format!("x/java/lib/{jar}"), bytes);
        }
        let versions = [
            ("stub", "n"),
            ("solution", "n / 2"),
            ("faulty/zero", "0"),
            ("faulty/up", "(n + 1) / 2"),
        ];
        let files = versions.map(|(folder, body)| (folder, code(language, body)));
        for (folder, (path, text)) in
            files.into_iter().chain([("solution", tests(language, &[(3, 1)]))])
        {
            scratch.write(&format!("x/{id}/{folder}/{path}"), text);
        }
        // The last would fail on every version, and so catches none.
        let works = [&[(4, 2), (5, 2)][..], &[(4, 2)], &[(4, 9)]].map(|cases| {
            let ((path, text), (own, answer)) = (tests(language, cases), code(language, "n * 7"));
            Scratch::new().with(&format!("work/{path}"), text).with(&format!("work/{own}"), answer)
        });
        let marked = mark_all(&scratch, works);
        for (marked, failing) in marked.iter().zip([&[][..], &[3], &[1, 2, 3]]) {
            assert_eq!(lost(&marked.report), failing, "{}", marked.text);
        }
    }
}
