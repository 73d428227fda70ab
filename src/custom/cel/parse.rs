//! Parses an expression, within limits that keep every later step off the end of the stack.

use cel::IdedExpr;
use cel::parser::PrattParser;
use cel::parser::pratt_parser::{Lexer, TokenKind};

use super::{Problem, tree};

/// The server's limit, in characters.
const LONGEST: usize = 100_000;
/// The parser limits brackets, but not a chain such as `a + a + …`, which is as deep as it is long.
const MOST_OPERATORS: usize = 600;
const MOST_BRACKETS: u16 = 32;
const DEEPEST: usize = 96;

pub(super) fn parse(source: &str) -> Result<IdedExpr, Problem> {
    if source.chars().count() > LONGEST {
        return Err(Problem::Wrong(format!("has more than the limit of {LONGEST} characters")));
    }
    if operator_count(source) > MOST_OPERATORS {
        return Err(Problem::TooComplex);
    }
    let parser = PrattParser::new().max_recursion_depth(MOST_BRACKETS).enable_optional_syntax(true);
    let tree = parser.parse(source).map_err(|found| {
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
    limit_depth(&tree)?;
    Ok(tree)
}

pub(super) fn limit_depth(tree: &IdedExpr) -> Result<(), Problem> {
    if tree::is_within(tree, DEEPEST) { Ok(()) } else { Err(Problem::TooComplex) }
}

/// Counts the operators that can be chained.
fn operator_count(source: &str) -> usize {
    use TokenKind::*;
    let mut lexer = Lexer::new(source);
    let kinds = std::iter::repeat_with(|| lexer.lex().kind)
        .take(source.len())
        .take_while(|kind| *kind != TokEnd);
    kinds
        .filter(|kind| {
            matches!(
                kind,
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
        })
        .count()
}
