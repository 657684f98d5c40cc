//! What stands for a language in an exercise of written questions alone.

use super::{Function, Installed, Job, Language, Launch, Outline, Program};
use crate::base::error::Result;
use crate::base::files::Files;
use crate::base::notation::Signature;
use crate::language::Sources;
use crate::model::exercise::Exercise;

pub struct Text;

impl Language for Text {
    fn id(&self) -> &'static str {
        "text"
    }

    fn name(&self) -> &'static str {
        "text"
    }

    fn ending(&self) -> &'static str {
        ".md"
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

    fn outline(&self, _: &Exercise, _: &Sources) -> Result<Outline> {
        Ok(Outline::default())
    }

    fn survey(&self, _: &Files) -> Outline {
        Outline::default()
    }

    fn spelling(&self, _: &Signature, _: Option<&Function>) -> Option<String> {
        None
    }

    fn grammar(&self) -> tree_sitter::Language {
        unreachable!("it owns no file to parse")
    }
}
