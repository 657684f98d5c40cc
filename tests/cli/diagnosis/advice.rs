use super::*;

#[test]
fn a_beginners_error_gets_one_plain_sentence() {
    let method = "class A:\n        def f():\n            return 0\n    result = A().f()";
    let cases = [
        (Python, ("result = 0", "result = new int()"), "Python has no `new`"),
        (Python, ("result = 0", method), "`self`"),
        (
            Python,
            ("result = 0", "result = len(hello)"),
            "Nothing is called `hello` here: if you meant the text",
        ),
        (
            Java,
            ("int result = 0;", "int result = 0; String s = hello;"),
            "put double quotes around it",
        ),
        (
            Java,
            ("int result = 0;", "String s = new String(\"a\"); int result = s == \"a\" ? 0 : 1;"),
            "Work.java:2 compares strings with `==`",
        ),
        (
            Rust,
            ("result = 0;", "result = 0; let v = vec![1]; drop(v); v.len();"),
            "`v` was handed over earlier",
        ),
    ];
    for (language, edit, sentence) in cases.into_iter().filter(|own| own.0.is_installed()) {
        let report = with_work(language, &[edit]).run(&["check", "x", "w"]).stdout;
        assert!(
            report.split_whitespace().collect::<Vec<_>>().join(" ").contains(sentence),
            "{report}"
        );
    }
}

#[test]
fn strings_that_are_compared_rightly_get_no_remark() {
    for language in installed([Java]) {
        let edit = (
            "int result = 0;",
            "String s = \"a\"; int result = s == null || s.equals(\"a\") ? 1 : 0;",
        );
        assert_eq!(
            with_work(language, &[edit]).json(&["check", "x", "w"])["notes"],
            serde_json::json!([])
        );
    }
}
