//! Reading a submission, to find its errors and its functions. The driver reads it again to run it.

use super::linker::{Code, Source};
use super::parser::{self, Reading};
use super::syntax::{self, SyntaxError};
use super::{DESCRIPTOR, ID, Pseudocode};
use crate::base::error::Result;
use crate::base::files::{self, Files};
use crate::language::{Executable, Function, Launch, Outline, Profile, Program, Sources, select};
use crate::model::exercise::{Exercise, Wording};
use crate::model::report::Diagnostic;

pub fn build(exercise: &Exercise, sources: &Sources, profile: Profile) -> Result<Program> {
    let own = own_files(exercise, &sources.files);
    let main = main_file(exercise, &own)?;
    let (first, others): (Vec<_>, Vec<_>) = own.iter().partition(|(path, _)| Some(*path) == main);
    let (supplied, adapter) =
        (select::candidates(&DESCRIPTOR, &exercise.supplied(ID)), adapter(exercise));
    let source = |is_adapter| {
        move |(path, text): (&str, &str)| Source {
            path: path.into(),
            text: text.into(),
            is_adapter,
        }
    };
    let in_order = (first.into_iter().chain(supplied.iter()).map(source(false)))
        .chain(adapter.iter().map(source(true)))
        .chain(others.into_iter().map(source(false)));

    let (manifest, wording) = (&exercise.manifest, Wording::new(&exercise.manifest, ID));
    let most_kib =
        manifest.checks().map(|(_, own)| own.limits.over(manifest.limits).output_kib).max();
    let code = Code {
        files: in_order.collect(),
        classes: wording
            .names
            .values()
            .filter_map(|name| Some(name.split_once('.')?.0.into()))
            .collect(),
        reading: if profile == Profile::Strict { Reading::Strict } else { Reading::Loose },
        most_output_bytes: (most_kib.unwrap_or(manifest.limits.output_kib).get() as usize) << 10,
    };
    let errors = code.files.iter().flat_map(|file| {
        parser::parse(&file.text, code.reading)
            .errors
            .into_iter()
            .map(|error| diagnostic(file, &error))
    });
    Ok(Program {
        diagnostics: errors.collect(),
        wording,
        can_reset: true,
        own_files: own.clone(),
        ..Program::new(Launch::hosted(Executable::built_in(&Pseudocode)?, &serde_json::json!(code)))
    })
}

/// The source files, without any spare copy of the starter.
pub fn own_files(exercise: &Exercise, files: &Files) -> Files {
    let (all, stub) = (select::candidates(&DESCRIPTOR, files), exercise.stub(ID));
    let worked: Files = all.iter().filter(|(_, text)| !select::is_starter(text, &stub)).collect();
    let is_kept = |(path, _): &(&str, &str)| worked.is_empty() || worked.get(path).is_some();
    all.iter().filter(is_kept).collect()
}

/// The one that is named as the starter's is, or else the one in the fewest folders.
fn main_file<'a>(exercise: &Exercise, own: &'a Files) -> Result<Option<&'a str>> {
    let stub = exercise.stub(ID);
    let rank = |(path, text): select::File| {
        let is_named = stub.paths().any(|own| files::name_of(own) == files::name_of(path));
        let has_no_statements = parser::parse(text, Reading::Loose).statements.is_empty();
        (!is_named, path.matches('/').count(), has_no_statements)
    };
    // Files of definitions alone add to each other, and are no rivals.
    let has_statements = |text: &str| !parser::parse(text, Reading::Loose).statements.is_empty();
    select::best(own.iter(), rank, has_statements)
}

/// A copy of a bundled exercise that has no adapter of its own uses the original's.
fn adapter(exercise: &Exercise) -> Files {
    let own = exercise.adapter(ID, DESCRIPTOR.ending);
    let original = exercise.original().filter(|_| own.is_empty());
    let found = original.map_or(own, |original| {
        original.files().under(ID).iter().filter(|(path, _)| !path.contains('/')).collect()
    });
    found.inside("grader_adapter")
}

/// Pseudocode has no toolchain to overrule a person, so code that cannot be read is not wrong.
fn diagnostic(file: &Source, error: &SyntaxError) -> Diagnostic {
    let diagnostic = Diagnostic::at_byte(&file.path, &file.text, error.at, &error.message);
    let line = file.text.lines().nth(diagnostic.line.unwrap_or(1) - 1).unwrap_or_default();
    let line = crate::base::text::words::clipped(line.trim(), 80).replace('`', "");
    let why = super::for_a_person(&format!("in `{line}`, {}", error.message));
    Diagnostic { is_remark: error.is_remark, ..diagnostic.needing(Some(why)) }
}

pub fn outline(files: &Files) -> Outline {
    let mut outline = Outline::default();
    for (path, text) in files.iter() {
        let file = parser::parse(text, Reading::Loose);
        let methods = file
            .classes
            .iter()
            .flat_map(|class| class.methods.iter().map(|own| (Some(&class.name), own)));
        let all = file.functions.iter().map(|own| (own.owner.as_ref(), own)).chain(methods);
        outline.functions.extend(all.map(|(owner, own)| described(own, owner, (path, text))));
    }
    outline
}

fn described(
    function: &syntax::Function,
    owner: Option<&syntax::Name>,
    (path, text): select::File,
) -> Function {
    let indent = &text
        [text[..function.bytes.start].trim_end_matches([' ', '\t']).len()..function.bytes.start];
    let lines =
        text[function.bytes.clone()].lines().map(|line| line.strip_prefix(indent).unwrap_or(line));
    Function {
        name: function.name.to_string(),
        owner: owner.map(ToString::to_string),
        is_method: owner.is_some(),
        is_public: !function.is_private,
        file: path.to_owned(),
        line: function.line,
        text: lines.collect::<Vec<_>>().join("\n"),
        uses: function.uses.clone(),
        loops: function.loops.clone(),
        ..Function::default()
    }
}
