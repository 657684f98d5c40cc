//! Turning the TOML parser's complaints into a cause and a fix.

use crate::base::text::words;

const JARGON: [(&str, &str); 9] = [
    ("wanted string or table", "expected one word in quotes"),
    ("expected a nonzero u16", "expected a whole number from 1 to 65535"),
    ("expected usize", "expected a whole number"),
    ("expected u64", "expected a whole number"),
    ("expected u32", "expected a whole number"),
    ("expected a nonzero u32", "expected a whole number above 0"),
    ("expected f64", "expected a number"),
    ("expected a sequence", "expected a list in [square brackets]"),
    ("expected a boolean", "expected true or false"),
];

/// Keys that are often guessed or put in the wrong table, and what to write. `KEY` is the key itself.
const MISPLACED: [(&str, &str); 6] = [
    ("points score weight", "Did you mean `marks`?"),
    ("check checks", "Write [[part.check]], below a [[part]]."),
    ("input output args dialogue exit writes", "Put it under a [[part.check.run]]."),
    ("private-fields public inherits", "In a check, write `access.KEY`."),
    ("forbid require", "In a check, write `source.KEY`."),
    ("call-ms memory-mib", "Put it under [limits]."),
];

/// `line` is the line of the file that `message` is about.
pub fn explained(message: &str, line: &str) -> String {
    let message = message.trim().replace('\n', "; ");
    let message = JARGON.iter().fold(message, |text, (jargon, plain)| text.replace(jargon, plain));
    let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    match quoted.split_first() {
        Some((key, known)) if message.starts_with("unknown field") => {
            let misplaced =
                MISPLACED.iter().find(|(keys, _)| keys.split(' ').any(|own| own == *key));
            let fix = misplaced.map(|(_, fix)| fix.replace("KEY", key));
            format!("unknown key `{key}`. {}", fix.unwrap_or(words::suggestion(key, known)))
        }
        Some((word, known)) if message.starts_with("unknown variant") => {
            format!("`{word}` means nothing here. {}", words::suggestion(word, known))
        }
        Some((key, _)) if message.starts_with("missing field") => {
            format!("`{key}` is missing from the table that starts here. Add it.")
        }
        _ => of_value(&message, line.trim()),
    }
}

fn of_value(message: &str, line: &str) -> String {
    if line.starts_with('[') && message.contains("map, expected a list") {
        let name = line.trim_start_matches('[').split(']').next().unwrap_or_default();
        return format!("there can be several of [{name}]. Double its brackets: [[{name}]].");
    }
    let (found, expected) = message.split_once(", expected ").unwrap_or((message, ""));
    let fix = match () {
        () if found.starts_with("invalid type: string") && expected.contains("a list") => {
            "Put square brackets around it."
        }
        () if found.starts_with("invalid type: string")
            && ["number", "true or false"].iter().any(|own| expected.contains(own)) =>
        {
            "Take the quotes off."
        }
        () if found.starts_with("invalid type") && expected == "a string" => "Put it in quotes.",
        () if found.starts_with("invalid boolean") => "Write it in lower case.",
        () if line.contains(['“', '”', '‘', '’']) => {
            "Use straight quotes, and not curly ones."
        }
        () if found.contains("missing comma") && line.matches('"').count() > 2 => {
            "Add one. Or, if the text has \" inside it, put ' around it."
        }
        () => "Correct that line.",
    };
    let key = line.split_once('=').map(|(key, _)| key.trim());
    match key.filter(|key| key.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c))) {
        Some(key) => format!("in `{key}`: {message}. {fix}"),
        None => format!("{message}. {fix}"),
    }
}
