//! Manifests with a mistake in them, and the manual's examples of each key.

use super::*;
use crate::services::catalog;

#[test]
fn a_mistake_in_a_manifest_is_shown_at_its_line_with_the_fix() {
    let mistakes = [
        ("capacity: int", "capacity: usize"),
        ("capacity: int", "int capacity"),
        ("option<int>", "Option<Item>"),
        ("\"Ring(capacity: int)\",", ""),
        (" or error", ""),
        ("Ring(3); push(1)", "push(1)"),
        ("Ring(3); push(1)", "Ring(3); psuh(1)"),
        ("Ring(3); push(1)", "Ring(3); push(1, 2)"),
        ("Ring(3); push(1)", "Ring(3); push('a')"),
        ("Ring(3); push(1)", "Ring(3; push(1)"),
        ("Ring(3); push(1)", "Ring(1..3); push(1)"),
        ("pop() -> 1;", "push(1) -> 1;"),
        ("Ring(0..4)", "Ring(4..0)"),
        ("Ring(0..4)", "Ring(list(0..4))"),
        ("generate = \"Ring(0..4)\"", ""),
        ("generate = \"Ring(0..4)\"", "generates = \"Ring(0..4)\""),
        ("generate = \"Ring(0..4)\"", "generate = \"Ring(0..4)\"\ninvariants = [\"sorted\"]"),
        (
            "generate = \"Ring(0..4)\"",
            "generate = \"Ring(0..4); ...; len()\"\ninvariants = [\"sorted\"]",
        ),
        (
            "generate = \"Ring(0..4)\"",
            "generate = \"Ring(0..4); ...; len()\"\ninvariants = [\"is_small\"]",
        ),
        ("trials = 10", "trials = 0"),
        ("trials = 10", "ignore = [\"space\"]"),
        ("trials = 10", "runs = { a = \"\" }"),
        ("marks = 2\ncases", "marks = 2\nhidden = true\ncases"),
        ("seed = 3", "language.rust.crates.rand = 8"),
        ("trials = 10", "source = { function = 'pop', forbid = ['for'] }"),
        ("trials = 10", "source = { function = 'pop', forbid = ['Vec::remove()'] }"),
        ("trials = 10", "source = { function = 'pop', require = ['loop'] }"),
        ("capacity: int", "capacity: &str"),
        ("marks = 2\ncases", "points = 2\ncases"),
        ("marks = 2\ncases", "marks = \"2\"\ncases"),
        ("id = \"queue\"", "id = 1"),
        ("[[part]]", "[part]"),
        ("[[part.check]]", "[[check]]"),
        ("hidden = true", "hidden = True"),
        ("needs = [\"queue.order\"]", "needs = \"queue.order\""),
        ("\"A bounded queue\"", "“A bounded queue”"),
        ("trials = 10", "input = \"3\""),
        ("trials = 10", "private-fields = true"),
        ("pop() -> 1;", "pop() == 1;"),
        ("pop() -> 1;", "pop() -> \"a\";"),
        ("pop() -> 1;", "main('3');"),
        ("Ring(0..4)", "Ring(0-4)"),
        ("signatures = [", "module = \"wheel\"\nsignatures = [\"main\","),
    ];
    let messages = mistakes.map(|(from, to)| {
        let mut files = catalog::read(Path::new("examples/queue")).unwrap().files;
        let manifest = files.get(MANIFEST).unwrap();
        assert!(manifest.contains(from), "{from}");
        files.insert(MANIFEST, manifest.replacen(from, to, 1));
        match catalog::from_files(files, Some("x".into())) {
            Err(Error::Input(message)) => format!("error: {message}\n"),
            _ => panic!("{to} is not refused"),
        }
    });
    insta::with_settings!({snapshot_path => "../../../tests/snapshots"}, {
        insta::assert_snapshot!(messages.concat());
    });
}

/// The keys of a table, which its error for an unknown one lists.
fn keys<T: serde::de::DeserializeOwned>() -> Vec<String> {
    let error = toml::from_str::<T>("unknown = 1").err().unwrap();
    let keys: Vec<_> = error.message().split('`').skip(3).step_by(2).map(str::to_owned).collect();
    assert!(!keys.is_empty(), "{error}");
    keys
}

/// `tests/cli/manual.rs` runs those examples.
#[test]
fn the_manual_has_an_example_of_every_key() {
    let pages = std::fs::read_dir("docs").unwrap();
    let manual: String =
        pages.map(|page| std::fs::read_to_string(page.unwrap().path()).unwrap()).collect();
    let blocks = manual.split("```toml\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let examples: String = blocks.collect();
    let all = [
        keys::<Manifest>(),
        keys::<Part>(),
        keys::<check_table::CheckTable>(),
        keys::<Binding>(),
        keys::<Limits>(),
        keys::<Lookalike>(),
        keys::<Waiver>(),
        keys::<manifest::Mistake>(),
        keys::<Listing>(),
        keys::<Gap>(),
        keys::<Correction>(),
        keys::<Point>(),
        keys::<Band>(),
        keys::<Run>(),
        keys::<run::Turn>(),
        keys::<run::Conditions>(),
        keys::<SourceRule>(),
        keys::<AccessRule>(),
        keys::<OwnTests>(),
        keys::<RubricItem>(),
    ];
    let is_shown = |key: &String| {
        regex::Regex::new(&format!(r"(?m)(^|[\[.{{ ]){key}( =|[.\]])")).unwrap().is_match(&examples)
    };
    let missing: Vec<String> = all.concat().into_iter().filter(|key| !is_shown(key)).collect();
    // Only `grader package` writes these.
    assert_eq!(missing, ["handout", "withheld"]);
}
