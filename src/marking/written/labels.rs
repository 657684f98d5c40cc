//! The labels in a line that prints, such as "Total:" in `print("Total:", total)`.

use std::sync::LazyLock;

use regex::Regex;

static PRINTS: LazyLock<Regex> = LazyLock::new(|| {
    let words = r"(?i)^\s*(?:[\w.]*\.)?(?:print(?:ln|f)?!?|output|display|write(?:ln|line)?|log|send)\b!?\s*\(?";
    Regex::new(words).expect("it is a valid pattern")
});
static STRING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"["“”][^"“”]*["“”]|['‘’][^'‘’]*['‘’]"#).expect("it is a valid pattern")
});
/// Where a value goes in a template or a format string.
static SLOT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{[^}]*\}|%[-.\d]*[a-z]").expect("it is a valid pattern"));

/// `line` with a space for each label. Text is a label only if a value is printed beside it.
pub fn without_labels(line: &str) -> String {
    let Some(start) = PRINTS.find(line) else { return line.to_owned() };
    let (mut kept, mut done, mut has_value) = (start.as_str().to_owned(), start.end(), false);
    for string in STRING.find_iter(line).filter(|own| own.start() >= start.end()) {
        let between = &line[done..string.start()];
        let (before, after) =
            (between.trim_end_matches(['f', '$']).trim_end(), line[string.end()..].trim_start());
        kept += between;
        let code = STRING.replace_all(&kept[start.end()..], "");
        let is_label = code.matches(['(', '[']).count() == code.matches([')', ']']).count()
            && (before.is_empty() || before.ends_with([',', '+', '&']))
            && (after.is_empty() || after.starts_with([',', '+', '&', ')', ';']));
        let slots: Vec<&str> = SLOT.find_iter(string.as_str()).map(|slot| slot.as_str()).collect();
        has_value |= !slots.is_empty() || before.contains(char::is_alphanumeric);
        kept += &if is_label {
            format!("\" {} \"", slots.join(" "))
        } else {
            string.as_str().to_owned()
        };
        done = string.end();
    }
    match has_value || line[done..].contains(char::is_alphanumeric) {
        true => kept + &line[done..],
        false => line.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::without_labels;

    #[test]
    fn text_that_is_printed_beside_a_value_is_a_label() {
        assert_eq!(
            without_labels(r#"print("Space: " + str(x), "!")"#),
            r#"print("  " + str(x), "  ")"#
        );
        assert_eq!(without_labels("OUTPUT 'Space', x"), r#"OUTPUT "  ", x"#);
        assert_eq!(without_labels(r#"print(f"{x} of {y}")"#), r#"print(f" {x} {y} ")"#);
    }

    #[test]
    fn text_that_is_data_is_kept() {
        for line in [
            r#"print("empty")"#,
            r#"print(count(text, "a"))"#,
            r#"print(ages["Ann"])"#,
            r#"print("odd" if x else "even", x)"#,
            r#"total = add("a", x)"#,
        ] {
            assert_eq!(without_labels(line), line);
        }
    }
}
