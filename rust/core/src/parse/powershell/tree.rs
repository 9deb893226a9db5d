//! The PowerShell syntax tree. Statements are expressions, as in the language. Runs of operators and
//! of member accesses are flat, so the tree is no deeper than the source is nested.

pub type Nodes<'a> = &'a [Node<'a>];

#[derive(Clone, Copy, Debug, Default)]
pub enum Node<'a> {
    /// A missing expression, or a declaration that runs nothing.
    #[default]
    Nothing,
    /// A quoted string, or a literal piece of a template, with its escapes decoded.
    Text(&'a str),
    /// An argument with no quotes and nothing to expand.
    Bare(&'a str),
    Number(&'a str),
    /// A string with variables or subexpressions in it.
    Template {
        parts: Nodes<'a>,
        bare: bool,
    },
    /// The name with its scope or drive: `env:TEMP`.
    Variable(&'a str),
    Type(&'a str),
    Cast(&'a str, &'a Node<'a>),
    /// `a, b`
    List(Nodes<'a>),
    Table(&'a [(Node<'a>, Node<'a>)]),
    Block(&'a Block<'a>),
    /// `( )`
    Group(&'a Node<'a>),
    /// `$( )`, or `@( )` if `array`.
    Output {
        body: Nodes<'a>,
        array: bool,
    },
    Access(&'a Node<'a>, &'a [Step<'a>]),
    /// Operators are given without their dash, if they are words: `not`, `join`.
    Unary(&'a str, &'a Node<'a>),
    Binary(&'a Node<'a>, &'a [(&'a str, Node<'a>)]),
    /// The operator is what precedes `=`: empty, `+`, `??` and so on.
    Assign {
        target: &'a Node<'a>,
        operator: &'a str,
        value: &'a Node<'a>,
    },
    Command(&'a Command<'a>),
    Redirected(&'a Node<'a>, &'a [Redirect<'a>]),
    Pipeline(Nodes<'a>),
    /// Pipelines joined by `&&` (true) or `||` (false).
    Chain(&'a Node<'a>, &'a [(bool, Node<'a>)]),
    /// Also the `? :` operator.
    If {
        branches: &'a [(Node<'a>, Nodes<'a>)],
        otherwise: Nodes<'a>,
    },
    /// `for`, `while` and `do`: what is in the parentheses, and the body.
    Loop {
        header: Nodes<'a>,
        body: Nodes<'a>,
    },
    ForEach {
        variable: &'a str,
        items: &'a Node<'a>,
        body: Nodes<'a>,
    },
    Switch {
        subject: &'a Node<'a>,
        cases: &'a [(Node<'a>, Nodes<'a>)],
    },
    Try {
        body: Nodes<'a>,
        handlers: &'a [Nodes<'a>],
        finally: Nodes<'a>,
    },
    /// Code that runs at a time that is not known: a `trap`, or the members of a class.
    Deferred(Nodes<'a>),
    Function {
        name: &'a str,
        block: &'a Block<'a>,
    },
    Parameters(&'a [Parameter<'a>]),
    /// A named part of a function. `process`, and the body of a `filter`, run for `each` input.
    Stage {
        each: bool,
        body: Nodes<'a>,
    },
    Leave(Leave, &'a Node<'a>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leave {
    /// `break` and `continue`
    Loop,
    Return,
    /// `exit` and `throw`
    Script,
}

#[derive(Clone, Copy, Debug)]
pub struct Block<'a> {
    pub body: Nodes<'a>,
    /// What stands between the braces.
    pub source: &'a str,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter<'a> {
    pub name: &'a str,
    pub switch: bool,
    pub default: Option<Node<'a>>,
}

/// `.name`, `::name`, either with `(arguments)`, or `[index]`.
#[derive(Clone, Copy, Debug)]
pub enum Step<'a> {
    Member(Node<'a>),
    Call { name: Node<'a>, arguments: Nodes<'a>, source: &'a str },
    Index(Node<'a>),
}

#[derive(Clone, Copy, Debug)]
pub struct Command<'a> {
    pub name: Node<'a>,
    /// Run with `.`, in the caller's scope.
    pub sourced: bool,
    pub arguments: &'a [Argument<'a>],
    pub redirects: &'a [Redirect<'a>],
    pub source: &'a str,
}

#[derive(Clone, Copy, Debug)]
pub enum Argument<'a> {
    Value(Node<'a>),
    /// `-Name`, with its dash as written, or `-Name:value`.
    Named(&'a str, Option<Node<'a>>),
    /// `@name`
    Splat(&'a str),
    /// The rest of the line after `--%`.
    Verbatim(&'a str),
}

/// A redirection to a file. Those that join two streams are left out.
#[derive(Clone, Copy, Debug)]
pub struct Redirect<'a> {
    /// Whether the success stream is among those redirected.
    pub output: bool,
    pub append: bool,
    pub target: Node<'a>,
    pub source: &'a str,
}
