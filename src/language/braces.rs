//! Finding the function that a missing bracket or quote is in.
//!
//! A parser cannot, since everything after it looks wrong too. But people indent, so a body is
//! taken to end where its indentation does.

use std::ops::Range;

/// The function bodies whose brackets do not match, each from its `{`. Empty unless the rest of the
/// text balances without them. `is_header` recognises a function's first line.
pub fn unbalanced_bodies(text: &str, is_header: fn(&str) -> bool) -> Vec<Range<usize>> {
    let code = without_strings(text);
    if is_balanced(&code) {
        return Vec::new();
    }
    let mut found: Vec<Range<usize>> = Vec::new();
    let (mut start, mut done) = (0, 0);
    for line in code.split_inclusive('\n') {
        if let Some(body) = (start >= done && is_header(line.trim()))
            .then(|| body_at(&code, start, is_header))
            .flatten()
        {
            done = body.end;
            found.extend(Some(body).filter(|body| !is_balanced(&code[body.clone()])));
        }
        start += line.len();
    }
    if is_balanced(&emptied(&code, &found)) { found } else { Vec::new() }
}

/// A better position and message for the compiler's error at `offset`, if `body` has an unclosed
/// string or the error lies outside it.
pub fn blame(text: &str, body: &Range<usize>, offset: usize) -> Option<(usize, &'static str)> {
    match without_strings(&text[body.clone()]).find('"') {
        Some(quote) => Some((body.start + quote, "error: this string has no closing quote")),
        None if body.contains(&offset) => None,
        None => Some((body.start, "error: the brackets in this body do not pair up")),
    }
}

/// The text with `{;}` for each of `bodies`, spread out so that every byte keeps its place.
pub fn emptied(text: &str, bodies: &[Range<usize>]) -> String {
    let mut text = text.to_owned();
    for body in bodies {
        let mut blank: String =
            text[body.clone()].bytes().map(|b| if b == b'\n' { '\n' } else { ' ' }).collect();
        blank.replace_range(..1, "{");
        blank.replace_range(blank.len() - 1.., "}");
        text.replace_range(body.clone(), &blank.replacen(' ', ";", 1));
    }
    text
}

fn body_at(code: &str, header: usize, is_header: fn(&str) -> bool) -> Option<Range<usize>> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let open = header
        + code[header..].find(['{', ';', '}']).filter(|at| code[header + at..].starts_with('{'))?;
    let (depth, mut at, mut end) = (indent(&code[header..open]), open, open);
    for (index, line) in code[open..].split_inclusive('\n').enumerate() {
        let may_end_it = line.trim_start().starts_with(['}', '@', '#']) || is_header(line.trim());
        let is_outside = index > 0 && may_end_it && indent(line) <= depth;
        if is_outside && indent(line) == depth && line.trim_start().starts_with('}') {
            return Some(open..at + depth + 1);
        } else if is_outside {
            break;
        } else if !line.trim().is_empty() {
            end = at + line.trim_end().len();
        }
        at += line.len();
    }
    (end > open + 1).then_some(open..end)
}

fn is_balanced(code: &str) -> bool {
    let mut open = Vec::new();
    let is_matched = code.bytes().all(|byte| match byte {
        b'(' | b'[' | b'{' => {
            open.push(byte);
            true
        }
        b')' => open.pop() == Some(b'('),
        b']' | b'}' => open.pop() == Some(byte - 2),
        byte => byte != b'"',
    });
    is_matched && open.is_empty()
}

/// Blanks out comments and string and character literals, giving ASCII of the same length. The
/// opening quote of a string that is not closed on its line is kept.
fn without_strings(text: &str) -> String {
    let bytes = text.as_bytes();
    let mut code = String::with_capacity(bytes.len());
    while let Some(rest) = bytes.get(code.len()..).filter(|rest| !rest.is_empty()) {
        let until = |end: &[u8]| {
            rest.windows(end.len())
                .skip(2)
                .position(|w| w == end)
                .map_or(rest.len(), |at| at + 2 + end.len())
        };
        let hidden = match rest {
            [b'/', b'/', ..] => until(b"\n"),
            [b'/', b'*', ..] => until(b"*/"),
            [b'\'', b'\\', _, b'\'', ..] => 4,
            [b'\'', _, b'\'', ..] => 3,
            [b'"', b'"', b'"', ..] => until(b"\"\"\""),
            [b'"', ..] => length_of_string(rest),
            _ => 0,
        };
        match hidden {
            0 => code.push(if rest[0].is_ascii() { rest[0].into() } else { '_' }),
            _ => code
                .extend(rest[..hidden].iter().map(|byte| if *byte == b'\n' { '\n' } else { ' ' })),
        }
    }
    code
}

fn length_of_string(text: &[u8]) -> usize {
    let mut at = 1;
    loop {
        match text.get(at) {
            Some(b'"') => return at + 1,
            Some(b'\\') => at += 2,
            Some(b'\n') | None => return 0,
            Some(_) => at += 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> Vec<&str> {
        let bodies = unbalanced_bodies(text, |line| line.starts_with("fn "));
        bodies.into_iter().map(|body| &text[body]).collect()
    }

    #[test]
    fn only_the_body_with_the_slip_is_found() {
        for body in [
            "{\n    if é {\n  }",
            "{\n    g(;\n  }",
            "{\n    }\n  }",
            "{\n    \"a;\n  }",
            "{\n    g();",
        ] {
            let text = format!("impl A {{\n  fn f() {body}\n\n  fn g() {{\n    '(' // )\n  }}\n}}");
            assert_eq!(found(&text), [body]);
        }
    }

    #[test]
    fn a_slip_outside_any_body_blames_none() {
        assert!(found("impl A {\n  fn f() {\n    g(;\n  }\n").is_empty());
    }
}
