//! Where a block of statements ends: at a brace, at a closing word, or where its indentation does.

use super::{Kind, Parsed, Parser, Reading, Token};
use crate::language::pseudocode::syntax::Block;

/// How the end of a block is found. Each is tried in this order, until the code can be read.
#[derive(Clone, Copy, PartialEq)]
pub enum Closing {
    /// Every block has its closing word, and indentation means nothing.
    Words,
    /// The same, where each `else if` has an `endif` of its own.
    NestedWords,
    /// Closing words may be left out.
    Indentation,
}

/// What a closing word closes.
#[derive(Clone, Copy, PartialEq)]
pub enum Closer {
    If,
    Switch,
    While,
    For,
    Function,
    Class,
    /// `end loop`.
    AnyLoop,
    /// A plain `end`.
    Any,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// Within braces, or `begin` and `end`.
    Bracketed,
    /// On the line that opens it, or indented below that.
    SetOff,
    Flat,
}

pub const ELSE_IF: &[&str] = &["elseif", "elif", "elsif", "else_if", "else if", "otherwise if"];
pub const ELSE: &[&str] = &["else", "otherwise"];
pub const UNTIL: &[&str] = &["until", "loop until"];

impl Closer {
    fn after_end(word: &str) -> Option<Self> {
        Some(match word {
            "if" => Self::If,
            "switch" | "case" | "select" | "match" => Self::Switch,
            "while" => Self::While,
            "for" | "foreach" => Self::For,
            "loop" | "do" => Self::AnyLoop,
            "class" => Self::Class,
            "function" | "procedure" | "sub" | "subroutine" | "subprogram" | "method" | "func"
            | "constructor" | "def" | "proc" | "new" | "algorithm" | "define" => Self::Function,
            _ => return None,
        })
    }

    /// The closing word that is one slip away from `word`.
    fn misspelt(word: &str) -> Option<Self> {
        let ends = ["if", "while", "for", "switch", "class", "function", "procedure"];
        let is_meant = |end: &&str| strsim::osa_distance(word, &format!("end{end}")) == 1;
        Self::after_end(
            ends.into_iter().filter(|_| word.len() <= "endprocedure".len() + 1).find(is_meant)?,
        )
    }

    fn closes(self, block: Self) -> bool {
        self == block
            || self == Self::Any
            || (self == Self::AnyLoop && matches!(block, Self::While | Self::For))
    }

    fn word(self) -> &'static str {
        match self {
            Self::If => "endif",
            Self::Switch => "endswitch",
            Self::While => "endwhile",
            Self::For => "next",
            Self::Function => "endfunction",
            Self::Class => "endclass",
            Self::AnyLoop | Self::Any => "end",
        }
    }
}

impl Parser<'_> {
    /// Reads with each kind of [`Closing`] in turn. If all fail, the error is the one furthest on.
    pub(super) fn in_any_style<T>(&mut self, read: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let later = [Closing::NestedWords, Closing::Indentation];
        self.closing = Closing::Words;
        let mut outcome = self.attempt(&read);
        for closing in later.into_iter().take(if self.reading == Reading::Loose { 2 } else { 0 }) {
            let Err(earlier) = outcome else { break };
            self.closing = closing;
            outcome = self.attempt(&read).map_err(|own| {
                if own.at >= earlier.at || own.message.starts_with(UNCLEAR) { own } else { earlier }
            });
        }
        outcome
    }

    /// The closing word that comes next, and how many tokens it has.
    pub(super) fn closer(&self) -> Option<(Closer, usize)> {
        let word = self.peek(0);
        if !self.is_word(0) || !self.is_at_keyword(&[word]) {
            return None;
        }
        let is_named = self.is_word(1) && self.ends_statement(2);
        let with_name = |closer| (closer, 1 + usize::from(is_named));
        match word {
            "end" => {
                let gap = usize::from(self.peek(1) == "-");
                Some(match Closer::after_end(self.peek(1 + gap)) {
                    Some(closer) => (closer, 2 + gap + usize::from(self.peek(2 + gap) == "each")),
                    None if is_named && !ELSE.contains(&self.peek(1)) => (Closer::Function, 2),
                    None => (Closer::Any, 1),
                })
            }
            "next" => Some(with_name(Closer::For)),
            "wend" => Some((Closer::While, 1)),
            "fi" => Some((Closer::If, 1)),
            "loop" if self.ends_statement(1) => Some((Closer::AnyLoop, 1)),
            _ => {
                let spelt = word
                    .strip_prefix("end")
                    .and_then(|own| Closer::after_end(own.trim_start_matches('_')));
                let is_alone =
                    self.reading == Reading::Loose && self.starts_line() && self.ends_statement(1);
                spelt
                    .or_else(|| Closer::misspelt(word).filter(|_| is_alone))
                    .map(|closer| (closer, 1))
            }
        }
    }

    pub(super) fn ends_statement(&self, count: usize) -> bool {
        matches!(self.ahead(count).kind, Kind::LineEnd | Kind::End)
            || [";", "}"].contains(&self.peek(count))
    }

    /// Whether what comes next ends a block, or starts another part of the statement that has it.
    pub(super) fn is_at_block_end(&mut self) -> bool {
        self.token().kind == Kind::End
            || self.is_at("}")
            || self.closer().is_some()
            || [ELSE_IF, ELSE, UNTIL, &["loop while"]].iter().any(|own| self.is_at_keyword(own))
            || self.is_at_case()
            || self.is_at_definition()
    }

    /// The statements that belong to the line which `opener` starts.
    pub(super) fn body(&mut self, opener: &Token) -> Parsed<(Block, Shape)> {
        self.skip(",");
        let has_word = self.skip_over_lines(&["then"]) | self.skip("do") | self.skip(":");
        if self.skip_over_lines(&["{"]) {
            let block = self.statements(|_| false)?;
            return self.expect(&["}"]).map(|()| (block, Shape::Bracketed));
        }
        if self.skip_over_lines(&["begin function", "begin procedure", "begin"]) {
            let block = self.statements(|_| false)?;
            let (_, length) = self.closer().ok_or_else(|| self.expected("`end`"))?;
            self.at += length;
            return Ok((block, Shape::Bracketed));
        }
        let goes_by_indentation = self.closing == Closing::Indentation;
        let is_inline = !self.ends_statement(0);
        if is_inline && !has_word && goes_by_indentation && !self.is_at_block_end() {
            // As in C, `if (x) a; b` has only `a` in it.
            return Ok((self.statement()?, Shape::SetOff));
        }
        self.skip_separators();
        let is_set_off = is_inline || self.token().indent > opener.indent;
        let start = self.at;
        let block = self.statements(|parser| match is_set_off {
            true => goes_by_indentation && parser.is_outside(opener),
            // With nothing else to go by, one `if` ends where the next begins.
            false => {
                goes_by_indentation
                    && opener.value == "if"
                    && parser.at > start
                    && parser.is_at("if")
            }
        })?;
        Ok((block, if is_set_off { Shape::SetOff } else { Shape::Flat }))
    }

    /// Whether a line starts here that is indented no further than `opener`.
    pub(super) fn is_outside(&self, opener: &Token) -> bool {
        self.starts_line() && self.token().indent <= opener.indent
    }

    /// Whether a word such as `else` here may go with `opener`, and not with a block around that.
    pub(super) fn goes_with(&self, opener: &Token) -> bool {
        self.closing != Closing::Indentation
            || !self.starts_line()
            || self.token().indent >= opener.indent
    }

    pub(super) fn statements(&mut self, is_over: impl Fn(&Self) -> bool) -> Parsed<Block> {
        let mut block = Block::new();
        loop {
            self.skip_separators();
            if self.is_at_block_end() || is_over(self) {
                return Ok(block);
            }
            block.extend(self.statement()?);
        }
    }

    /// Reads the closing word of `opener`. `last` is the last block of that statement.
    pub(super) fn close(
        &mut self,
        kind: Closer,
        opener: &Token,
        last: (&Block, Shape),
    ) -> Parsed<()> {
        let (start, (block, shape)) = (self.at, last);
        self.skip_separators();
        let is_own = |(closer, _): &(Closer, usize)| match shape {
            Shape::Bracketed => *closer == kind && self.token().indent == opener.indent,
            _ => closer.closes(kind) && (kind == Closer::Function || self.goes_with(opener)),
        };
        if let Some((_, length)) = self.closer().filter(is_own) {
            self.at += length;
            return Ok(());
        }
        let (word, line) = (kind.word(), opener.line);
        match shape {
            Shape::Bracketed => {}
            _ if self.closing != Closing::Indentation => {
                return Err(self.expected(&format!("the `{word}` for line {line}")));
            }
            Shape::Flat if block.len() > 1 && kind != Closer::Function => {
                return Err(self.error(&format!("{UNCLEAR} line {line} ends. Add `{word}`")));
            }
            _ => {}
        }
        self.at = start;
        Ok(())
    }
}

const UNCLEAR: &str = "it is not clear where the block on";
