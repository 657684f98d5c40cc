//! Running the whole program with arguments, input and files, and judging all that it leaves.

use std::path::Path;

use regex::Regex;
use serde::Deserialize;
use serde_json::json;

use super::comparison::{Comparison, clipped};
use super::prompts;
use super::scenario::excerpt;
use crate::base::error::Result;
use crate::base::files::{self, Files};
use crate::base::protocol::Halt;
use crate::base::random::Choices;
use crate::base::sandbox::DataFiles;
use crate::base::text::{Text, words};
use crate::marking::runner::{
    Cause, Conversation, Counterexample, Example, IsWanted, Judged, Miss, Scenario, Violation,
    cannot_start,
};
use crate::model::exercise::run::{Content, ExitStatus, Expected};
use crate::model::exercise::{Check, Exercise, Ignored, Run};

const MAIN: &str = "main";

/// One check's runs.
pub struct Runs {
    id: String,
    runs: Vec<Run>,
    /// Those of the exercise's `files` that the runs use.
    files: Files,
}

#[derive(Deserialize)]
struct Reply {
    /// Its standard output.
    result: String,
    /// How many bytes it had printed at each read.
    #[serde(default)]
    reads: Vec<usize>,
    /// `None` if the process is ending, and its own status tells.
    exit: Option<i32>,
}

impl Runs {
    pub fn new(exercise: &Exercise, check: &Check) -> Result<Self> {
        let mut files = Files::default();
        for run in check.runs() {
            let refuse = |why: String| {
                exercise.error_at(&check.id, &format!("a run of {} {why}", check.id()))
            };
            flaw(run).map_or(Ok(()), |why| Err(refuse(why)))?;
            for name in run.exercise_files() {
                let bytes = exercise.files.bytes(&format!("files/{name}"));
                files.insert_bytes(
                    name,
                    &bytes.ok_or_else(|| {
                        refuse(format!("names files/{name}, which is missing. Add it."))
                    })?,
                );
            }
        }
        Ok(Self { id: check.id().to_owned(), runs: check.runs().to_vec(), files })
    }

    /// Each run has a process and a folder of its own.
    fn try_out(
        &self,
        run: &Run,
        usual: &Conversation,
        seed: u32,
    ) -> Result<(), Box<Counterexample>> {
        let failure =
            |cause, transcript| Box::new(Counterexample::new(cause, described(run), transcript));
        let folder = tempfile::tempdir()
            .map_err(|cause| failure(Cause::Halt(cannot_start(&cause)), Vec::new()))?;
        let mut given = DataFiles::default();
        for (path, content) in &run.files {
            match content {
                Content::Text(text) => given.add(vec![path.clone()], text.as_bytes()),
                Content::File { file } => {
                    given.add(vec![path.clone()], &self.files.bytes(file).unwrap_or_default())
                }
            }
        }
        let mut program = usual.program().with_command_line(&run.args, folder.path());
        // A file that was handed in must not pass for one that the program wrote.
        program.data =
            given.followed_by(&program.data.without(|path| run.writes.contains_key(path)));
        let mut conversation = usual.with_program(&program);
        let replied =
            conversation.call::<Reply>("call", request(run, usual.wording().name(MAIN), seed));
        let errors = conversation.printed().to_owned();
        let cause = match replied {
            Err(Halt::ScratchFull | Halt::ReplyTooLong) => Some(Cause::Halt(Halt::TooMuchOutput)),
            Err(halt) => Some(Cause::Halt(halt)),
            Ok(mut reply) => {
                reply.exit =
                    reply.exit.or_else(|| run.exit.and_then(|_| conversation.exit_status()));
                self.judge(run, &reply, &errors, folder.path()).err().map(Cause::Violation)
            }
        };
        cause.map_or(Ok(()), |cause| Err(failure(cause, conversation.take_transcript())))
    }

    fn judge(
        &self,
        run: &Run,
        reply: &Reply,
        errors: &str,
        folder: &Path,
    ) -> Result<(), Violation> {
        let (comparison, mut output) = (Comparison::ignoring(&run.ignore), &*reply.result);
        let mut start = 0;
        for (index, turn) in run.dialogue.iter().enumerate() {
            let end = reply.reads.get(index).copied();
            let said =
                reply.result.get(start..end.unwrap_or(reply.result.len())).unwrap_or_default();
            let when = match index.checked_sub(1).and_then(|last| run.dialogue[last].reply.as_ref())
            {
                Some(last) => format!("after the reply {}", quoted(last)),
                None => "at the start".to_owned(),
            };
            let Some(end) = end else {
                return Err(Violation::new(format!(
                    "The program should ask for input {when}, but ends."
                ))
                .showing((Text::default(), lines(said))));
            };
            match &turn.prompt {
                Some(Expected::Exactly(prompt)) => has_in_order(
                    &format!("The prompt {when}"),
                    std::slice::from_ref(prompt),
                    said,
                    &comparison,
                )?,
                Some(prompt) => {
                    self.meets(&format!("The prompt {when}"), prompt, said.as_bytes(), &comparison)?
                }
                None => {}
            }
            (start, output) = (end, reply.result.get(end..).unwrap_or_default());
        }
        if let Some(expected) = &run.output {
            let exact = if let Expected::Exactly(text) = expected { Some(&**text) } else { None };
            let fitted = ignores_prompts(run)
                .then(|| prompts::fitted(output, &reply.reads, exact, &comparison));
            self.meets(
                "The output",
                expected,
                fitted.as_deref().unwrap_or(output).as_bytes(),
                &comparison,
            )?;
        }
        if let Some(wanted) =
            run.exit.filter(|wanted| !reply.exit.is_some_and(|code| wanted.accepts(code)))
        {
            let wanted = if let ExitStatus::Code(code) = wanted {
                code.to_string()
            } else {
                "any but 0".into()
            };
            let actual = reply.exit.map_or("none: it did not end".into(), |code| code.to_string());
            return Err(
                Violation::new("The exit status is not as it should be.").showing((wanted, actual))
            );
        }
        if let Some(expected) = &run.errors {
            self.meets("Standard error", expected, errors.as_bytes(), &comparison)?;
        }
        for (path, expected) in &run.writes {
            let file = Some(folder.join(path))
                .filter(|own| own.symlink_metadata().is_ok_and(|own| own.is_file()));
            let bytes = file.and_then(|own| std::fs::read(own).ok());
            let bytes = bytes.ok_or(Violation::new(format!(
                "The program should write {path}, but there is no such file."
            )))?;
            self.meets(&format!("The file {path}"), expected, &bytes, &comparison)?;
        }
        Ok(())
    }

    /// `what` starts each sentence, as "The output" does.
    fn meets(
        &self,
        what: &str,
        expected: &Expected,
        bytes: &[u8],
        comparison: &Comparison,
    ) -> Result<(), Violation> {
        let actual = &String::from_utf8_lossy(bytes).replace("\r\n", "\n");
        let differs = || Violation::new(format!("{what} is not as it should be."));
        let equals = |wanted: &str| match comparison.is_same_output(wanted, actual) {
            true => Ok(()),
            false => Err(differs().showing(comparison.output_difference(wanted, actual))),
        };
        let conditions = match expected {
            Expected::Exactly(wanted) => return equals(wanted),
            Expected::Meeting(conditions) => conditions,
        };
        if let Some(wanted) = conditions
            .file
            .as_ref()
            .and_then(|name| self.files.bytes(name))
            .filter(|own| **own != *bytes)
        {
            str::from_utf8(&wanted).map_or(Err(differs()), |_| equals(&files::decode(&wanted)))?;
        }
        has_in_order(
            what,
            conditions.contains.as_ref().map_or(&[], |own| own.all()),
            actual,
            comparison,
        )?;
        let mut lacked = conditions.lacks.iter().flat_map(|own| own.all());
        if let Some(text) =
            lacked.find(|text| comparison.folded(actual).contains(&comparison.folded(text)))
        {
            return Err(Violation::new(format!("{what} should not have {}.", quoted(text)))
                .showing((Text::default(), lines(actual))));
        }
        match conditions.matches.as_ref().filter(|pattern| {
            !Regex::new(pattern).is_ok_and(|own| own.is_match(actual.trim_end_matches('\n')))
        }) {
            Some(pattern) => {
                Err(differs()
                    .showing((format!("a match for the pattern {pattern}"), lines(actual))))
            }
            None => Ok(()),
        }
    }
}

impl Scenario for Runs {
    fn method(&self) -> &str {
        MAIN
    }

    fn checks(&self) -> Vec<&str> {
        vec![&self.id]
    }

    /// A program that hangs on one check's input may finish on another's.
    fn patience(&self) -> usize {
        4
    }

    fn run(&self, program: &mut Conversation, seed: u64) -> Vec<Judged> {
        let seed = Choices::seeded(seed, &self.id).seed();
        let tried = self.runs.iter().try_for_each(|run| self.try_out(run, program, seed));
        vec![tried.map_or_else(Judged::Failed, |()| Judged::Passed { note: None })]
    }

    fn examples(&self, _: &Conversation, seed: u64, _: IsWanted) -> Result<Vec<Example<'_>>, Halt> {
        let seed = Choices::seeded(seed, &self.id).seed();
        let examples = self.runs.iter().map(|run| {
            Example::new(vec![self.id.clone()], move |program| {
                let Counterexample { cause, input, .. } =
                    *self.try_out(run, program, seed).err()?;
                Some(Miss { check: self.id.clone(), cause, input })
            })
        });
        Ok(examples.collect())
    }
}

/// What is wrong with a run, in words that follow "a run of CHECK".
fn flaw(run: &Run) -> Option<String> {
    let conditions = run
        .expectations()
        .filter_map(|own| if let Expected::Meeting(own) = own { Some(own) } else { None });
    let conditions: Vec<_> = conditions.collect();
    let unsound = conditions
        .iter()
        .filter_map(|own| own.matches.as_ref())
        .find(|own| Regex::new(own).is_err());
    let is_empty = conditions.iter().any(|own| {
        own.contains.is_none() && own.lacks.is_none() && own.matches.is_none() && own.file.is_none()
    });
    let outside = run
        .files
        .keys()
        .chain(run.writes.keys())
        .find(|path| path.is_empty() || !files::is_inside(path));
    Some(match (unsound, outside) {
        (Some(pattern), _) => {
            format!("has `{pattern}`, which is no regular expression. Correct it.")
        }
        (_, Some(path)) => format!(
            "has `{path}`, which is not in the working folder. Give a path such as `out.txt`."
        ),
        _ if is_empty
            || (run.expectations().next().is_none()
                && run.exit.is_none()
                && run.dialogue.is_empty()) =>
        {
            "expects nothing. Give it `output`, `exit`, `errors`, `writes` or `dialogue`.".into()
        }
        _ if !run.input.is_empty() && !run.dialogue.is_empty() => {
            "has both `input` and `dialogue`. Keep one.".into()
        }
        _ if run.dialogue.iter().rev().skip(1).any(|turn| turn.reply.is_none()) => {
            "has a turn with no `reply`, which only the last may lack. Add one.".into()
        }
        _ if ends_on_a_prompt(run) && (run.exit.is_some() || run.output.is_some()) => {
            "is stopped at its last prompt, so has no `exit` or `output`. Take that out.".into()
        }
        _ if run.args.iter().any(|word| word.contains('\0')) => {
            "has an argument that no program can be given. Take out the \\0.".into()
        }
        _ => return None,
    })
}

fn ends_on_a_prompt(run: &Run) -> bool {
    run.dialogue.last().is_some_and(|turn| turn.reply.is_none())
}

fn ignores_prompts(run: &Run) -> bool {
    run.ignore.contains(&Ignored::Prompts) && run.dialogue.is_empty()
}

fn typed(run: &Run) -> String {
    let replies =
        run.dialogue.iter().filter_map(|turn| Some(format!("{}\n", turn.reply.as_ref()?)));
    run.input.clone() + &replies.collect::<String>()
}

fn request(run: &Run, name: &str, seed: u32) -> serde_json::Value {
    json!({
        "kind": "program",
        "name": name,
        "arguments": [typed(run)],
        "args": run.args,
        "ignores_prompts": ignores_prompts(run),
        "notes_reads": !run.dialogue.is_empty(),
        "last_read": ends_on_a_prompt(run).then_some(run.dialogue.len()),
        // An uncaught exception is one way to end with a failure.
        "catches": run.exit.is_some_and(|own| !own.accepts(0)),
        "seed": seed,
    })
}

/// The run as a failure shows it.
fn described(run: &Run) -> Text {
    let args = (!run.args.is_empty()).then(|| {
        format!("arguments: {}", words::spaced(run.args.iter().map(|own| words::shell_word(own))))
    });
    let mut all: Vec<String> = args.into_iter().collect();
    for (path, content) in &run.files {
        all.push(format!("the file {path}"));
        if let Content::Text(text) = content {
            all.extend(text.lines().map(|line| format!("  {line}")));
        }
    }
    let (typed, is_alone) = (typed(run), all.is_empty() && run.dialogue.is_empty());
    all.extend(
        typed.lines().map(|line| if is_alone { line.to_owned() } else { format!("typed: {line}") }),
    );
    if all.is_empty() { "(no input)".into() } else { excerpt(all) }
}

fn has_in_order(
    what: &str,
    pieces: &[String],
    actual: &str,
    comparison: &Comparison,
) -> Result<(), Violation> {
    let folded = comparison.folded(actual);
    let mut rest = &*folded;
    for piece in pieces {
        let wanted = comparison.folded(piece.trim_end());
        let Some((_, after)) = rest.split_once(&wanted) else {
            let place = if folded.contains(&wanted) { " in the right place" } else { "" };
            return Err(Violation::new(format!("{what} should have {}{place}.", quoted(piece)))
                .showing((Text::default(), lines(actual))));
        };
        rest = after;
    }
    Ok(())
}

fn lines(text: &str) -> Text {
    if text.trim().is_empty() {
        "(nothing)".into()
    } else {
        excerpt(text.trim_end().lines().map(str::to_owned).collect())
    }
}

fn quoted(text: &str) -> String {
    clipped(&format!("{text:?}"))
}
