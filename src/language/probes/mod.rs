//! Builds of a student's code that can be watched: a traced one, and one with many variants.
//!
//! Python's driver needs neither. For a compiled language, probes are added to a copy of the source.
//! The compiler decides which of them fit, and those that it rejects are left out. No mark ever
//! comes from such a build.

mod tracing;
mod variants;
mod wraps;

use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use tree_sitter::Node;

pub use tracing::{Place, Tracer};
pub use wraps::Wrap;

use super::fixes::Fix;
use super::tree::{Tree, descendants, line_of, lineage};
use super::{CacheFolder, Grammar, Job, Language, Launch, Profile, Program, Sources};
use crate::base::error::Result;
use crate::base::files::Files;
use crate::base::protocol::Probe;
use crate::model::exercise::Exercise;

const SMALL_BATCH: usize = 150;
const MOST_PROCESSES: usize = 4;

/// The code that a compiled language adds, and where it can go.
pub trait Probes: Sync {
    fn grammar(&self) -> &'static Grammar;

    /// How a probe goes before `node`, if that is a statement.
    fn slot(&self, tree: &Tree, node: Node) -> Option<Slot>;

    /// The part of a function's body that other statements may be put around.
    fn inside(&self, body: Node) -> Range<usize> {
        body.start_byte() + 1..body.end_byte() - 1
    }

    /// The text around a loop's body, for `probe` to run at the end of each turn.
    fn after_each_turn(&self, probe: &str) -> [String; 2];

    /// A statement that reports a line's coverage, and stops code that is out of time.
    fn cover(&self, file: usize, line: usize) -> String;

    /// A statement that only stops code that is out of time.
    fn tick(&self) -> &'static str;

    /// A statement that records a step. `variables` is what [`Self::variable`] gave for each.
    fn step(&self, kind: &str, place: &Place, variables: &str) -> String;

    fn variable(&self, name: &str, is_by_type: bool) -> String;

    /// The name of the object whose method holds `node`, if no parameter declares it.
    fn receiver(&self, _node: Node) -> Option<&'static str> {
        None
    }

    /// What else a traced build needs at `node`: calls, returns and prints.
    fn trace(&self, node: Node, tracer: &Tracer) -> Vec<Wrap>;

    /// The most variants to compile at once.
    fn largest_batch(&self) -> usize;

    /// Whether the compiler's parser would reject `node`, though the grammar allows it.
    fn is_a_syntax_error(&self, _node: Node) -> bool {
        false
    }

    /// How `node` can be switched for its variants, if it can.
    fn form(&self, tree: &Tree, node: Node) -> Option<Form>;

    /// The text around the original. `arms` is what [`Self::arm`] gave for each of `variants`.
    fn switch(&self, form: Form, variants: Range<usize>, arms: &str) -> [String; 2];

    fn arm(&self, form: Form, variant: usize, code: &str) -> String;

    /// What is needed at `node`, so that one variant cannot cause an error outside itself.
    fn for_variants(&self, _: &Tree, _node: Node) -> Option<Wrap> {
        None
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Slot {
    InBlock,
    /// It stands alone, as the body of an `if` may, so it needs braces.
    Alone,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    Statement,
    Expression,
}

/// Makes the builds for one piece of work.
pub struct Builder<'a> {
    pub language: &'static dyn Language,
    pub exercise: &'a Exercise,
    pub sources: &'a Sources,
    /// The tests to build with, if they are what is to be run.
    pub tests: Option<&'a Files>,
    /// The work as it is marked.
    pub plain: Arc<Program>,
    /// The files to watch, in the order in which events number them.
    pub own: Files,
    pub cache: &'a CacheFolder,
}

pub struct Variants {
    pub program: Arc<Program>,
    /// The probe that runs the code with none of the fixes.
    pub unfixed: Probe,
    /// The probe that runs each fix, unless it does not compile. The last fixes may have been put off.
    pub fixed: Vec<Option<Probe>>,
}

impl Builder<'_> {
    /// `None` if the code does not compile with probes in it.
    pub fn traced(&self) -> Result<Option<Arc<Program>>> {
        match self.language.probes() {
            Some(probes) => Ok(tracing::build(self, probes)?.map(Arc::new)),
            None => Ok(Some(self.plain.clone())),
        }
    }

    /// A program that can run `code`, which is a version of [`Self::own`], with any one of `fixes`.
    /// `None` if it does not compile, or has not done so by the `deadline`.
    pub fn variants(
        &self,
        code: &Files,
        fixes: &[Fix],
        deadline: Option<Instant>,
    ) -> Result<Option<Variants>> {
        if let Some(probes) = self.language.probes() {
            return variants::build(self, probes, (code, fixes), deadline);
        }
        let probe = |edited: Files| Probe { edited, ..self.probe() };
        let fixed = fixes.iter().map(|fix| Some(probe(fix.applied_to(code)))).collect();
        Ok(Some(Variants { program: self.plain.clone(), unfixed: probe(code.clone()), fixed }))
    }

    /// How many fixes to ask for next. The first are the likeliest, so they come in a small batch.
    pub fn batch_size(&self, tried: usize) -> usize {
        self.language
            .probes()
            .map_or(SMALL_BATCH, |own| (SMALL_BATCH + tried).min(own.largest_batch()))
    }

    /// How many processes are worth starting. A JVM takes longer to warm up than it would save.
    pub fn most_processes(&self) -> usize {
        let is_hosted = matches!(self.plain.launch, Launch::Hosted { .. });
        if is_hosted && self.language.probes().is_some() { 1 } else { MOST_PROCESSES }
    }

    /// A probe that names the files, and asks for nothing.
    pub fn probe(&self) -> Probe {
        Probe { files: self.own.paths().map(str::to_owned).collect(), ..Probe::default() }
    }

    /// Builds the work with `probed` in place of its files. If that fails, the program has the errors.
    fn build(&self, probed: &Files) -> Result<(Program, bool)> {
        let mut sources = self.sources.clone();
        sources.files.extend(probed.iter());
        let job = Job { profile: Profile::Probed, cache: self.cache };
        let program = match self.tests {
            Some(tests) => {
                super::build_tests(self.language, self.exercise, (&sources, tests), job)?
            }
            None => super::build_as(self.language, self.exercise, &sources, job)?,
        };
        let is_built =
            program.diagnostics.is_empty() && !matches!(program.launch, Launch::NotBuilt);
        Ok((program, is_built))
    }

    /// The nodes that may get probes: those in a function that the student has worked on.
    fn watched<'t>(&self, tree: &'t Tree, grammar: &Grammar) -> Vec<Node<'t>> {
        let (descriptor, stub) =
            (self.language.descriptor(), self.exercise.stub(self.language.id()));
        let functions = tree.all(grammar.functions).into_iter().filter(|function| {
            let text = tree.text_of(*function);
            grammar.outermost_function(*function) == Some(*function)
                && !lineage(*function).any(|own| (grammar.is_scaffolding)(tree, own))
                && !(descriptor.is_task(text) && stub.iter().any(|(_, own)| own.contains(text)))
        });
        functions.flat_map(descendants).collect()
    }
}

/// Puts `probe` before `node` if it is a statement, and after each turn if it is a loop. `probe` is
/// given a node whose variables are in scope there, the byte to look them up at, and the line.
fn line_probes(
    probes: &dyn Probes,
    (tree, node): (&Tree, Node),
    probe: impl Fn(Node, usize, usize) -> String,
) -> Vec<Wrap> {
    let mut wraps = Vec::new();
    let is_loop = |own: &Node| probes.grammar().is_loop(*own);
    if let Some(the_loop) =
        node.parent().filter(|own| is_loop(own) && own.child_by_field_name("body") == Some(node))
    {
        let header = the_loop.child_by_field_name("condition").unwrap_or(the_loop);
        let probe = probe(the_loop, node.start_byte(), line_of(header));
        wraps.push(Wrap::new(node.byte_range(), probes.after_each_turn(&probe)));
    }
    if let Some(slot) = probes.slot(tree, node) {
        let probe = probe(node.parent().unwrap_or(node), node.start_byte(), line_of(node));
        wraps.push(Wrap::new(
            node.byte_range(),
            match slot {
                Slot::InBlock => [probe, String::new()],
                Slot::Alone => [format!("{{ {probe}"), " }".into()],
            },
        ));
    }
    wraps
}
