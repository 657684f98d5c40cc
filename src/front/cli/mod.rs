//! The command line.

mod arguments;
mod audit;
mod autograde;
mod check;
mod class;
mod diagnose;
mod doctor;
mod list;
mod new;
mod pack;
mod package;
mod start;
mod target;
mod update;
mod watch;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::base::error::{Error, Result};
use crate::front::{repl, terminal, web};
use crate::services::catalog;
use crate::services::student::Assignment;
use arguments::{Arguments, Command};
use target::Target;

#[derive(Clone, Copy)]
enum Exit {
    Success = 0,
    /// A check failed, or the audit found a fault.
    Failed = 1,
    /// A wrong call or unusable input.
    Input = 2,
    /// A fault of the grader or its machine.
    Machine = 3,
}

/// Commands that people guess, and what to do in their place.
const GUESSES: [(&[&str], &str); 4] = [
    (&["run", "test"], "`grader check` marks your work, and `grader` alone lets you try it."),
    (&["submit", "zip"], "`grader pack` makes the zip to hand in."),
    (&["mark"], "`grader grade` marks a class, and `grader check` one piece of work."),
    (&["hint", "brief", "answer", "quiz"], "Type `grader` alone, and then that at its prompt."),
];

/// Runs `grader` with this process's arguments.
pub fn main() -> ExitCode {
    let mut words: Vec<_> = std::env::args_os().collect();
    let first = 1 + usize::from(words.get(1).is_some_and(|word| word == "--verbose"));
    if words.get(first).and_then(|word| catalog::module_named(word.to_str()?)).is_some() {
        words.insert(first, "repl".into());
    }
    let typed = words.get(first).and_then(|word| word.to_str()).unwrap_or_default();
    if let Some((_, fix)) = GUESSES.iter().find(|(guesses, _)| guesses.contains(&typed)) {
        terminal::print_error(&Error::input(format!("there is no command `{typed}`. {fix}")));
        return ExitCode::from(Exit::Input as u8);
    }
    let Arguments { command, verbose } = Arguments::parse_from(words);
    if verbose {
        terminal::start_logging();
    }
    // The terminal's width must not affect a web page.
    let is_for_a_browser = matches!(&command, Some(Command::Review(own)) if own.browser);
    if !is_for_a_browser && !matches!(command, Some(Command::Serve { .. })) {
        terminal::follow_width();
    }
    let outcome = std::panic::catch_unwind(|| run(command)).unwrap_or_else(|_| {
        Err(Error::Machine(
            "the grader has a bug, and stopped. Please report the text above.".into(),
        ))
    });
    let exit = outcome.unwrap_or_else(|error| {
        terminal::end_progress();
        terminal::print_error(&error);
        match error {
            Error::Input(_) | Error::Submission(_) | Error::Interrupted => Exit::Input,
            Error::Machine(_) => Exit::Machine,
        }
    });
    ExitCode::from(exit as u8)
}

fn run(command: Option<Command>) -> Result<Exit> {
    match command.unwrap_or(Command::Repl(Default::default())) {
        Command::Check(arguments) => return check::run(&arguments),
        Command::Why(arguments) => return diagnose::why(&arguments),
        Command::Trace { subject, call } => return diagnose::trace(&subject, call.as_deref()),
        Command::Pack(arguments) => return pack::run(&arguments),
        Command::Package(arguments) => return package::run(&arguments),
        Command::Grade(arguments) => return class::grade::run(&arguments),
        Command::Show(arguments) => return class::show::run(&arguments),
        Command::Review(arguments) => class::review::run(&arguments)?,
        Command::Share(arguments) => class::share::give(&arguments)?,
        Command::Merge(arguments) => return class::share::merge(&arguments),
        Command::Export(arguments) => class::export::run(&arguments)?,
        Command::Autograde(arguments) => autograde::run(&arguments)?,
        Command::New(arguments) => new::run(&arguments)?,
        Command::Update { package } => update::run(&package)?,
        Command::Watch(arguments) => watch::run(&arguments)?,
        Command::List { format } => list::run(format)?,
        Command::Doctor { exercise, format } => doctor::run(exercise.as_deref(), format)?,
        Command::Completions { shell } => completions(shell)?,
        Command::Start(arguments) => start::run(&arguments)?,
        Command::Repl(arguments) => {
            let target = Target::find(arguments.exercise.as_deref(), arguments.submission)?;
            repl::run(target.map(|target| (target.exercise, target.submission)), arguments.seed)?;
        }
        Command::Serve { opening, port } => {
            let target = Target::find(opening.exercise.as_deref(), opening.submission)?;
            web::run(
                target.map(|target| Assignment::new(target.exercise, target.submission)),
                port,
                opening.seed,
            )?;
        }
        Command::ServeLanguage { id } => {
            crate::language::by_id(&id)
                .ok_or(Error::input("there is no such language."))?
                .serve()?;
        }
        Command::ServeReference { module } => {
            let module =
                catalog::module_named(&module).ok_or(Error::input("there is no such module."))?;
            module.serve_reference();
        }
    }
    Ok(Exit::Success)
}

/// Prints a shell completion script. Hidden commands are removed first, or clap would offer them.
fn completions(shell: clap_complete::Shell) -> Result<()> {
    let (all, mut script) = (Arguments::command(), Vec::new());
    let shown = all.get_subcommands().filter(|command| !command.is_hide_set()).cloned();
    let mut command =
        clap::Command::new("grader").version(env!("CARGO_PKG_VERSION")).subcommands(shown);
    clap_complete::generate(shell, &mut command, "grader", &mut script);
    terminal::print_data(String::from_utf8_lossy(&script).trim_end())
}

impl Exit {
    fn from_success(success: bool) -> Self {
        if success { Self::Success } else { Self::Failed }
    }
}

fn print_json(data: &impl serde::Serialize) -> Result<()> {
    terminal::print_data(&serde_json::to_string_pretty(data).expect("reports are plain data"))
}
