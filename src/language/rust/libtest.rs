//! Running one `#[test]` in a process of its own, and reading what the test harness prints.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};

use crate::base::sandbox::{DataFiles, Limits, Termination};
use crate::language::{Executable, Responder, Response};

/// A test that sorts after the one that is asked for, and prints the request's token. Code that
/// exits early, with any status and any output, never lets it run.
pub const END: &str = "zzzz_grader_end";
const MOST_BYTES_READ: u64 = 256 << 10;
const MOST_OWN_FRAMES: usize = 4;

static PANIC: LazyLock<Regex> = LazyLock::new(|| {
    let start = r"\n?thread '[^\n]*' (?:\(\d+\) )?panicked at (?<file>[^\n]+):(?<line>\d+):\d+:\n";
    Regex::new(&format!(
        r"(?s){start}(?<message>.*?)\n(?:note: run with [^\n]*\n|stack backtrace:.*|\n|$)"
    ))
    .expect("the pattern is valid")
});
static SIDES: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)^assertion `left == right` failed(.*?)\n  left: (.*)\n right: (.*)")
        .expect("the pattern is valid")
});
static FRAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^ +at \./(.+):(\d+):\d+$").expect("the pattern is valid"));

pub struct TestBinaries(pub Vec<TestBinary>);

pub struct TestBinary {
    /// `None` if it could not be built at all.
    pub path: Option<PathBuf>,
    /// The files of its tests, each with what the harness puts before their names.
    pub files: Vec<(String, String)>,
    /// The index of its first compile error, to blame for any test that is not in it.
    pub error: Option<usize>,
}

/// What a run of the harness printed, and how it ended.
struct Ran {
    output: String,
    errors: String,
    termination: Termination,
}

impl Responder for TestBinaries {
    fn respond(
        &self,
        request: &str,
        probe: Option<&str>,
        limits: Limits,
        data: &DataFiles,
    ) -> io::Result<Response> {
        let (call, input): (String, Value) = serde_json::from_str(request)?;
        if call == "list" {
            return Ok((Ok(json!({"value": self.list(limits)?})), String::new()));
        }
        let [id, token] = ["id", "token"].map(|key| input[key].as_str().unwrap_or_default());
        let (file, name) = id.split_once("::").unwrap_or_default();
        let mut homes = self.0.iter().flat_map(|own| own.files.iter().map(move |file| (own, file)));
        let (outcome, printed) = match homes.find(|(_, (own, _))| own == file) {
            Some((binary, (_, start))) => {
                binary.test(&format!("{start}{name}"), token, probe, limits, data)?
            }
            None => (Ok(json!("not-run")), String::new()),
        };
        Ok((outcome.map(|outcome| json!({"value": {"token": token, "outcome": outcome}})), printed))
    }
}

impl TestBinaries {
    fn list(&self, limits: Limits) -> io::Result<Value> {
        let mut tests = Vec::new();
        for (path, files) in self.0.iter().filter_map(|own| Some((own.path.as_ref()?, &own.files)))
        {
            let output = run(path, &["--list"], false, limits, &DataFiles::default())?.output;
            for name in output
                .lines()
                .filter_map(|line| line.strip_suffix(": test"))
                .filter(|name| *name != END)
            {
                let id = files.iter().find_map(|(file, start)| {
                    Some(format!("{file}::{}", name.strip_prefix(start)?))
                });
                tests.extend(id.map(|id| json!({"id": id})));
            }
        }
        Ok(json!({"tests": tests, "problems": []}))
    }
}

impl TestBinary {
    fn test(
        &self,
        name: &str,
        token: &str,
        probe: Option<&str>,
        limits: Limits,
        data: &DataFiles,
    ) -> io::Result<Response> {
        let absent =
            self.error.map_or(json!("not-run"), |error| json!({"halted": {"trap": error}}));
        let Some(path) = &self.path else { return Ok((Ok(absent), String::new())) };
        // The harness takes the probe and the token for names of tests, and finds no such tests.
        let arguments = [
            "--exact",
            "--include-ignored",
            "--nocapture",
            "--test-threads=1",
            "-q",
            name,
            END,
            probe.unwrap_or(END),
            token,
        ];
        let ran = run(path, &arguments, false, limits, data)?;
        let printed = ran.printed(name, token);
        let (_, summary) = ran.output.rsplit_once(token).unwrap_or_default();
        let said = ran.errors.lines().last().and_then(|line| line.strip_prefix(token));
        let outcome = match (ran.termination, PANIC.captures(&ran.errors)) {
            (Termination::Exited(1), _) if said.is_some() => {
                serde_json::from_str(said.unwrap_or_default())?
            }
            // A `todo!` is never the panic that a test expects.
            (_, Some(panic)) if panic["message"].starts_with("not yet implemented") => {
                json!({"halted": {"panic": place(&panic)}})
            }
            (Termination::Exited(0), _) if summary.contains("ok. 2 passed") => json!("passed"),
            (Termination::Exited(0), _) if summary.contains("ok. 1 passed") => absent,
            (Termination::Exited(101), Some(panic))
                if !summary.is_empty()
                    && !panic["file"].starts_with("tests/")
                    && !summary.contains("expected substring") =>
            {
                // Finding the lines of a stack is slow, so it is done only when it is of use.
                let again = probe.is_none().then(|| run(path, &arguments, true, limits, data));
                let frames = again.transpose()?.map_or(Vec::new(), |own| frames(&own.errors));
                json!({"halted": {"threw": {"message": &panic["message"], "frames": frames}}})
            }
            (Termination::Exited(101), panic) if !summary.is_empty() => {
                json!({"failed": failure(panic, summary, &ran.errors)})
            }
            (termination, _) => return Ok((Err(termination), printed)),
        };
        Ok((Ok(outcome), printed))
    }
}

impl Ran {
    /// What the code printed, without the words of the harness and of the panic.
    fn printed(&self, name: &str, token: &str) -> String {
        let output = self.output.trim_start_matches("\nrunning 2 tests\n");
        let output = output.rsplit_once(token).map_or(output, |(own, _)| {
            own.strip_suffix(&format!("{name} --- FAILED\n"))
                .or(own.strip_suffix('.'))
                .unwrap_or(own)
        });
        let errors = self.errors.split(token).next().unwrap_or_default();
        format!("{output}{}", PANIC.replace_all(errors, ""))
    }
}

fn run(
    path: &Path,
    arguments: &[&str],
    wants_stack: bool,
    limits: Limits,
    data: &DataFiles,
) -> io::Result<Ran> {
    let executable = Executable {
        path: path.to_owned(),
        arguments: arguments.iter().map(|word| word.to_string()).collect(),
        environment: if wants_stack { &[("RUST_BACKTRACE", "1")] } else { &[] },
        reads: Vec::new(),
    };
    // The harness waits for no request, so its files must be there before it starts.
    let folder = (!data.is_empty()).then(tempfile::tempdir).transpose()?;
    folder.iter().try_for_each(|own| data.write_into(own.path()))?;
    let mut process =
        executable.start_in(folder.as_ref().map(|own| own.path().to_owned()), limits)?;
    let (output, termination) = process.output();
    Ok(Ran { output, errors: process.take_printed(MOST_BYTES_READ)?, termination })
}

fn place(panic: &regex::Captures) -> Value {
    json!({"message": &panic["message"], "file": &panic["file"], "line": panic["line"].parse::<u32>().ok()})
}

/// An assertion that failed, a panic that did not come, or an `Err` that the test returned.
fn failure(panic: Option<regex::Captures>, summary: &str, errors: &str) -> Value {
    let note =
        summary.split_once("note: ").and_then(|(_, rest)| rest.split("\n\nfailures:").next());
    let Some(panic) = panic.filter(|_| note.is_none()) else {
        let message =
            note.map(|own| own.split(" at tests/").next().unwrap_or(own)).or(errors.lines().last());
        return json!({"message": message.unwrap_or_default(), "frames": []});
    };
    let frames = json!([[&panic["file"], panic["line"].parse::<u32>().ok()]]);
    match SIDES.captures(&panic["message"]).map(|found| found.extract().1) {
        Some([_, left, right]) => {
            json!({"message": &panic["message"], "sides": [left, right], "frames": frames})
        }
        None => json!({"message": &panic["message"], "frames": frames}),
    }
}

/// The student's own frames, and then the line of the test, innermost first.
fn frames(stack: &str) -> Vec<(String, u32)> {
    let all = FRAME
        .captures_iter(stack)
        .filter_map(|own| Some((own[1].to_owned(), own[2].parse().ok()?)));
    let (in_tests, mut own): (Vec<_>, Vec<_>) = all.partition(|(file, _)| file.contains("tests/"));
    own.dedup();
    let in_test = in_tests
        .into_iter()
        .map(|(file, line)| (file[file.find("tests/").unwrap_or(0)..].to_owned(), line));
    own.into_iter().take(MOST_OWN_FRAMES).chain(in_test.take(1)).collect()
}
