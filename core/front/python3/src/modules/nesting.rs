//! Bounds the recursion of Ruff's parser, from the tokens alone.
//!
//! The parser has no limit and grows its stack, which the engine's stack under WebAssembly can't do.

use kindling_source::{Diagnostic, FileId, Span};
use ruff_python_ast::token::TokenKind;
use ruff_python_parser::{Mode, lexer};

// These two are CPython's.
const MAX_BRACKETS: usize = 200;
const MAX_INDENTS: u32 = 99;
/// The operators that may wait for their right side at once.
const MAX_WAITING: u32 = 500;
/// No statement of fewer tokens has a tree that is too deep to drop.
const LONG_STATEMENT: u32 = 2000;

/// A statement, or what is between two brackets.
#[derive(Default)]
struct Level {
    closer: Option<TokenKind>,
    /// The operators that were waiting when it began.
    waiting_outside: u32,
    /// The lambdas whose parameters have not ended, so that a comma does not end them.
    open_lambdas: u32,
}

/// Says whether the tree may be deep all the same, as a long sum's is.
pub fn check(file: FileId, text: &str) -> Result<bool, Box<Diagnostic>> {
    scan(text).map_err(|message| {
        // The lexer tells no positions.
        let ends: Vec<usize> = text.match_indices('\n').map(|(at, _)| at + 1).collect();
        let good_lines = ends.partition_point(|&end| scan(&text[..end]).is_ok());
        let start = good_lines.checked_sub(1).map_or(0, |line| ends[line]) as u32;
        Diagnostic::error(Span { file, start, end: start }, message).into()
    })
}

fn scan(text: &str) -> Result<bool, &'static str> {
    use TokenKind::*;
    let mut lexer = lexer::lex(text, Mode::Module);
    let (mut level, mut outer) = (Level::default(), Vec::new());
    let (mut indents, mut waiting, mut tokens, mut is_long) = (0u32, 0, 0, false);
    let mut follows_operand = false;
    loop {
        let token = lexer.next_token();
        match token {
            EndOfFile => return Ok(is_long),
            Comment | NonLogicalNewline => continue,
            Indent => indents += 1,
            Dedent => indents = indents.saturating_sub(1),
            Lpar | Lsqb | Lbrace => {
                let closer = match token {
                    Lpar => Rpar,
                    Lsqb => Rsqb,
                    _ => Rbrace,
                };
                let inner =
                    Level { closer: Some(closer), waiting_outside: waiting, open_lambdas: 0 };
                outer.push(std::mem::replace(&mut level, inner));
            }
            _ if Some(token) == level.closer => {
                waiting = level.waiting_outside;
                level = outer.pop().unwrap_or_default();
            }
            Newline if outer.is_empty() => (level.open_lambdas, waiting, tokens) = (0, 0, 0),
            Comma | Semi if level.open_lambdas == 0 => waiting = level.waiting_outside,
            Lambda => (level.open_lambdas, waiting) = (level.open_lambdas + 1, waiting + 1),
            Colon if level.open_lambdas > 0 => level.open_lambdas -= 1,
            Plus | Minus | Star if follows_operand => {}
            Plus | Minus | Star | Tilde | DoubleStar | Colon | ColonEqual => waiting += 1,
            Not | Else | Await | Async | Yield => waiting += 1,
            _ => {}
        }
        follows_operand = matches!(token, Name | Int | Float | String | Rpar | Rsqb);
        tokens += 1;
        is_long |= tokens > LONG_STATEMENT;
        if outer.len() > MAX_BRACKETS {
            return Err("too many nested parentheses");
        } else if indents > MAX_INDENTS {
            return Err("too many levels of indentation");
        } else if waiting > MAX_WAITING {
            return Err("this is nested too deeply");
        }
    }
}
