//! Comparing scraps of code as tokens. Spacing, letter case and the style of quotes are ignored;
//! any other difference counts.

/// The words and signs of `text`, in lower case.
pub fn tokens(text: &str) -> Vec<String> {
    let mut tokens: Vec<String> = Vec::new();
    let mut in_word = false;
    for character in text.chars().flat_map(char::to_lowercase) {
        let is_word = character.is_alphanumeric() || character == '_';
        match (character, tokens.last_mut()) {
            (_, Some(word)) if is_word && in_word => word.push(character),
            ('\'' | '‘' | '’' | '“' | '”', _) => tokens.push("\"".into()),
            ('−' | '–' | '—', _) => tokens.push("-".into()),
            ('≠', _) => tokens.extend(["!".into(), "=".into()]),
            ('←', _) => tokens.push("=".into()),
            ('`' | '\\' | '\u{200b}' | '\u{feff}', _) => {}
            _ if character.is_whitespace() => {}
            _ => tokens.push(character.into()),
        }
        in_word = is_word;
    }
    tokens
}

/// The tokens run together, so that `end while` is `endwhile`, without a closing full stop.
pub fn joined(text: &str) -> String {
    tokens(text).concat().trim_end_matches(['.', ';', ':', ',']).to_owned()
}

/// `text` without Markdown's emphasis, and without a remark after the code.
pub fn without_remark(text: &str) -> &str {
    let text = text.trim().trim_matches(['*', '`']).trim();
    // `high // 2` is a division, and `50 // or 49` a second guess.
    let is_comment = |rest: &str| {
        let words = || rest.split(|c: char| !c.is_alphabetic());
        words().any(|word| word.len() > 2) && words().find(|word| !word.is_empty()) != Some("or")
    };
    let code = ["//", " #"].iter().fold(text, |text, mark| {
        text.split_once(mark).filter(|(_, rest)| is_comment(rest)).map_or(text, |(code, _)| code)
    });
    let is_remark = |words: &str| {
        let words: Vec<&str> = words.trim_end_matches([')', '.']).split_whitespace().collect();
        let is_plain =
            |word: &&str| word.chars().all(|c| c.is_alphanumeric() || "'’,-".contains(c));
        words.len() >= 3
            && words.iter().any(|word| word.chars().filter(|c| c.is_alphabetic()).count() > 2)
            && words.iter().all(is_plain)
            && !words.iter().any(|word| ["or", "maybe"].contains(word))
    };
    let cut = [" (", " - ", " – ", " because ", " since ", " as "].iter().filter_map(|mark| {
        code.rmatch_indices(mark).map(|(at, _)| at).find(|at| is_remark(&code[at + mark.len()..]))
    });
    code[..cut.min().unwrap_or(code.len())].trim().trim_matches(['*', '`'])
}

/// Every spelling that `a{b|c}d` stands for. Braces with no `|` between them are just braces.
pub fn spellings(accepted: &str) -> Vec<String> {
    let Some((start, (choices, end))) =
        accepted.split_once('{').and_then(|(start, rest)| Some((start, rest.split_once('}')?)))
    else {
        return vec![accepted.to_owned()];
    };
    let ends = spellings(end);
    let literal = format!("{{{choices}}}");
    let whole = if choices.contains('|') { choices } else { &literal }
        .split('|')
        .flat_map(|choice| ends.iter().map(move |end| format!("{start}{choice}{end}")));
    whole.collect()
}
