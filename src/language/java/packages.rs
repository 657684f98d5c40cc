//! Putting all of a submission in one package, whatever its `package` lines and folders say.

use std::collections::BTreeSet;

use super::syntax::{self, TYPES, path_in};
use super::unit::Unit;
use crate::language::tree::{children, enclosing};

/// The package that all the code is moved to. Nothing can be imported from the unnamed package.
const PACKAGE: &str = "your_work";
const LINES: [&str; 2] = ["package_declaration", "import_declaration"];

/// Moves `unit` into the one package, and rewrites references to the submission's own `packages`
/// and `classes`. Other imports are left for the compiler to judge.
pub fn flatten(unit: &mut Unit, packages: &BTreeSet<String>, classes: &BTreeSet<String>) {
    let tree = syntax::parse(&unit.text);
    let mut start = if packages.is_empty() { String::new() } else { format!("package {PACKAGE};") };
    let mut is_past_the_top = false;
    for line in children(tree.root()) {
        is_past_the_top |= TYPES.contains(&line.kind());
        let (text, path) = (tree.text_of(line).replace('\n', " "), path_in(&tree, line));
        let steps: Vec<&str> = path.split('.').collect();
        let own_class = steps.iter().position(|step| classes.contains(*step));
        let is_own = packages.contains(&path)
            || (own_class.is_some() && !is_the_jdks(&path) && !is_a_frameworks(&path));
        let is_foreign = line.kind() == LINES[1] && !is_own;
        if !LINES.contains(&line.kind()) || (is_foreign && !is_past_the_top) {
            continue;
        } else if is_foreign {
            // Files that were pasted one after another have imports in the middle.
            start += &text;
        } else if let Some(class) =
            own_class.filter(|_| line.kind() == LINES[1] && !packages.is_empty())
        {
            start += &text.replace(&path, &format!("{PACKAGE}.{}", steps[class..].join(".")));
        }
        unit.repairs.push((line.byte_range(), String::new()));
    }
    unit.repairs.push((0..0, start));

    // `model.PrizeCard`, written out in full.
    for name in tree.all(&["scoped_type_identifier", "field_access"]) {
        let is_a_package = |text: &str| packages.contains(text);
        if let [package, class] = children(name)[..]
            && is_a_package(tree.text_of(package))
            && classes.contains(tree.text_of(class))
            && enclosing(name, &LINES).is_none()
        {
            unit.repairs.push((name.start_byte()..class.start_byte(), String::new()));
        }
    }
}

/// Whether a package or a class is a test framework's, or the grader's own.
pub fn is_a_frameworks(path: &str) -> bool {
    let roots =
        ["junit", "org.junit", "org.assertj", "org.hamcrest", "org.opentest4j", super::DRIVER];
    roots.iter().any(|root| format!("{path}.").starts_with(&format!("{root}.")))
}

fn is_the_jdks(path: &str) -> bool {
    ["java.", "javax.", "jdk.", "com.sun.", "org.w3c.", "org.xml."]
        .iter()
        .any(|start| path.starts_with(start))
}
