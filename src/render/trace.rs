//! A trace as text: all of it as a listing, or one step with the source around it.

use super::text::{explained, printed_lines};
use crate::base::text::{Tag, Text, line_width, words};
use crate::model::trace::{EventKind, Line, Step, Trace, Value};

/// How many lines of source are shown on each side of the current one.
const CONTEXT: usize = 4;
const MOST_STEPS_LISTED: usize = 200;
const MOST_STEPS_LISTED_IF_ENDLESS: usize = 30;
const DEEPEST_INDENT: usize = 6;
/// How much of a line is shown, if there are values to go beside it.
const WIDEST_CODE: usize = 44;

/// What is traced, and on what input.
pub fn heading(trace: &Trace) -> Text {
    let check = trace.check.as_ref().map_or(String::new(), |check| format!(" {check}"));
    let title = Tag::Strong.of(format!("Tracing{check}"))
        + Tag::Faint.of(format!(" · {}\n", words::count(trace.steps.len(), "step")));
    title
        + trace.input.beside("  ")
        + Text::join(cautions(trace).iter().map(|own| Tag::Caution.of(own).wrapped()), "")
}

/// What a reader should know before trusting the steps.
pub fn cautions(trace: &Trace) -> Vec<String> {
    let cautions = [
        (!trace.has_same_result).then(|| {
            "Recorded, the code ended differently from its plain run, so these steps may mislead. Does it use the clock, or threads?".to_owned()
        }),
        trace.steps.is_empty().then(|| "None of your own lines ran.".to_owned()),
        trace.is_cut_short.then(|| format!("Only the first {} steps were recorded.", trace.steps.len())),
        (!trace.repeating.is_empty()).then(|| format!("It had to be stopped. It was still repeating {}.", lines_in_words(&trace.repeating))),
    ];
    cautions.into_iter().flatten().collect()
}

fn lines_in_words(lines: &[Line]) -> String {
    let files = lines.chunk_by(|one, other| one.file == other.file).map(|own| {
        let noun = if own.len() == 1 { "line" } else { "lines" };
        format!("{noun} {} of {}", words::list(own.iter().map(|own| own.line), "and"), own[0].file)
    });
    words::list(files, "and")
}

/// How the run went wrong, if it did.
pub fn ending(trace: &Trace) -> Text {
    trace.mistake.as_ref().map_or(Text::default(), |mistake| {
        Tag::Bad.of("✗ This is what goes wrong.\n") + explained(mistake, &Text::default(), "")
    })
}

/// Each line that ran, beside what it changed.
pub fn listing(trace: &Trace) -> Text {
    let most =
        if trace.repeating.is_empty() { MOST_STEPS_LISTED } else { MOST_STEPS_LISTED_IF_ENDLESS };
    let shown = &trace.steps[..trace.steps.len().min(most)];
    let code = |step: &Step, widest: usize| {
        let indent = "│ ".repeat((step.depth - 1).min(DEEPEST_INDENT));
        let code = match step.event {
            EventKind::Line => words::clipped(
                step.place.code(&trace.files).trim(),
                widest.saturating_sub(Text::from(&indent).width()),
            )
            .into(),
            _ => Tag::Strong.of(format!(
                "{} {}",
                if step.event == EventKind::Call { "→" } else { "←" },
                step.function
            )),
        };
        Tag::Faint.of(format!("{:>4} {indent}", step.place.line)) + code
    };
    let column =
        shown.iter().map(|own| code(own, WIDEST_CODE).width()).max().unwrap_or_default() + 2;
    let (mut text, mut file) = (heading(trace), "");
    for (index, step) in shown.iter().enumerate() {
        text += printed_lines(&step.printed).beside(Tag::Faint.of("     printed  "));
        if std::mem::replace(&mut file, &step.place.file) != file {
            text.line(Tag::Faint.of(file));
        }
        let after = trace.over(index).filter(|own| trace.steps[*own].previous == Some(index));
        let effects = match step.event {
            EventKind::Call => changes(trace, index),
            EventKind::Line => after.map(|own| changes(trace, own)).unwrap_or_default(),
            _ => Tag::Caution.of(result(step)),
        };
        text += if effects.is_empty() {
            code(step, line_width() - 6) + "\n"
        } else {
            effects.beside(code(step, WIDEST_CODE).padded(column))
        };
    }
    if let Some(more @ 1..) = trace.steps.len().checked_sub(most) {
        let advice = format!(
            "… and {}. `trace` in the REPL and `--format json` have them all.",
            words::count(more, "more step")
        );
        text += Text::with_commands(&advice).wrapped();
    }
    text + ending(trace)
}

fn changes(trace: &Trace, index: usize) -> Text {
    let changed = trace.values(index).filter(Value::is_changed);
    Text::join(changed.map(|own| Text::from(format!("{} = ", own.name)) + marked(&own)), ", ")
}

/// "returns 4", for a step that ends a call.
fn result(step: &Step) -> String {
    let verb = match step.event {
        EventKind::Yield => "yields",
        EventKind::Raise => "ends with",
        _ => "returns",
    };
    words::spaced([verb].into_iter().chain(step.value.as_deref()))
}

/// "`total` is about to run line 4".
pub fn doing(step: &Step) -> String {
    let who = if step.function == "<module>" {
        "The program".into()
    } else {
        format!("`{}`", step.function)
    };
    match step.event {
        EventKind::Call if step.function == "<module>" => format!("{who} starts"),
        EventKind::Call => format!("{who} is called"),
        EventKind::Line => format!("{who} is about to run line {}", step.place.line),
        _ => format!("{who} {}", result(step)),
    }
}

/// One step: the source around its line, and every variable.
pub fn step(trace: &Trace, index: usize) -> Text {
    let step = &trace.steps[index];
    let source = trace.files.get(&step.place.file).unwrap_or_default().lines().zip(1_usize..);
    let mut text = (Text::with_commands(&doing(step))
        + Tag::Faint.of(format!(" · {}", step.place.file)))
    .wrapped();
    for (code, number) in source.filter(|(_, number)| number.abs_diff(step.place.line) <= CONTEXT) {
        let code = words::clipped(code, line_width() - 8);
        text.line(match number == step.place.line {
            true => Tag::Command.of(format!("▶{number:>4} ")) + Tag::Strong.of(code),
            false => Tag::Faint.of(format!(" {number:>4}")) + format!(" {code}").trim_end(),
        });
    }
    let width =
        step.variables.iter().map(|(name, _)| Text::from(name).width()).max().unwrap_or_default();
    for value in trace.values(index) {
        let sign = if value.is_changed() { Tag::Caution.of("* ") } else { "  ".into() };
        let was = value
            .before
            .filter(|_| value.is_changed())
            .map(|own| Tag::Faint.of(format!("  was {}", words::clipped(own, 40))));
        text += (marked(&value) + was.unwrap_or_default())
            .wrapped_beside(sign + Text::from(value.name).padded(width) + " = ");
    }
    text + printed_lines(&step.printed).beside(Tag::Faint.of("printed  "))
}

/// The value, with what has just changed picked out. In a list, that is only the changed items.
pub fn marked(value: &Value) -> Text {
    match items(value).filter(|_| value.is_changed()) {
        Some(items) => {
            let each = items.into_iter().map(|(item, is_changed)| {
                if is_changed { Tag::Caution } else { Tag::Plain }.of(item)
            });
            Text::from("[")
                + Text::join(each, ", ")
                + if value.now.ends_with(']') { "]" } else { "" }
        }
        None => if value.is_changed() { Tag::Caution } else { Tag::Plain }.of(value.now),
    }
}

/// If the value is a list: each of its items, and whether that has just changed.
pub fn items<'a>(value: &Value<'a>) -> Option<Vec<(&'a str, bool)>> {
    let (now, before) = (split(value.now)?, value.before.and_then(split).unwrap_or_default());
    // Where one item has come or gone, those after it have only moved.
    let is_resized = now.len() != before.len();
    let start = now.iter().zip(&before).take_while(|(one, other)| one == other).count();
    let end = now[start..]
        .iter()
        .rev()
        .zip(before[start..].iter().rev())
        .take_while(|(one, other)| one == other)
        .count();
    let is_changed = |index: usize| {
        if is_resized {
            (start..now.len() - end).contains(&index)
        } else {
            now[index] != before[index]
        }
    };
    Some((0..now.len()).map(|index| (now[index], is_changed(index))).collect())
}

/// The items of `[1, [2, 3], "a, b"]`. A list that was cut short has no last bracket.
fn split(list: &str) -> Option<Vec<&str>> {
    let inside = list.strip_prefix('[')?;
    let inside = inside.strip_suffix(']').or(inside.ends_with('…').then_some(inside))?;
    let (mut items, mut start, mut depth, mut quote) = (Vec::new(), 0, 0, None);
    let mut characters = inside.char_indices();
    while let Some((at, character)) = characters.next() {
        match (character, quote) {
            ('\\', Some(_)) => drop(characters.next()),
            (_, Some(open)) => quote = Some(open).filter(|open| *open != character),
            ('"' | '\'', _) => quote = Some(character),
            ('[' | '(' | '{', _) => depth += 1,
            (']' | ')' | '}', _) => depth -= 1,
            (',', _) if depth == 0 && inside[at..].starts_with(", ") => {
                items.push(&inside[std::mem::replace(&mut start, at + 2)..at]);
            }
            _ => {}
        }
    }
    items.extend((!inside.is_empty()).then(|| &inside[start..]));
    Some(items)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changed<'a>(before: &'a str, now: &'a str) -> Vec<&'a str> {
        let items = items(&Value { name: "xs", now, before: Some(before) }).unwrap();
        items.into_iter().filter(|own| own.1).map(|own| own.0).collect()
    }

    #[test]
    fn only_the_items_that_changed_are_marked() {
        assert_eq!(changed("[3, 1, 2]", "[2, 1, 3]"), ["2", "3"]);
        assert_eq!(changed("[1, 2]", "[0, 1, 2]"), ["0"]);
        assert_eq!(changed("[1, 2, 3]", "[2, 3]"), [""; 0]);
        assert_eq!(changed(r#"["a, \"b", [1, 2]]"#, r#"["a, \"b", [1, 3]]"#), ["[1, 3]"]);
    }
}
