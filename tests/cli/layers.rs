//! Imports run one way: a module uses only those that are declared above it.

use std::path::Path;

use regex::Regex;

use crate::support::*;

/// In these, too, each module imports only those above it.
const DIVIDED: [&str; 5] = ["base", "model", "marking", "services", "front"];

fn declared_in(file: &str) -> Vec<String> {
    let declaration = Regex::new(r"(?m)^(?:pub )?mod (\w+);").unwrap();
    declaration.captures_iter(&read(file)).map(|found| found[1].to_owned()).collect()
}

/// Every module that has a place in the order, such as `base::text` or `language`, from the lowest.
fn order() -> Vec<String> {
    let modules =
        declared_in("src/lib.rs").into_iter().flat_map(|layer| match DIVIDED.contains(&&*layer) {
            true => (declared_in(&format!("src/{layer}/mod.rs")).iter())
                .map(|own| format!("{layer}::{own}"))
                .collect(),
            false => vec![layer],
        });
    modules.collect()
}

/// The paths from the crate's root that `code` names, as far as their second step.
fn imports(code: &str) -> Vec<String> {
    let path = Regex::new(r"\bcrate::(\w+)(?:::(\w+)|::\{([^;]*)\})?").unwrap();
    let found = path.captures_iter(code).flat_map(|found| {
        let inner = found.get(2).or(found.get(3)).map_or("", |inner| inner.as_str());
        let names = inner.split(',').map(|name| name.trim().split("::").next().unwrap());
        names.map(|name| format!("{}::{name}", &found[1])).collect::<Vec<_>>()
    });
    found.collect()
}

/// What `code`, which is part of `module`, imports from below it in the order.
fn upward(order: &[String], module: &str, code: &str) -> Vec<String> {
    let place = |path: &str| {
        order.iter().position(|own| format!("{path}::").starts_with(&format!("{own}::")))
    };
    // A unit test may set up its data with anything.
    let code = code.split("#[cfg(test)]\nmod tests {").next().unwrap();
    imports(code).into_iter().filter(|path| place(path) > place(module)).collect()
}

#[test]
fn no_module_imports_one_that_is_declared_after_it() {
    let (order, mut checked) = (order(), 0);
    for folder in ["src", "exercises"] {
        for file in walkdir::WalkDir::new(repository(folder)).into_iter().map(Result::unwrap) {
            let path = file.path().strip_prefix(repository("")).unwrap();
            let is_own = folder == "src" || path.components().count() <= 3;
            if !is_own
                || path.extension() != Some("rs".as_ref())
                || path.ends_with("tests.rs")
                || path == Path::new("src/lib.rs")
            {
                continue;
            }
            let steps = path.with_extension("");
            let steps =
                steps.iter().filter(|step| *step != "src").map(|step| step.to_str().unwrap());
            let module = steps.collect::<Vec<_>>().join("::");
            let wrong = upward(&order, &module, &read(path.to_str().unwrap()));
            assert!(
                wrong.is_empty(),
                "{} imports {wrong:?}, which is declared after it",
                path.display()
            );
            checked += 1;
        }
    }
    assert!(checked > order.len());
}

#[test]
fn an_import_that_goes_back_up_is_found_however_it_is_written() {
    let code = "use crate::base::{text, sandbox::Process};\nuse crate::language::Program;\n\
        fn f() { crate::front::cli::main(); }";
    assert_eq!(
        upward(&order(), "base::files::read", code),
        ["base::sandbox", "language::Program", "front::cli"]
    );
}
