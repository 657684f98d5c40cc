//! What a marker can type in the terminal's review.

use crate::base::error::{Error, Result};
use crate::base::text::words;
use crate::model::exercise::RubricItem;
use crate::services::class::review::action::Action;
use crate::services::class::review::evidence::Evidence;
use crate::services::class::review::rubric::TypedItem;

pub const HELP: &str = "\
Enter           accept the mark, and go on
2, 2 COMMENT    give a mark, and go on
t1, t1 t3       tick these items of the rubric, or untick them
none            say that no item applies, and go on
i WORDING=-1    add an item to the rubric; `i t2=-1` changes one, and `=+1 bonus` is a bonus
c COMMENT       comment on the answer
l 12 COMMENT    comment on a line; `l Main.java:12` names its file
x1              take back a comment
f FILE          show another of the student's files
auto            drop the manual mark
m PART          move a mark whose part has been renamed
s, b, q         skip, go back, quit
";

pub enum Key {
    /// Saves a decision. With `true`, the next answer follows.
    Decide(Action, bool),
    Item(TypedItem),
    /// Shows a listing, by its index.
    Show(usize),
    Help,
    Skip,
    Back,
    Quit,
}

pub fn reminder(evidence: &Evidence) -> &'static str {
    match evidence.rubric {
        Some(_) if evidence.mark.is_none() => {
            "t1 ticks · none · MARK · l LINE COMMENT · s skip · b back · q quit · ? more"
        }
        Some(_) => {
            "Enter accepts · t1 ticks · MARK · c COMMENT · s skip · b back · q quit · ? more"
        }
        None => "Enter accepts · MARK [comment] · c COMMENT · s skip · b back · q quit · ? more",
    }
}

pub fn read(line: &str, evidence: &Evidence) -> Result<Key> {
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let numbered = |letter: char| {
        word.strip_prefix([letter, letter.to_ascii_uppercase()])
            .is_some_and(|own| own.chars().all(|c| c.is_ascii_digit()))
    };
    Ok(match (&*word.to_lowercase(), rest.trim()) {
        ("" | "a" | "y", comment @ "") | ("accept", comment) => {
            Key::Decide(Action::Accept { comment: comment.into() }, true)
        }
        ("c" | "comment", text) => {
            Key::Decide(Action::Comment { text: text.into(), place: None }, false)
        }
        ("l" | "line", rest) => Key::Decide(line_comment(rest, evidence)?, false),
        _ if numbered('t') => {
            let typed = line.split([' ', ',', 't', 'T']).filter(|own| !own.is_empty());
            let items: Vec<String> =
                typed.map(|own| Ok(item(own, evidence)?.id.clone())).collect::<Result<_>>()?;
            match items.is_empty() {
                true => return Err(Error::input("which item? Type its label, such as `t1`.")),
                false => Key::Decide(Action::Toggle { items }, false),
            }
        }
        _ if numbered('x') => {
            let comment = line[1..].trim().parse::<usize>().ok().and_then(|own| own.checked_sub(1));
            let comment =
                comment.ok_or(Error::input("which comment? Type its label, such as `x1`."))?;
            Key::Decide(Action::Withdraw { comment }, false)
        }
        ("none", "") => Key::Decide(Action::TickNone, true),
        ("i" | "item", rest) => Key::Item(typed_item(rest, evidence)?),
        ("f" | "file", name) => Key::Show(listing(name, evidence)?),
        ("auto", _) => Key::Decide(Action::Undo, false),
        ("m" | "move", part) => Key::Decide(Action::Move { to: part.into() }, true),
        ("?" | "h" | "help", "") => Key::Help,
        ("s" | "skip", "") => Key::Skip,
        ("b" | "back", "") => Key::Back,
        ("q" | "quit", "") => Key::Quit,
        (mark, comment) if mark.starts_with(|c: char| c.is_ascii_digit() || ".-".contains(c)) => {
            Key::Decide(Action::Give { mark: mark.into(), comment: comment.into() }, true)
        }
        _ => return Err(Error::input("that is no mark or key. Type a mark, or `?` for the keys.")),
    })
}

fn item<'a>(number: &str, evidence: &'a Evidence) -> Result<&'a RubricItem> {
    let index = number.parse::<usize>().ok().and_then(|own| own.checked_sub(1));
    index.and_then(|index| evidence.rubric.as_ref()?.items.get(index)).ok_or_else(|| {
        Error::input(format!(
            "there is no item t{}. Type `?` for the keys.",
            words::clipped(number, 20)
        ))
    })
}

fn typed_item(typed: &str, evidence: &Evidence) -> Result<TypedItem> {
    let typed = TypedItem::read(typed)?;
    let number = typed.says.trim().trim_start_matches('t');
    if number.parse::<usize>().is_err() {
        return Ok(typed);
    }
    let old = item(number, evidence)?;
    Ok(TypedItem { id: Some(old.id.clone()), says: old.says.clone(), ..typed })
}

/// Reads `LINE COMMENT` or `FILE:LINE COMMENT`. A file's name may have spaces.
fn line_comment(typed: &str, evidence: &Evidence) -> Result<Action> {
    let is_bare = typed.split([' ', ':']).next().is_some_and(|own| own.parse::<usize>().is_ok());
    let (name, rest) = typed.split_once(':').filter(|_| !is_bare).unwrap_or(("", typed));
    let (number, text) = rest.trim().split_once(char::is_whitespace).unwrap_or((rest, ""));
    let number = number
        .trim_end_matches(':')
        .parse()
        .map_err(|_| Error::input("which line? Write it like `l 12 Name this.`"))?;
    Ok(Action::Comment { text: text.into(), place: Some((listing(name, evidence)?, number)) })
}

/// The one listing whose name ends with `name`. With no name, it is the only one that was shown.
fn listing(name: &str, evidence: &Evidence) -> Result<usize> {
    let all = || evidence.listings.iter().enumerate();
    let is_named = |own: &str| {
        own == name || own.ends_with(&format!("/{name}")) || (own.is_empty() && name == "answer")
    };
    let fitting: Vec<_> = all()
        .filter(|(_, own)| if name.is_empty() { own.is_main } else { is_named(&own.name) })
        .collect();
    match fitting[..] {
        [(only, _)] => Ok(only),
        _ if evidence.listings.is_empty() => {
            Err(Error::input("this answer has no lines. Comment with `c`."))
        }
        _ => {
            let names = all().map(|(_, own)| {
                format!("`{}`", if own.name.is_empty() { "answer" } else { &own.name })
            });
            Err(Error::input(format!("which file? Name {}.", words::list(names, "or"))))
        }
    }
}
