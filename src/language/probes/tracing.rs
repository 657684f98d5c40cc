//! The traced build: a step before each line, with every variable that the compiler lets it read.

use std::collections::{HashMap, HashSet};

use tree_sitter::Node;

use super::wraps::{self, labelled};
use super::{Builder, Probes, line_probes};
use crate::base::error::Result;
use crate::base::files::Files;
use crate::language::Program;
use crate::language::tree::{Tree, descendants, enclosing};
use crate::language::variables::Variables;
use crate::model::report::Diagnostic;

const MOST_ROUNDS: usize = 8;
/// From this round on, a variable that does not compile at one step is left out of all the later ones.
const FIRST_STRICT_ROUND: usize = 3;

pub struct Place<'a> {
    pub file: usize,
    /// 0 stands for the line that ran last.
    pub line: usize,
    pub function: &'a str,
}

/// The additions to one file that the compiler has rejected. Each is known by a byte of the file:
/// for a variable, its declaration.
#[derive(Default)]
struct Rejected {
    /// With the byte of the step at which it was rejected.
    once: HashSet<[usize; 2]>,
    /// With the byte from which on it is left out.
    onward: HashMap<usize, usize>,
    /// Values that can only be named by their type.
    opaque: HashSet<usize>,
    is_everything: bool,
}

/// Writes the additions to one file.
pub struct Tracer<'a> {
    pub tree: &'a Tree<'a>,
    probes: &'a dyn Probes,
    variables: Variables<'a>,
    file: usize,
    rejected: &'a Rejected,
}

pub fn build(builder: &Builder, probes: &dyn Probes) -> Result<Option<Program>> {
    let mut rejected: Vec<Rejected> = builder.own.iter().map(|_| Rejected::default()).collect();
    for round in 0..=MOST_ROUNDS {
        let files = builder.own.iter().zip(&rejected).enumerate();
        let files = files.map(|(file, ((path, text), rejected))| {
            (path, traced(builder, probes, (file, text), rejected))
        });
        let files: Files = files.collect();
        let (program, is_built) = builder.build(&files)?;
        if is_built || rejected.iter().all(|own| own.is_everything) {
            return Ok(is_built.then_some(program));
        }
        let mut has_learnt = false;
        for ((path, text), rejected) in files.iter().zip(&mut rejected) {
            let labels = wraps::labels(text);
            for error in program.diagnostics.iter().filter(|own| own.file.as_deref() == Some(path))
            {
                log::debug!("a probe is rejected: {}", error.headline());
                has_learnt |= rejected.learn(error, &labels, round >= FIRST_STRICT_ROUND);
            }
        }
        if !has_learnt || round + 1 == MOST_ROUNDS {
            rejected.iter_mut().for_each(|own| own.is_everything = true);
        }
    }
    Ok(None)
}

fn traced(
    builder: &Builder,
    probes: &dyn Probes,
    (file, text): (usize, &str),
    rejected: &Rejected,
) -> String {
    let grammar = probes.grammar();
    let tree = grammar.parse(text);
    let variables = Variables::of(&tree, grammar, builder.language.descriptor().blocks);
    let tracer = Tracer { tree: &tree, probes, variables, file, rejected };
    let (watched, mut all) =
        (HashSet::<Node>::from_iter(builder.watched(&tree, grammar)), Vec::new());
    for node in descendants(tree.root()) {
        if watched.contains(&node) {
            let step = |near: Node, at, line| tracer.step("line", near, at, line);
            all.extend(line_probes(probes, (&tree, node), step));
        }
        if watched.contains(&node) || grammar.outermost_function(node).is_none() {
            all.extend(probes.trace(node, &tracer));
        }
    }
    wraps::applied(text, &all)
}

impl Rejected {
    /// False if the error is in no addition.
    fn learn(
        &mut self,
        error: &Diagnostic,
        labels: &[Option<[usize; 2]>],
        is_strict: bool,
    ) -> bool {
        let label = |line: &usize| labels.get(*line).copied().flatten();
        // Reading a reference keeps its borrow alive, and the error is then where that gets in the way.
        let related = error.related_lines.iter().find_map(label);
        let Some([id, at]) = related.or(error.line.as_ref().and_then(label)) else { return false };
        if error.message.contains("Debug") && self.opaque.insert(id) {
            return true;
        }
        // rustc reports only one use of a moved value.
        if is_strict || related.is_some() || error.message.contains("moved") {
            self.onward.entry(id).and_modify(|from| *from = at.min(*from)).or_insert(at);
        }
        self.once.insert([id, at]);
        true
    }

    fn has(&self, [id, at]: [usize; 2]) -> bool {
        self.is_everything
            || self.once.contains(&[id, at])
            || self.onward.get(&id).is_some_and(|from| at >= *from)
    }
}

impl Tracer<'_> {
    /// The step for `line`. It shows the variables at the byte `at`, of the function that holds `near`.
    pub fn step(&self, kind: &str, near: Node, at: usize, line: usize) -> String {
        self.probes.step(kind, &self.place(near, line), &self.variables(near, at))
    }

    pub fn place(&self, near: Node, line: usize) -> Place<'_> {
        let functions = self.probes.grammar().functions;
        let function =
            Some(near).filter(|own| functions.contains(&own.kind())).or(enclosing(near, functions));
        Place {
            file: self.file,
            line,
            function: function.map_or("", |own| self.tree.field(own, "name")),
        }
    }

    /// A closure shows only its own variables, since reading others would capture them.
    pub fn variables(&self, near: Node, at: usize) -> String {
        let owner = self.owner(near).map(|own| own.start_byte());
        let own = self.variables.at(at).into_iter().filter(|own| own.owner == owner);
        let own = own.map(|own| (own.name, own.declared_at));
        let receiver =
            self.owner(near).and_then(|own| Some((self.probes.receiver(own)?, own.start_byte())));
        let all = receiver.into_iter().chain(own);
        all.map(|(name, id)| {
            self.optional([id, at], |is_opaque| self.probes.variable(name, is_opaque))
        })
        .collect()
    }

    /// The function or closure that is `node` or holds it.
    pub fn owner<'t>(&self, node: Node<'t>) -> Option<Node<'t>> {
        self.probes.grammar().owner(node)
    }

    /// An addition that is left out if it does not compile. `label` is a byte that tells it from
    /// others, and the byte where it goes. `code` is told whether to name a value by its type.
    pub fn optional(&self, label: [usize; 2], code: impl FnOnce(bool) -> String) -> String {
        match self.rejected.has(label) {
            true => String::new(),
            false => labelled(label, &code(self.rejected.opaque.contains(&label[0]))),
        }
    }
}
