//! The syntax tree of bash.

use std::cell::Cell;

pub type List<'a> = &'a [Statement<'a>];
pub type Parts<'a> = &'a [Part<'a>];

/// Pipelines joined by `&&` and `||`.
#[derive(Clone, Copy, Debug)]
pub struct Statement<'a> {
    pub first: Pipeline<'a>,
    pub rest: &'a [(Connector, Pipeline<'a>)],
    pub background: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Connector {
    And,
    Or,
}

#[derive(Clone, Copy, Debug)]
pub struct Pipeline<'a> {
    pub negated: bool,
    pub commands: &'a [Command<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct Command<'a> {
    pub kind: Kind<'a>,
    pub redirects: &'a [Redirect<'a>],
    /// A slice of the source, and so also its span.
    pub text: &'a str,
}

#[derive(Clone, Copy, Debug)]
pub enum Kind<'a> {
    Simple {
        assignments: &'a [Assignment<'a>],
        words: &'a [Parts<'a>],
    },
    Subshell(List<'a>),
    Group(List<'a>),
    If {
        branches: &'a [(List<'a>, List<'a>)],
        otherwise: List<'a>,
    },
    /// `while`, `until` and `for ((...))`.
    Loop {
        condition: List<'a>,
        body: List<'a>,
    },
    For {
        name: &'a str,
        words: Option<&'a [Parts<'a>]>,
        body: List<'a>,
    },
    Case {
        subject: Parts<'a>,
        arms: &'a [Arm<'a>],
    },
    Function {
        name: &'a str,
        body: &'a Command<'a>,
    },
    /// `[[ ... ]]`
    Test(&'a [Parts<'a>]),
    Arithmetic(Parts<'a>),
}

#[derive(Clone, Copy, Debug)]
pub struct Arm<'a> {
    pub patterns: &'a [Parts<'a>],
    pub body: List<'a>,
    pub falls_through: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Assignment<'a> {
    pub name: &'a str,
    pub index: Option<Parts<'a>>,
    pub appends: bool,
    pub value: Parts<'a>,
}

#[derive(Clone, Copy, Debug)]
pub struct Redirect<'a> {
    /// The descriptor redirected.
    pub descriptor: u8,
    pub kind: RedirectKind,
    /// A heredoc's body is filled in when its line ends.
    pub word: &'a Cell<Parts<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RedirectKind {
    Read,
    Write,
    Append,
    /// `>&2`, or `>&file`.
    Duplicate,
    Heredoc,
    HereString,
}

#[derive(Clone, Copy, Debug)]
pub enum Part<'a> {
    /// Unquoted text, in which `~`, braces and wildcards are live.
    Bare(&'a str),
    Quoted(&'a str),
    Double(Parts<'a>),
    Parameter(&'a Parameter<'a>),
    Substitution(&'a Substitution<'a>),
    /// `<(...)`, and `>(...)` which `reads` what is written to it.
    Process {
        list: List<'a>,
        reads: bool,
    },
    Arithmetic(Parts<'a>),
    /// The `(a b)` of an assignment.
    Array(&'a [Parts<'a>]),
    /// An extended glob such as `!(a)`, or with no `operator` a glob qualifier of zsh.
    GlobGroup {
        operator: bool,
        inner: Parts<'a>,
    },
}

/// `$(...)`, or backticks.
#[derive(Clone, Copy, Debug)]
pub struct Substitution<'a> {
    pub list: List<'a>,
    pub source: &'a str,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Parameter<'a> {
    pub source: &'a str,
    /// `#` for a length, `!` for indirection, `=` for zsh's splitting.
    pub prefix: Option<u8>,
    pub name: &'a str,
    pub index: Option<Parts<'a>>,
    /// Such as `:-` or `##`.
    pub operator: &'a str,
    pub argument: Parts<'a>,
    pub replacement: Parts<'a>,
}
