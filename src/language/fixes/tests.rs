use super::*;
use crate::language::by_id;

fn changed(language: &str, code: &str) -> Vec<String> {
    let (files, fixes) =
        (Files::from_iter([("a", code)]), of(by_id(language).unwrap(), (0, code), |_| true));
    fixes.iter().map(|fix| fix.applied_to(&files).get("a").unwrap().to_owned()).collect()
}

fn assert_offers(language: &str, code: &str, wanted: &[(&str, &str)]) {
    let all = changed(language, code);
    for (from, to) in wanted {
        assert!(
            code.contains(from) && all.contains(&code.replace(from, to)),
            "no fix turns {from:?} into {to:?}"
        );
    }
}

#[test]
fn python_gets_beginners_fixes_with_its_own_indentation() {
    let code = "def f(xs, k):\n\tfor x in xs:\n\t\tif x < k:\n\t\t\tprint(x)\n\t\telse:\n\t\t\treturn len(xs) * k\n";
    assert_offers(
        "python",
        code,
        &[
            ("x < k", "x <= k"),
            ("print(x)", "return x"),
            ("len(xs) * k", "(len(xs) - 1) * k"),
            ("\t\telse:\n\t\t\treturn", "\treturn"),
            ("\tfor x", "\tif not xs:\n\t\treturn 0\n\tfor x"),
            ("* k\n", "* k\n\treturn None\n"),
        ],
    );
}

#[test]
fn a_slip_that_is_repeated_is_mended_everywhere_at_once() {
    let code =
        "def f(total):\n    if totl > 0:\n        print(totl)\n    else:\n        print(0)\n";
    assert_offers("python", code, &[("totl", "total")]);
    assert!(
        changed("python", code)
            .contains(&code.replace("print(totl)", "return totl").replace("print(0)", "return 0"))
    );
}

#[test]
fn java_gets_no_value_of_the_wrong_type() {
    let code =
        "class A { boolean f(String s, int n) {\n  if (s == \"a\") n++; n--;\n  return true;\n} }";
    assert_offers(
        "java",
        code,
        &[
            ("s == \"a\"", "s.equals(\"a\")"),
            ("return true", "return false"),
            ("n++; n--;", "{ n++;\n  n--; }"),
        ],
    );
    assert!(
        changed("java", code)
            .iter()
            .all(|own| !own.contains("return 0") && !own.contains("return n;"))
    );
}

#[test]
fn a_later_byte_is_traced_back_through_a_fix() {
    let code = "def f(xs):\n    for x in xs:\n        s = x\n        return s\n    g()\n";
    let files = Files::from_iter([("a", code)]);
    for fix in of(by_id("python").unwrap(), (0, code), |_| true) {
        let after = fix.applied_to(&files);
        if let Some(at) = after
            .get("a")
            .unwrap()
            .find("g()\n")
            .filter(|_| fix.range.end < code.find("g()").unwrap())
        {
            assert_eq!(fix.origin_of(at, code), code.find("g()").unwrap());
        }
    }
}

#[test]
fn every_rule_applies_cleanly_to_the_bundled_solutions() {
    let solutions = [
        ("python", include_str!("../../../exercises/race/python/solution/race.py")),
        ("java", include_str!("../../../exercises/wheel/java/solution/GameWheel.java")),
        ("rust", include_str!("../../../examples/queue/rust/solution/src/lib.rs")),
    ];
    for (language, code) in solutions {
        let fixes = of(by_id(language).unwrap(), (0, code), |_| true);
        assert!(fixes.len() > 100 && fixes.iter().all(|fix| !fix.text.contains('$')), "{language}");
    }
}
