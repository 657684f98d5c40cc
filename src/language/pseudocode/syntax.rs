//! The syntax tree of a file of pseudocode.

use std::fmt;
use std::ops::Range;
use std::rc::Rc;

use super::value::Value;
use crate::language::outline::Use;
use crate::model::exercise::Construct;

pub const CONSTRUCTOR: &str = "new";

#[derive(Clone, Debug)]
pub struct Name {
    pub text: Rc<str>,
    /// What two spellings of one name have in common.
    pub key: Rc<str>,
}

#[derive(Default)]
pub struct File {
    pub classes: Vec<Class>,
    /// The functions and the attributes that are outside any class.
    pub functions: Vec<Function>,
    pub attributes: Vec<Attribute>,
    pub statements: Block,
    pub errors: Vec<SyntaxError>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SyntaxError {
    /// The byte at which reading stopped.
    pub at: usize,
    pub message: String,
    /// Whether the line is outside any function and reads as a sentence, so it is passed over.
    pub is_remark: bool,
}

pub struct Class {
    pub name: Name,
    pub base: Option<Name>,
    pub attributes: Vec<Attribute>,
    pub methods: Vec<Function>,
}

#[derive(Clone)]
pub struct Attribute {
    pub name: Name,
    pub is_private: bool,
    pub value: Option<Expression>,
}

#[derive(Clone)]
pub struct Function {
    /// Every constructor is called [`CONSTRUCTOR`], however it was written.
    pub name: Name,
    /// The class that its heading names, as in `Queue.push`.
    pub owner: Option<Name>,
    pub is_private: bool,
    pub is_procedure: bool,
    pub parameters: Vec<Parameter>,
    pub body: Block,
    pub line: usize,
    pub bytes: Range<usize>,
    /// The names and the loops in its body, for source rules.
    pub uses: Vec<Use>,
    pub loops: Vec<Construct>,
}

#[derive(Clone)]
pub struct Parameter {
    pub name: Name,
    pub passing: Passing,
    pub default: Option<Expression>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Passing {
    /// An array is shared with the caller, and assigning to the parameter changes nothing there.
    Unstated,
    ByValue,
    ByReference,
}

pub type Block = Vec<Statement>;

#[derive(Clone)]
pub struct Statement {
    pub line: usize,
    pub action: Action,
}

#[derive(Clone)]
pub enum Action {
    /// `a = b = 0` has two targets.
    Assign(Vec<Expression>, Expression),
    Declare(Scope, Vec<(Name, Option<Expression>)>),
    Evaluate(Expression),
    /// The values, and what goes between them.
    Print(Vec<Expression>, &'static str),
    If(Vec<Branch>, Block),
    Switch(Switch),
    Count {
        variable: Name,
        from: Expression,
        to: Expression,
        step: Expression,
        body: Block,
    },
    ForEach(Name, Expression, Block),
    /// `then` runs after each turn, as the third part of C's `for` does.
    While {
        condition: Expression,
        body: Block,
        then: Block,
    },
    /// Runs the branch's body, and then stops if its condition holds.
    Repeat(Branch),
    Return(Option<Expression>),
    Break,
    Continue,
    Throw(Option<Expression>),
    /// The starter's `TODO`.
    Unwritten,
    /// Stands for code that has the file's error with this index.
    Unreadable(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Local,
    Global,
    Attribute,
}

#[derive(Clone)]
pub struct Branch {
    /// The line of the condition.
    pub line: usize,
    pub condition: Expression,
    pub body: Block,
}

#[derive(Clone)]
pub struct Switch {
    pub subject: Expression,
    pub cases: Vec<Case>,
    pub fall_through: FallThrough,
}

/// Whether a case with no `break` goes on into the next.
#[derive(Clone, Copy, PartialEq)]
pub enum FallThrough {
    No,
    Yes,
    /// It has C's braces, and no `break` at all.
    Unclear,
}

#[derive(Clone)]
pub struct Case {
    /// Each value, or the two ends of a range. The default case has none.
    pub labels: Vec<(Expression, Option<Expression>)>,
    pub body: Block,
    /// Whether nothing at all is written for it, so that it shares the next case's statements.
    pub is_empty: bool,
}

#[derive(Clone)]
pub enum Expression {
    Literal(Value),
    Variable(Name),
    This,
    Super,
    List(Vec<Expression>),
    Dictionary(Vec<(Expression, Expression)>),
    /// An empty array with these sizes.
    Array(Vec<Expression>),
    Member(Box<Expression>, Name),
    Index(Box<Expression>, Box<Expression>),
    Call(Option<Box<Expression>>, Name, Vec<Argument>),
    New(Name, Vec<Argument>),
    Not(Box<Expression>),
    Binary(Operator, Rc<[Expression; 2]>),
    /// A condition, and the values for when it holds and when it does not.
    Choice(Box<[Expression; 3]>),
}

#[derive(Clone)]
pub struct Argument {
    /// The parameter that it is for, as in `value = 25`.
    pub label: Option<Name>,
    pub value: Expression,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Or,
    And,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    Join,
    Add,
    Subtract,
    Multiply,
    Divide,
    Quotient,
    Remainder,
    Power,
}

impl Name {
    /// Letter case, underscores and the prefix `m_` make no difference to it.
    pub fn new(text: &str) -> Self {
        let key = text.strip_prefix("m_").unwrap_or(text).replace('_', "").to_lowercase();
        Self { text: text.into(), key: key.into() }
    }

    /// Only letter case makes no difference to it.
    pub fn exact(text: &str) -> Self {
        Self { text: text.into(), key: text.to_lowercase().into() }
    }

    pub fn is(&self, key: &str) -> bool {
        *self.key == *key
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Expression {
    pub fn binary(operator: Operator, left: Self, right: Self) -> Self {
        Self::Binary(operator, Rc::new([left, right]))
    }

    pub fn number(number: i64) -> Self {
        Self::Literal(Value::Int(number))
    }

    pub fn call(function: &str, arguments: Vec<Self>) -> Self {
        let arguments = arguments.into_iter().map(|value| Argument { label: None, value });
        Self::Call(None, Name::new(function), arguments.collect())
    }

    pub fn not(self) -> Self {
        Self::Not(Box::new(self))
    }
}

impl Function {
    pub fn is_constructor(&self) -> bool {
        self.name.is(CONSTRUCTOR)
    }

    pub fn required(&self) -> impl Iterator<Item = &Parameter> {
        self.parameters.iter().filter(|parameter| parameter.default.is_none())
    }

    pub fn takes(&self, arguments: usize) -> bool {
        (self.required().count()..=self.parameters.len()).contains(&arguments)
    }
}
