//! Parses an expression, within limits that keep every later step off the end of the stack.

use cel::IdedExpr;
use cel::common::ast::{Expr, operators};
use cel::parser::PrattParser;
use cel::parser::pratt_parser::{Lexer, Token, TokenKind};

use super::{Problem, tree};
use crate::model::work;

/// The server's limit, in characters.
const LONGEST: usize = 100_000;
/// The parser limits brackets, but not a chain such as `a + a + …`, which is as deep as it is long.
const MOST_OPERATORS: usize = 600;
const MOST_BRACKETS: u16 = 32;
const DEEPEST: usize = 96;
/// The server's limit on brackets, and on a chain of operations.
const SERVERS_DEEPEST: usize = 250;
/// From parsing to a program.
const WORK_OF_A_TOKEN: usize = 5000;

pub(super) fn parse(source: &str) -> Result<IdedExpr, Problem> {
    if source.chars().count() > LONGEST {
        return Err(Problem::Wrong(format!("has more than the limit of {LONGEST} characters")));
    }
    let tokens = tokens(source);
    if !work::afford(tokens.len(), WORK_OF_A_TOKEN) {
        return Err(Problem::TooComplex);
    }
    if bracket_depth(&tokens) >= SERVERS_DEEPEST {
        return Err(too_deep());
    }
    if tokens.iter().any(|token| has_foreign_prefix(token, source)) {
        return Err(Problem::Wrong("is not valid CEL: write 0x, not 0X, and br, not rb".into()));
    }
    if tokens.iter().filter(|token| chains(token.kind)).count() > MOST_OPERATORS {
        return Err(Problem::TooComplex);
    }
    if tokens.windows(6).any(|call| is_short_exists_one(call, source)) {
        return Err(Problem::Wrong("calls existsOne with one variable; write exists_one".into()));
    }
    let parser = PrattParser::new().max_recursion_depth(MOST_BRACKETS).enable_optional_syntax(true);
    let tree = parser.parse(&without_lone_commas(source, &tokens)).map_err(|found| {
        if found.errors.iter().any(|error| error.msg.contains("recursion limit")) {
            return Problem::TooComplex;
        }
        let first = found.errors.iter().find(|error| error.pos.0 > 0);
        let detail = first.map(|error| {
            let ((line, column), what) =
                (error.pos, error.msg.trim_start_matches("Syntax error: "));
            let what: String =
                what.chars().filter(|letter| !letter.is_control()).take(100).collect();
            format!(" at line {line}, column {column}: {what}")
        });
        Problem::Wrong(format!("is not valid CEL{}", detail.unwrap_or_default()))
    })?;
    if longest_chain(&tree).1 > SERVERS_DEEPEST {
        return Err(too_deep());
    }
    limit_depth(&tree)?;
    Ok(tree)
}

fn too_deep() -> Problem {
    Problem::Wrong(format!("nests or chains more than the limit of {SERVERS_DEEPEST} operations"))
}

fn bracket_depth(tokens: &[Token]) -> usize {
    use TokenKind::*;
    let depths = tokens.iter().scan(0usize, |depth, token| {
        match token.kind {
            TokLeftParen | TokLeftBracket | TokLeftBrace => *depth += 1,
            TokRightParen | TokRightBracket | TokRightBrace => *depth = depth.saturating_sub(1),
            _ => {}
        }
        Some(*depth)
    });
    depths.max().unwrap_or(0)
}

/// The length of the chain such as `a + b + c` or `a.b().c` that ends in `node`, and of the longest
/// within it.
fn longest_chain(node: &IdedExpr) -> (usize, usize) {
    let below: Vec<_> = tree::children(node).into_iter().map(longest_chain).collect();
    let is_link = match &node.expr {
        Expr::Call(call) => {
            !matches!(&*call.func_name, operators::LOGICAL_AND | operators::LOGICAL_OR)
        }
        other => matches!(other, Expr::Select(_)),
    };
    let own = below.first().filter(|_| is_link).map_or(0, |(first, _)| first + 1);
    (own, below.iter().map(|(_, longest)| *longest).fold(own, usize::max))
}

/// The parser takes these, and the server does not.
fn has_foreign_prefix(token: &Token, source: &str) -> bool {
    let text = source.get(token.start..token.end).unwrap_or_default().as_bytes();
    matches!(text, [b'0', b'X', ..] | [b'r' | b'R', b'b' | b'B', b'"' | b'\'', ..])
}

/// The server takes `[,]` and `{,}`, and the parser does not.
fn without_lone_commas(source: &str, tokens: &[Token]) -> String {
    use TokenKind::*;
    let mut text = String::from(source);
    for [open, comma, close] in tokens.array_windows() {
        if let (TokLeftBracket, TokComma, TokRightBracket)
        | (TokLeftBrace, TokComma, TokRightBrace) = (open.kind, comma.kind, close.kind)
        {
            text.replace_range(comma.start..comma.end, " ");
        }
    }
    text
}

pub(super) fn limit_depth(tree: &IdedExpr) -> Result<(), Problem> {
    if tree::is_within(tree, DEEPEST) { Ok(()) } else { Err(Problem::TooComplex) }
}

fn tokens(source: &str) -> Vec<Token> {
    let mut lexer = Lexer::new(source);
    std::iter::repeat_with(|| lexer.lex())
        .take(source.len())
        .take_while(|token| token.kind != TokenKind::TokEnd)
        .filter(|token| !matches!(token.kind, TokenKind::TokWhitespace | TokenKind::TokComment))
        .collect()
}

/// The parser has `existsOne(x, …)`, and the server only `existsOne(key, value, …)`.
fn is_short_exists_one(call: &[Token], source: &str) -> bool {
    matches!(call, [name, open, _, _, _, after]
        if source.get(name.start..name.end) == Some("existsOne")
            && open.kind == TokenKind::TokLeftParen
            && after.kind != TokenKind::TokComma)
}

fn chains(operator: TokenKind) -> bool {
    use TokenKind::*;
    matches!(
        operator,
        TokDot
            | TokLeftBracket
            | TokQuestion
            | TokExclamation
            | TokMinus
            | TokPlus
            | TokAsterisk
            | TokSlash
            | TokPercent
            | TokEqualEqual
            | TokExclamationEqual
            | TokLess
            | TokLessEqual
            | TokGreater
            | TokGreaterEqual
            | TokIn
    )
}
