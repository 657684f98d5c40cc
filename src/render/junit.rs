//! JUnit XML, for CI systems. Marks go in `properties`.

use std::io;

use quick_xml::Writer;
use quick_xml::events::BytesText;

use super::text;
use crate::base::text::harmless;
use crate::model::report::{CheckReport, Report, Status};

type Xml = Writer<Vec<u8>>;

pub struct Suite {
    pub name: String,
    pub properties: Vec<(&'static str, String)>,
    pub cases: Vec<TestCase>,
    pub output: String,
}

pub struct TestCase {
    pub name: String,
    pub properties: Vec<(&'static str, String)>,
    pub status: Status,
    pub message: String,
    pub details: String,
}

pub fn render(report: &Report) -> String {
    let suites = report.parts.iter().enumerate().map(|(index, part)| Suite {
        name: format!("{}.{}", report.exercise, part.id),
        properties: vec![
            ("score", part.score.to_string()),
            ("max", part.max.to_string()),
            ("seed", report.seed.to_string()),
            ("language", report.language.clone()),
            ("version", report.version.clone()),
        ],
        cases: report.checks_of(part).map(test_case).collect(),
        output: match index {
            0 => (text::diagnostics(&report.diagnostics, 50) + text::notes(report)).to_string(),
            _ => String::new(),
        },
    });
    document(&report.exercise, &suites.collect::<Vec<_>>())
}

fn test_case(check: &CheckReport) -> TestCase {
    let status = serde_json::json!(check.status);
    TestCase {
        name: check.id.clone(),
        properties: vec![
            ("score", check.score.to_string()),
            ("max", check.max.to_string()),
            ("status", status.as_str().unwrap_or_default().to_owned()),
        ],
        status: check.status,
        message: check.message.clone(),
        details: format!("{}\n{}", check.claim, text::check_details(check)),
    }
}

pub fn document(name: &str, suites: &[Suite]) -> String {
    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    let cases: Vec<&TestCase> = suites.iter().flat_map(|suite| &suite.cases).collect();
    counted(&mut xml, "testsuites", name, &cases, |xml| {
        suites.iter().try_for_each(|suite| write_suite(xml, suite))
    })
    .expect("writing to memory cannot fail");
    let body = String::from_utf8_lossy(xml.get_mut());
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{body}")
}

fn write_suite(xml: &mut Xml, suite: &Suite) -> io::Result<()> {
    let cases: Vec<&TestCase> = suite.cases.iter().collect();
    counted(xml, "testsuite", &suite.name, &cases, |xml| {
        write_properties(xml, &suite.properties)?;
        cases.iter().try_for_each(|case| write_case(xml, &suite.name, case))?;
        if !suite.output.is_empty() {
            xml.create_element("system-out").write_text_content(BytesText::new(&suite.output))?;
        }
        Ok(())
    })
}

/// Writes an element with counts of `cases`. `time` is always 0, to keep the file reproducible.
fn counted(
    xml: &mut Xml,
    element: &str,
    name: &str,
    cases: &[&TestCase],
    content: impl FnOnce(&mut Xml) -> io::Result<()>,
) -> io::Result<()> {
    let count = |status| cases.iter().filter(|case| case.status == status).count().to_string();
    let attributes = [
        ("name", &*harmless(name)),
        ("tests", &cases.len().to_string()),
        ("failures", &count(Status::Failed)),
        ("errors", &count(Status::Error)),
        ("skipped", &count(Status::NotRun)),
        ("time", "0"),
    ];
    xml.create_element(element).with_attributes(attributes).write_inner_content(content).map(drop)
}

fn write_case(xml: &mut Xml, suite: &str, case: &TestCase) -> io::Result<()> {
    let (name, suite) = (harmless(&case.name), harmless(suite));
    let attributes = [("name", &*name), ("classname", &suite), ("time", "0")];
    let element = xml.create_element("testcase").with_attributes(attributes);
    let written = element.write_inner_content(|xml| {
        write_properties(xml, &case.properties)?;
        let message = harmless(&case.message);
        let outcome = match case.status {
            Status::Passed => return Ok(()),
            Status::Review => xml.create_element("system-out"),
            Status::Failed => xml.create_element("failure").with_attribute(("message", &*message)),
            Status::NotRun => xml.create_element("skipped").with_attribute(("message", &*message)),
            Status::Error => xml.create_element("error").with_attribute(("message", &*message)),
        };
        outcome.write_text_content(BytesText::new(&harmless(&case.details))).map(drop)
    });
    written.map(drop)
}

fn write_properties(xml: &mut Xml, properties: &[(&str, String)]) -> io::Result<()> {
    let written = xml.create_element("properties").write_inner_content(|xml| {
        for (name, value) in properties {
            let attributes = [("name", *name), ("value", &harmless(value))];
            xml.create_element("property").with_attributes(attributes).write_empty()?;
        }
        Ok(())
    });
    written.map(drop)
}
