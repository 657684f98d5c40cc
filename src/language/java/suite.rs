//! Java's test frameworks: JUnit 4 and 5.

use std::path::Path;

use serde_json::{Value, json};
use tree_sitter::Node;

use super::compiler::{Compiled, compile};
use super::project::Project;
use super::syntax::{self, TYPES, simple_name};
use super::unit::Origin;
use super::{Java, build, import};
use crate::base::error::{Error, Result};
use crate::base::files::Files;
use crate::language::testing::{self, Definition, Imported, Skip, TestFile, Testing};
use crate::language::tree::{Tree, children, enclosing};
use crate::language::{CacheFolder, Job, Language, Program, Sources};
use crate::model::exercise::Exercise;

const TESTS: [&str; 5] =
    ["Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate"];
const SKIPS: [&str; 2] = ["Disabled", "Ignore"];
/// Members that a framework or the JVM looks for by itself.
const HOOKS: [&str; 4] = ["setUp", "tearDown", "suite", "toString"];

impl Testing for Java {
    fn read(&self, path: &str, text: &str) -> TestFile {
        let (tree, mut file) =
            (syntax::parse(if self.owns(path) { text } else { "" }), TestFile::default());
        let members =
            tree.all(&[&TYPES[..], &["method_declaration", "field_declaration"]].concat());
        for node in members
            .into_iter()
            .filter(|own| enclosing(*own, &["block", "object_creation_expression"]).is_none())
        {
            let name = tree.field(node.child_by_field_name("declarator").unwrap_or(node), "name");
            let definition =
                Definition::new(text, node, name, &TYPES, |own| own.kind().ends_with("comment"));
            let annotations = annotations(&tree, node);
            let is_old_test = name.starts_with("test")
                && node.kind() == "method_declaration"
                && text.contains("extends TestCase");
            if is_old_test || annotations.iter().any(|(name, _)| TESTS.contains(name)) {
                file.tests.push(definition);
            } else if TYPES.contains(&node.kind())
                || (annotations.is_empty() && !HOOKS.contains(&name))
            {
                file.helpers.push(definition);
            }
            let skips = annotations.iter().filter(|(name, _)| SKIPS.contains(name));
            file.skips.extend(
                skips.map(|(_, own)| Skip {
                    annotation: own.byte_range(),
                    covers: node.byte_range(),
                }),
            );
        }
        file
    }

    fn build(
        &self,
        exercise: &Exercise,
        sources: &Sources,
        tests: &Files,
        job: Job,
    ) -> Result<Program> {
        let mut program = build::build(exercise, &sources.files, Some(tests), job)?;
        let mut data = tests.clone();
        data.retain(|path, _| !self.owns(path));
        testing::add_data(&mut program, &data, &testing::folder(exercise, self));
        Ok(program)
    }

    fn import(&self, assignment: &mut Imported) -> Result<toml::Table> {
        Ok(toml::Table::from_iter([("jars".into(), import::jars_for(assignment)?.into())]))
    }
}

pub fn uses_junit_4(code: &str) -> bool {
    ["org.junit.Test", "org.junit.*", "junit.framework."].iter().any(|sign| code.contains(sign))
}

/// What the driver needs to know of a suite, with the classes that run its frameworks.
pub fn settings(project: &Project, tests: &Files, jar: Option<&Path>) -> Result<Value> {
    let code: String = tests.iter().map(|(_, text)| text).collect();
    let runners = [
        (code.contains("org.junit.jupiter"), "JUnit5", include_str!("junit/JUnit5.java")),
        (uses_junit_4(&code), "JUnit4", include_str!("junit/JUnit4.java")),
    ];
    let runners: Vec<_> =
        runners.into_iter().filter(|own| own.0).map(|(_, name, text)| (name, text)).collect();
    let Compiled::Classes(classes) =
        compile(runners.iter().copied(), jar, &CacheFolder::of_programs()?)?
    else {
        return Err(Error::input(
            "the tests need JUnit, which `jars` in [language.java] lacks. Add `junit:junit:4.13.2` for JUnit 4, or \
             for JUnit 5 `org.junit.jupiter:junit-jupiter:5.10.5` and `org.junit.platform:junit-platform-launcher:1.10.5`.",
        ));
    };
    let units = project.units.iter().filter(|unit| unit.origin == Origin::Test);
    let files: Files =
        units.flat_map(|unit| unit.classes.keys().map(|class| (class, &unit.path))).collect();
    Ok(
        json!({"files": files, "runners": classes, "frameworks": runners.iter().map(|own| own.0).collect::<Vec<_>>()}),
    )
}

/// Each annotation of a class or a member, with its simple name.
fn annotations<'a, 't>(tree: &Tree<'a>, node: Node<'t>) -> Vec<(&'a str, Node<'t>)> {
    let modifiers = node.child(0).filter(|first| first.kind() == "modifiers");
    let all = modifiers.map(children).unwrap_or_default().into_iter();
    all.map(|own| (simple_name(tree.field(own, "name")), own)).collect()
}
