//! Splitting pseudocode into tokens. Comments are dropped, and each sign gets one spelling.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Word,
    Number,
    /// A string. One with `f` or `$` before its quote has `{expressions}` in it.
    Text {
        is_template: bool,
    },
    Sign,
    LineEnd,
    /// Something that no rule accepts. `value` says why.
    Unreadable,
    End,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    /// A word in lower case, a sign in its usual spelling, or what a string holds.
    pub value: String,
    /// Its bytes in the source.
    pub start: usize,
    pub end: usize,
    pub line: usize,
    /// How far its line is indented.
    pub indent: usize,
}

const TAB_WIDTH: usize = 4;
/// Each way of writing a sign, the longer ones first, and its usual spelling.
#[rustfmt::skip]
const SIGNS: &[(&str, &str)] = &[
    ("===", "=="), ("!==", "!="), ("=/=", "!="), ("<--", "<-"), ("...", "…"), ("==", "=="),
    ("!=", "!="), ("<>", "!="), ("≠", "!="), ("<=", "<="), ("≤", "<="), (">=", ">="), ("≥", ">="),
    ("<-", "<-"), ("←", "<-"), ("⟵", "<-"), ("⬅", "<-"), ("🡐", "<-"), ("🡨", "<-"), ("<–", "<-"),
    ("<—", "<-"), (":=", "<-"), ("->", "->"), ("→", "->"), ("=>", "=>"), ("+=", "+="), ("-=", "-="),
    ("*=", "*="), ("/=", "/="), ("++", "++"), ("--", "--"), ("**", "^"), ("&&", "and"),
    ("||", "or"), ("::", "."), ("−", "-"), ("–", "-"), ("×", "*"), ("÷", "/"), ("%", "mod"),
    ("@", "@"), ("…", "…"),
];
const PLAIN_SIGNS: &str = "+-*/^=<>()[]{},.:;!&|?";

pub fn tokens(source: &str) -> Vec<Token> {
    let mut lines = source.lines().map(str::trim_start).filter(|line| !line.is_empty());
    let is_numbered = lines.clone().count() > 1 && lines.all(|line| line_number(line) > 0);
    let mut lexer =
        Lexer { source, at: 0, line: 1, indent: 0, brackets: 0, is_numbered, tokens: Vec::new() };
    lexer.start_line();
    while let Some(next) = lexer.rest().chars().next() {
        lexer.read(next);
    }
    lexer.push(Kind::LineEnd, "", 0);
    lexer.push(Kind::End, "", 0);
    lexer.tokens
}

/// The length of a number such as `01` or `2.` at the start of a line, or 0.
fn line_number(line: &str) -> usize {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest =
        if rest.len() < line.len() { rest.trim_start_matches(['.', ')', ':']) } else { line };
    if rest.chars().next().is_none_or(char::is_whitespace) { line.len() - rest.len() } else { 0 }
}

struct Lexer<'a> {
    source: &'a str,
    at: usize,
    line: usize,
    indent: usize,
    /// How many `(` and `[` are open. A line does not end inside them.
    brackets: usize,
    /// Whether every line starts with its number.
    is_numbered: bool,
    tokens: Vec<Token>,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    fn rest_of_line(&self) -> &'a str {
        self.rest().split('\n').next().unwrap_or_default()
    }

    fn starts_line(&self) -> bool {
        self.tokens.last().is_none_or(|last| last.kind == Kind::LineEnd)
    }

    fn push(&mut self, kind: Kind, value: &str, length: usize) {
        let (start, line, indent) = (self.at, self.line, self.indent);
        self.at += length;
        self.tokens.push(Token { kind, value: value.into(), start, end: self.at, line, indent });
    }

    fn start_line(&mut self) {
        if self.is_numbered {
            let line = self.rest_of_line();
            self.at += line.len() - line.trim_start().len() + line_number(line.trim_start());
        }
        let spaces = self.rest_of_line().chars().take_while(|c| c.is_whitespace());
        self.indent = spaces.map(|space| if space == '\t' { TAB_WIDTH } else { 1 }).sum();
    }

    fn read(&mut self, next: char) {
        let rest = self.rest();
        match next {
            '\n' => {
                match self.brackets > 0 || self.starts_line() {
                    true => self.at += 1,
                    false => self.push(Kind::LineEnd, "", 1),
                }
                self.line += 1;
                self.start_line();
            }
            _ if self.skip_comment() => {}
            '"' | '“' | '”' | '\'' | '‘' | '’' => self.text(0),
            'f' | '$' if rest[1..].starts_with(['"', '“', '\'']) => self.text(1),
            // Markdown's backticks and escapes, and the sigils of PHP and JavaScript.
            '`' | '\\' | '$' | '#' | '\u{200b}' | '\u{feff}' => self.at += next.len_utf8(),
            _ if next.is_whitespace() => self.at += next.len_utf8(),
            '0'..='9' => self.number(),
            _ if next.is_alphabetic() || next == '_' => {
                let length = rest.find(|c: char| !c.is_alphanumeric() && c != '_');
                let word = &rest[..length.unwrap_or(rest.len())];
                self.push(Kind::Word, &word.to_lowercase(), word.len());
            }
            _ => self.sign(next),
        }
    }

    fn skip_comment(&mut self) -> bool {
        let rest = self.rest();
        for (open, close) in [("/*", "*/"), ("(*", "*)"), ("\"\"\"", "\"\"\"")] {
            if let Some(inside) = rest.strip_prefix(open) {
                let Some(length) = inside.find(close) else {
                    self.push(Kind::Unreadable, "this comment is never closed", rest.len());
                    return true;
                };
                self.line += inside[..length].matches('\n').count();
                self.at += open.len() + length + close.len();
                return true;
            }
        }
        let after = |sign: &str| self.tokens.last().is_some_and(|last| last.value == sign);
        let is_set_off = self.source[..self.at].ends_with(char::is_whitespace) || self.at == 0;
        let is_comment = rest.starts_with("//")
            || (rest.starts_with('#') && !after("."))
            || (rest.starts_with("-- ") && is_set_off)
            || (rest.starts_with("REM ") && self.starts_line())
            || (rest.starts_with(['\'', '‘']) && self.is_basic_comment());
        if !is_comment {
            return false;
        }
        let line = self.rest_of_line();
        let mut before = self.tokens.iter().rev().take_while(|own| own.kind != Kind::LineEnd);
        let may_divide = before.any(|own| ["=", "<-", "return"].contains(&&*own.value))
            && self.tokens.last().is_some_and(|last| last.kind == Kind::Word || last.value == ")")
            && line.strip_prefix("//").is_some_and(|rest| {
                rest.starts_with(' ') == is_set_off
                    && rest.trim_start().starts_with(|c: char| c.is_ascii_digit())
                    && !rest.contains(char::is_alphabetic)
            });
        if may_divide {
            self.push(
                Kind::Unreadable,
                "`//` starts a comment. To divide, write `DIV`",
                line.len(),
            );
        } else {
            self.at += line.len();
        }
        true
    }

    /// In Basic an apostrophe starts a comment. That is taken to be so where no string could be meant.
    fn is_basic_comment(&self) -> bool {
        let mut pieces = self.rest_of_line().split(['\'', '‘', '’']).skip(2);
        let last = self.tokens.last();
        let follows_a_value = last.is_some_and(|last| {
            matches!(last.kind, Kind::Number | Kind::Text { .. }) || last.value == ")"
        });
        match pieces.next() {
            None => last.is_none_or(|last| last.kind != Kind::Sign) || follows_a_value,
            Some(after) if self.starts_line() => !after.trim_start().starts_with([':', ',', '=']),
            Some(_) => follows_a_value && self.brackets == 0,
        }
    }

    fn text(&mut self, prefix: usize) {
        let mut characters = self.rest()[prefix..].char_indices();
        let is_double = matches!(characters.next(), Some((_, '"' | '“' | '”')));
        let closers = if is_double { ['"', '“', '”'] } else { ['\'', '‘', '’'] };
        let mut held = String::new();
        while let Some((at, next)) = characters.next().filter(|(_, next)| *next != '\n') {
            if closers.contains(&next) {
                let kind = Kind::Text { is_template: prefix > 0 };
                return self.push(kind, &held, prefix + at + next.len_utf8());
            }
            held.push(match (next, characters.clone().next()) {
                ('\\', Some((_, escaped @ ('n' | 't' | '\\' | '"' | '\'')))) => {
                    characters.next();
                    match escaped {
                        'n' => '\n',
                        't' => '\t',
                        _ => escaped,
                    }
                }
                _ => next,
            });
        }
        self.push(Kind::Unreadable, "this string has no closing quote", self.rest_of_line().len());
    }

    fn number(&mut self) {
        let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
        let (rest, whole) = (self.rest(), digits(self.rest()));
        let fraction = rest[whole..].strip_prefix('.').map_or(0, digits);
        let length = if fraction > 0 { whole + 1 + fraction } else { whole };
        self.push(Kind::Number, &rest[..length], length);
    }

    fn sign(&mut self, next: char) {
        let rest = self.rest();
        let plain = &rest[..next.len_utf8()];
        let known = SIGNS.iter().copied().find(|(written, _)| rest.starts_with(written));
        let Some((written, usual)) = known.or(PLAIN_SIGNS.contains(next).then_some((plain, plain)))
        else {
            return self.push(Kind::Unreadable, "this sign has no meaning here", plain.len());
        };
        match usual {
            "(" | "[" => self.brackets += 1,
            ")" | "]" => self.brackets = self.brackets.saturating_sub(1),
            _ => {}
        }
        self.push(Kind::Sign, usual, written.len());
    }
}
