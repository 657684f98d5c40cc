//! Pseudocode: the exam board's, and the loose styles that it allows. The grader is its interpreter.

mod build;
mod driver;
mod edits;
mod interpreter;
mod lexer;
mod linker;
mod parser;
mod syntax;
mod value;

use include_dir::include_dir;

use super::{
    Answer, Blocks, Descriptor, Executable, Function, Installed, Job, Language, Outline, Program,
    Selection, Sources, TokenEdit,
};
use crate::base::error::{Error, Result};
use crate::base::files::Files;
use crate::base::notation::{Kind, Signature};
use crate::base::terms::Terms;
use crate::model::exercise::Exercise;
use parser::Reading;

const ID: &str = "pseudocode";

static DESCRIPTOR: Descriptor = Descriptor {
    id: ID,
    name: "pseudocode",
    ending: ".pseudo",
    comment: "//",
    openings: &[
        "endfunction",
        "endprocedure",
        "end function",
        "end procedure",
        "ENDFUNCTION",
        "ENDPROCEDURE",
    ],
    placeholders: &["TODO"],
    keywords: "and array break byref byval case class const continue default div do else elseif end \
        endclass endfor endfunction endif endprocedure endswitch endwhile false for function global if in \
        inherits mod new next not null or private procedure public repeat return step super switch then this \
        throw to true until while",
    tools_files: &[],
    supplied_files: &[],
    own_keys: &[],
    build_output: "",
    template: include_dir!("$CARGO_MANIFEST_DIR/src/language/pseudocode/template"),
    installer: "",
    grammar: None,
    advice: include_str!("advice.toml"),
    fixes: "",
    blocks: Blocks::Words,
    has_file_per_class: false,
    has_top_level_variables: true,
    has_access_rules: false,
    terms: Terms::USUAL,
    leaves_a_process: false,
    release_numbers: 0,
    frame_prefix,
    jplag_id: "text",
};

pub struct Pseudocode;

impl Language for Pseudocode {
    fn descriptor(&self) -> &'static Descriptor {
        &DESCRIPTOR
    }

    fn tokens<'t>(&self, text: &'t str) -> Vec<&'t str> {
        let all = lexer::tokens(text).into_iter().map(|token| &text[token.start..token.end]);
        all.filter(|token| !token.trim().is_empty()).collect()
    }

    fn token_edits(&self, text: &str) -> Vec<TokenEdit> {
        edits::all(text)
    }

    fn installed(&self) -> Result<Installed> {
        Ok(Installed {
            path: Executable::built_in(self)?.path,
            version: env!("CARGO_PKG_VERSION").into(),
        })
    }

    fn build(&self, exercise: &Exercise, sources: &Sources, job: Job) -> Result<Program> {
        build::build(exercise, sources, job.profile)
    }

    fn runtime(&self, _: &Exercise) -> Result<Option<Executable>> {
        Executable::built_in(self).map(Some)
    }

    fn serve(&self) -> Result<()> {
        driver::serve().map_err(|cause| Error::Machine(format!("cannot run pseudocode: {cause}")))
    }

    fn select(&self, exercise: &Exercise, files: &Files) -> Result<Selection> {
        Ok(Selection { own: build::own_files(exercise, files), ..Selection::default() })
    }

    fn survey(&self, files: &Files) -> Outline {
        build::outline(files)
    }

    fn spelling(&self, signature: &Signature, found: Option<&Function>) -> Option<String> {
        let name = found.map_or(&signature.name, |found| &found.name);
        match (signature.kind, &signature.owner) {
            (Kind::Program, _) => None,
            (Kind::Constructor, _) => Some(format!("{}.{}", signature.name, syntax::CONSTRUCTOR)),
            (_, Some(owner)) => Some(format!("{owner}.{name}")),
            (_, None) => Some(name.clone()),
        }
    }

    fn is_well_formed(&self, text: &str) -> bool {
        parser::parse(text, Reading::Loose).errors.iter().all(|error| error.is_remark)
    }

    /// It has a word that only pseudocode has, such as `then` or `endif`.
    fn resembles(&self, answer: &Answer) -> bool {
        parser::has_block_words(answer.text)
    }

    /// The file is named after the class, so that a bare method is that class's.
    fn around(&self, _: &Exercise, answer: &Answer) -> Files {
        let class = answer.class().unwrap_or("answer");
        Files::from_iter([(format!("{class}{}", self.ending()), answer.text)])
    }
}

fn frame_prefix(path: &str) -> String {
    format!("at {path}:")
}

/// Words that follow "needs", for code that was not understood.
fn for_a_person(why: &str) -> String {
    format!("a person to read it: {why}")
}

#[cfg(test)]
mod tests;
