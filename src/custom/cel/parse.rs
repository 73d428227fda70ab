//! Parses an expression, within limits that keep every later step off the end of the stack.

use cel::IdedExpr;
use cel::parser::PrattParser;
use cel::parser::pratt_parser::{Lexer, Token, TokenKind};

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
    let tokens = tokens(source);
    if tokens.iter().filter(|token| chains(token.kind)).count() > MOST_OPERATORS {
        return Err(Problem::TooComplex);
    }
    if tokens.windows(6).any(|call| is_short_exists_one(call, source)) {
        return Err(Problem::Wrong("calls existsOne with one variable; write exists_one".into()));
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
