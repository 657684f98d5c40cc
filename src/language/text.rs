//! The `Language` of an exercise that has written questions and no code.

use super::{
    Blocks, Descriptor, Function, Installed, Job, Language, Launch, Outline, Program, Selection,
};
use crate::base::error::Result;
use crate::base::files::Files;
use crate::base::notation::Signature;
use crate::base::terms::Terms;
use crate::language::Sources;
use crate::model::exercise::Exercise;

static DESCRIPTOR: Descriptor = Descriptor {
    id: "text",
    name: "text",
    ending: ".md",
    comment: "",
    openings: &[],
    placeholders: &[],
    keywords: "",
    tools_files: &[],
    supplied_files: &[],
    own_keys: &[],
    build_output: "",
    template: include_dir::Dir::new("", &[]),
    installer: "",
    grammar: None,
    advice: "",
    fixes: "",
    blocks: Blocks::Indentation,
    has_file_per_class: false,
    has_top_level_variables: false,
    has_access_rules: false,
    terms: Terms::USUAL,
    leaves_a_process: false,
    release_numbers: 0,
    frame_prefix: str::to_owned,
    jplag_id: "text",
};

pub struct Text;

impl Language for Text {
    fn descriptor(&self) -> &'static Descriptor {
        &DESCRIPTOR
    }

    fn owns(&self, _: &str) -> bool {
        false
    }

    fn installed(&self) -> Result<Installed> {
        Ok(Installed { path: Default::default(), version: String::new() })
    }

    fn starter(&self, _: &Exercise) -> Result<Files> {
        Ok(Files::default())
    }

    fn build(&self, _: &Exercise, _: &Sources, _: Job) -> Result<Program> {
        Ok(Program::new(Launch::Absent))
    }

    fn select(&self, _: &Exercise, _: &Files) -> Result<Selection> {
        Ok(Selection::default())
    }

    fn survey(&self, _: &Files) -> Outline {
        Outline::default()
    }

    fn spelling(&self, _: &Signature, _: Option<&Function>) -> Option<String> {
        None
    }
}
