//! Getting round compile errors, so that only the checks which reach one lose marks.
//!
//! The smallest piece that holds an error is taken out. A function's body gives way to a trap: a
//! statement that ends the call and names the error. A language says where its pieces are, and in
//! what order to try them.

use std::ops::Range;

use super::braces;
use crate::base::error::Result;
use crate::model::report::Diagnostic;

/// A compiler finds errors in rounds: syntax, then names and types, then flow or borrowing. Each
/// file that is given up takes a round too.
const MOST_ROUNDS: usize = 16;

pub struct CompileError {
    pub diagnostic: Diagnostic,
    /// The byte of the diagnostic's file at which it starts.
    pub offset: usize,
    /// What kind of error it is, in the compiler's terms: rustc's code, or javac's whole message.
    pub kind: String,
}

/// What came of compiling once, and of repairing any errors.
pub enum Round<T> {
    Built(T),
    Repaired,
    Hopeless,
}

/// Compiles and repairs until the code builds, or nothing more can be done.
pub fn until_built<T>(mut round: impl FnMut() -> Result<Round<T>>) -> Result<Option<T>> {
    for _ in 0..MOST_ROUNDS {
        match round()? {
            Round::Built(built) => return Ok(Some(built)),
            Round::Repaired => {}
            Round::Hopeless => break,
        }
    }
    Ok(None)
}

/// A piece of a file to take out.
#[derive(Default)]
pub struct Piece {
    pub range: Range<usize>,
    /// The text before and after the trap that takes its place. With `None`, nothing does.
    pub around_trap: Option<[String; 2]>,
    /// The name that it defines or imports. `*` may be any name.
    pub name: Option<String>,
    /// Whether its further errors only follow from the first, and so are not reported.
    pub has_one_error: bool,
}

impl Piece {
    pub fn removed(range: Range<usize>) -> Self {
        Self { range, ..Self::default() }
    }

    pub fn trapped(range: Range<usize>) -> Self {
        Self { range, around_trap: Some(Default::default()), ..Self::default() }
    }
}

/// New text for a range of a file.
pub struct Change {
    pub file: String,
    pub range: Range<usize>,
    pub text: String,
}

impl Change {
    /// A change to the file that `error` is in.
    pub fn new(error: &CompileError, range: Range<usize>, text: String) -> Self {
        Self { file: error.diagnostic.file.clone().unwrap_or_default(), range, text }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.file == other.file
            && (self.range == other.range
                || (self.range.start < other.range.end && other.range.start < self.range.end))
    }
}

/// Whether an error only follows from the loss of a name, which was taken out for the diagnostic.
type Follows = fn(&CompileError, &str, &Diagnostic) -> bool;

/// The errors that have been worked around so far. A trap names one by its index.
#[derive(Clone)]
pub struct Repairs {
    pub diagnostics: Vec<Diagnostic>,
    /// Each name that was taken out, with the error that is to blame.
    pub lost_names: Vec<(String, usize)>,
    trap: fn(usize) -> String,
    follows: Follows,
}

impl Repairs {
    pub fn new(trap: fn(usize) -> String, follows: Follows) -> Self {
        Self { diagnostics: Vec::new(), lost_names: Vec::new(), trap, follows }
    }

    /// Takes out the piece that `find` gives for each error. `find` is also told whether the error
    /// only follows from an earlier repair.
    pub fn take_out<'e>(
        &mut self,
        errors: impl IntoIterator<Item = &'e CompileError>,
        find: impl Fn(&CompileError, bool) -> Option<Piece>,
    ) -> Vec<Change> {
        let (mut changes, mut explained) = (Vec::<Change>::new(), Vec::new());
        for error in errors {
            let Some(piece) = find(error, self.cause_of(error).is_some()) else { continue };
            let place = (&error.diagnostic.file, piece.range.clone());
            if explained.contains(&place) {
                continue;
            }
            let blame = self.record(error);
            // Code that needs a missing package or a newer version may be right in all else.
            if piece.has_one_error || self.diagnostics[blame].needs.is_some() {
                explained.push(place);
            }
            self.lost_names.extend(piece.name.map(|name| (name, blame)));
            let trap = |[before, after]: [String; 2]| before + &(self.trap)(blame) + &after;
            let text = piece.around_trap.map(trap).unwrap_or_default();
            let change = Change::new(error, piece.range, text);
            if !changes.iter().any(|other| other.overlaps(&change)) {
                changes.push(change);
            }
        }
        changes
    }

    /// The trap for `body`, whose brackets do not pair up. Only the `first` error in `text` is
    /// recorded, since the rest follow from it.
    pub fn trap_unbalanced(
        &mut self,
        text: &str,
        body: &Range<usize>,
        first: &CompileError,
    ) -> String {
        let file = first.diagnostic.file.as_deref().unwrap_or_default();
        self.diagnostics.push(match braces::blame(text, body, first.offset) {
            Some((offset, message)) => Diagnostic::at_byte(file, text, offset, message),
            None => first.diagnostic.clone(),
        });
        (self.trap)(self.diagnostics.len() - 1)
    }

    /// Records `error` and returns its index, or that of the earlier error which it follows from.
    pub fn record(&mut self, error: &CompileError) -> usize {
        let Diagnostic { file, line, message, .. } = &error.diagnostic;
        // An error in a function's first line is met again once its body has been taken out.
        let is_same =
            |own: &Diagnostic| (&own.file, &own.line, &own.message) == (file, line, message);
        let earlier = self.cause_of(error).or_else(|| self.diagnostics.iter().position(is_same));
        earlier.unwrap_or_else(|| {
            self.diagnostics.push(error.diagnostic.clone());
            self.diagnostics.len() - 1
        })
    }

    /// The earlier error whose repair has caused this one, if any.
    pub fn cause_of(&self, error: &CompileError) -> Option<usize> {
        let mut lost = self.lost_names.iter();
        let cause =
            lost.find(|(name, blame)| (self.follows)(error, name, &self.diagnostics[*blame]));
        cause.map(|(_, blame)| *blame)
    }
}
