//! The one place where text is coloured and printed. `NO_COLOR` and pipes turn colour off.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};
use terminal_size::{Height, Width};

use crate::base::error::{Error, Result};
use crate::base::sandbox;
use crate::base::text::{self, Tag, Text};

const FRAME: Duration = Duration::from_millis(40);

static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// Prints to standard output. A reader that has gone away, as `head` does, is no error.
pub fn print(text: &Text) -> Result<()> {
    written(anstream::stdout().write_all(coloured(text).as_bytes()))
}

/// Prints a document for another program to read.
pub fn print_data(data: &str) -> Result<()> {
    written(writeln!(io::stdout(), "{data}"))
}

pub fn print_error(error: &Error) {
    print_aside(&error_text(error));
}

/// Formats an error as a single line.
pub fn error_text(error: &Error) -> Text {
    Tag::Bad.of("error") + ": " + Text::with_commands(&error.to_string().replace('\n', " ")) + "\n"
}

pub fn has_colour() -> bool {
    anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
}

/// Clears the terminal. In a pipe or a dumb terminal, prints a blank line instead.
pub fn clear_screen() {
    let _ =
        write!(io::stdout(), "{}", if has_cursor(&io::stdout()) { "\x1b[H\x1b[2J" } else { "\n" });
}

/// Draws each frame over the last, and erases the final one on drop. Draws nothing in a pipe.
#[derive(Default)]
pub struct Animation {
    lines: usize,
}

impl Animation {
    pub fn show(&mut self, frame: &Text) {
        if !has_cursor(&io::stdout()) || sandbox::is_interrupted() {
            return;
        }
        self.erase();
        // With wrapping off, each line takes exactly one row.
        let _ = write!(io::stdout(), "\x1b[?7l");
        let _ = print(frame);
        let _ = write!(io::stdout(), "\x1b[?7h");
        self.lines = frame.lines().len();
        std::thread::sleep(FRAME);
    }

    fn erase(&mut self) {
        if self.lines > 0 {
            let _ = write!(io::stdout(), "\r\x1b[{}A\x1b[J", std::mem::take(&mut self.lines));
        }
    }
}

impl Drop for Animation {
    fn drop(&mut self) {
        self.erase();
    }
}

/// A path for display: relative to the current folder if it is inside that folder.
pub fn nearby(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    match path.strip_prefix(&here).unwrap_or(path) {
        inside if inside.as_os_str().is_empty() => "this folder".to_owned(),
        inside => inside.display().to_string(),
    }
}

fn has_cursor(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

/// Makes prose wrap at the terminal's present width. In a pipe it wraps at 80 columns.
pub fn follow_width() {
    if let Some((Width(columns), _)) = terminal_size::terminal_size_of(io::stdout()) {
        text::set_line_width(columns.into());
    }
}

/// The terminal's rows, if standard output is one that can be cleared.
pub fn height() -> Option<usize> {
    let (_, Height(rows)) =
        terminal_size::terminal_size_of(io::stdout()).filter(|_| has_cursor(&io::stdout()))?;
    Some(rows.into())
}

/// Waits for one key. `None` if there is no keyboard. Ctrl-C gives `q`.
pub fn key() -> Option<char> {
    let terminal =
        Some(console::Term::stdout()).filter(|own| own.is_term() && io::stdin().is_terminal())?;
    Some(match terminal.read_key_raw().ok()? {
        console::Key::Char(typed) => typed.to_ascii_lowercase(),
        console::Key::CtrlC => 'q',
        console::Key::ArrowRight | console::Key::ArrowDown => '→',
        console::Key::ArrowLeft | console::Key::ArrowUp => '←',
        _ => '\n',
    })
}

/// Shows a status line on standard error, if that is a terminal.
pub fn progress(doing: &str) {
    if let Some(bar) = BAR.lock().unwrap_or_else(PoisonError::into_inner).take() {
        bar.finish_and_clear();
    }
    if shows_progress() {
        let _ = write!(io::stderr(), "\r\x1b[K");
        print_aside(&Tag::Faint.of(doing));
    }
}

/// Like [`progress`], but draws a bar, for work that can be counted.
pub fn progress_bar(doing: &str, done: usize, all: usize) {
    if !shows_progress() {
        return;
    }
    let mut bar = BAR.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(other) = bar.take_if(|bar| bar.message() != doing) {
        other.finish_and_clear();
    }
    let bar = bar.get_or_insert_with(|| {
        let _ = write!(io::stderr(), "\r\x1b[K");
        let style = ProgressStyle::with_template("{msg} {wide_bar} {pos} of {len}, {eta} left");
        let style = style.expect("the template is sound");
        ProgressBar::new(all as u64).with_style(style).with_message(doing.to_owned())
    });
    // Threads may report out of order.
    bar.set_position(bar.position().max(done as u64));
}

pub fn end_progress() {
    progress("");
}

/// Progress needs a terminal, and is off under `--verbose`, whose log lines would break it up.
fn shows_progress() -> bool {
    has_cursor(&io::stderr()) && !log::log_enabled!(log::Level::Debug)
}

/// From now on, the grader's own log goes to standard error.
pub fn start_logging() {
    struct Logger;

    impl log::Log for Logger {
        fn enabled(&self, metadata: &log::Metadata) -> bool {
            metadata.target().starts_with(env!("CARGO_CRATE_NAME"))
        }

        fn log(&self, record: &log::Record) {
            if self.enabled(record.metadata()) {
                print_aside(&Tag::Faint.of(format!("log: {}\n", record.args())));
            }
        }

        fn flush(&self) {}
    }

    let _ = log::set_logger(&Logger);
    log::set_max_level(log::LevelFilter::Debug);
}

/// Prints to standard error.
pub fn print_aside(text: &Text) {
    // Ignore a failure: there is nowhere left to report it.
    let _ = anstream::stderr().write_all(coloured(text).as_bytes());
}

fn written(outcome: io::Result<()>) -> Result<()> {
    match outcome.and_then(|()| io::stdout().flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(Error::Machine(format!(
            "cannot write to standard output: {cause}. Send it somewhere else."
        ))),
        _ => Ok(()),
    }
}

pub fn coloured(text: &Text) -> String {
    let spans = text.spans().iter().map(|span| {
        let style = style(span.tag);
        format!("{style}{}{style:#}", span.text)
    });
    spans.collect()
}

fn style(tag: Tag) -> Style {
    match tag {
        Tag::Plain => Style::new(),
        Tag::Strong => Style::new().bold(),
        Tag::Faint => Style::new().dimmed(),
        Tag::Good => AnsiColor::Green.on_default(),
        Tag::Bad => AnsiColor::Red.on_default().bold(),
        Tag::Caution => AnsiColor::Yellow.on_default(),
        Tag::Command => AnsiColor::Cyan.on_default(),
        Tag::Red => AnsiColor::BrightRed.on_default(),
        Tag::Blue => AnsiColor::BrightBlue.on_default(),
        // Black ink would vanish on a dark terminal.
        Tag::Black => AnsiColor::Black.on(AnsiColor::White),
        Tag::Purple => AnsiColor::BrightMagenta.on_default(),
        Tag::Green => AnsiColor::BrightGreen.on_default().bold(),
    }
}
