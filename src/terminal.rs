//! The one place where text is coloured and printed. `NO_COLOR` and pipes turn colour off.

use std::io::{self, IsTerminal, Write};

use anstyle::{AnsiColor, Style};

use crate::error::{Error, Result};
use crate::text::{Tag, Text};

/// Prints to standard output. A reader that has gone away, as `head` does, is no error.
pub fn print(text: &Text) -> Result<()> {
    written(anstream::stdout().write_all(coloured(text).as_bytes()))
}

/// Prints a document for another program to read.
pub fn print_data(data: &str) -> Result<()> {
    written(writeln!(io::stdout(), "{data}"))
}

pub fn print_error(error: &Error) {
    let message = error.to_string().replace('\n', " ");
    let line = Tag::Bad.of("error") + ": " + Text::with_commands(&message) + "\n";
    print_aside(&line);
}

/// Says what is happening on standard error, where a person is watching it.
pub fn progress(doing: &str) {
    if io::stderr().is_terminal() {
        let _ = write!(io::stderr(), "\r\x1b[K");
        print_aside(&Tag::Faint.of(doing));
    }
}

pub fn end_progress() {
    progress("");
}

/// Prints to standard error.
pub fn print_aside(text: &Text) {
    // With standard error gone there is nowhere left to complain.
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
