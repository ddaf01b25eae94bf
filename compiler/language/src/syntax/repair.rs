//! Reports the slips in one formula, and mends its tokens so that the grammar can read the rest.
//!
//! A formula alternates between operands and operators, so one pass that knows which must come can
//! say what is missing and where, in time linear in the text however many errors it has.

use super::foreign;
use super::token::{Keyword, Kind, Token};
use crate::diagnostic::{Code, Diagnostic, quote};
use crate::limits;
use crate::source::Span;
use crate::syntax::{Infix, Prefix, Relation};

/// Appends the mended tokens of a formula to `mended`, which holds what precedes it, if anything.
/// `place` is where to point if there is no token at all. A formula that is past a limit is given
/// up: the result is then `None`.
pub(super) fn formula(
    tokens: &[Token],
    place: Span,
    text: &str,
    mended: &mut Vec<Token>,
    errors: &mut Vec<Diagnostic>,
) -> Option<()> {
    let mut repair = Repair {
        rest: tokens,
        place,
        text,
        mended,
        errors,
        open: Vec::new(),
        expects_operand: true,
    };
    while let [token, rest @ ..] = repair.rest {
        repair.rest = rest;
        if repair.expects_operand {
            repair.operand(*token);
        } else {
            repair.operator(*token);
        }
        if repair.open.len() > limits::NESTING {
            repair.errors.push(limits::too_deep(token.span));
            return None;
        }
        if repair.errors.len() > limits::ERRORS {
            return None;
        }
    }
    repair.finish(tokens.last().is_some_and(|last| last.kind == Kind::OpenQuote));
    Some(())
}

/// The error for a token that belongs nowhere.
pub(super) fn stray(token: Token, text: &str) -> Diagnostic {
    let written = &text[token.span.range()];
    let error = |message: String| syntax(token.span, message);
    match (token.kind, written) {
        (Kind::OpenQuote, _) => error("this quote is never closed".into())
            .here("a name in quotes ends on the line where it starts")
            .help("end the name with `\"`"),
        _ if written.starts_with(['\'', '‘', '’']) => {
            error("single quotes mean nothing here".into())
                .help("put the name in double quotes: `\"door 3\"`")
        }
        _ if written.starts_with("\x1b[") => error("this is a terminal's colour code".into())
            .help("remove it; it came with text that was copied from a terminal"),
        (Kind::Semicolon, _) => error("a formula on its own has no `;`".into()).help("remove it"),
        (_, "-" | "." | "+" | "*" | "/") => error(format!("`{written}` is not an operator")).help(
            "`!` is \"not\", `&` is \"and\", `|` is \"or\"; a name with other characters goes in \
             quotes: `\"door-3\"`",
        ),
        _ if written.starts_with('\\') => error(format!("{} is not an operator", quote(written)))
            .help(
                "the temporal operators in LaTeX are `\\Box`, `\\Diamond`, `\\bigcirc` and \
                 `\\mathcal{U}`",
            ),
        _ => error(format!("{} has no meaning here", quote(&written.escape_debug().to_string())))
            .help("remove it, or put the name that holds it in double quotes"),
    }
}

struct Repair<'a> {
    rest: &'a [Token],
    place: Span,
    text: &'a str,
    mended: &'a mut Vec<Token>,
    errors: &'a mut Vec<Diagnostic>,
    /// The brackets that are open, innermost last.
    open: Vec<Bracket>,
    expects_operand: bool,
}

struct Bracket {
    token: Token,
    holds_arguments: bool,
}

impl<'a> Repair<'a> {
    fn operand(&mut self, token: Token) {
        match token.kind {
            Kind::Name | Kind::Quoted => self.name(token),
            Kind::Number | Kind::Constant(_) => self.keep(token),
            Kind::Prefix(operator) => {
                self.keep(token);
                if operator != Prefix::Not {
                    self.bounds();
                }
            }
            Kind::Open => self.open(token, false),
            Kind::OpenSquare if self.next() == Some(Kind::Number) => self.bad_bounds(token),
            Kind::OpenSquare | Kind::OpenCurly => {
                let error = syntax(token.span, "only round brackets group a formula");
                self.errors.push(error.help("write `(` and `)`"));
                self.open(token, false);
            }
            Kind::Infix(_) | Kind::Relation(_) | Kind::Equals | Kind::Comma | Kind::Close => {
                self.missing_operand(Some(token));
                self.operator(token);
            }
            _ => {
                self.stray(token);
                if !self.next().is_some_and(Kind::starts_operand) {
                    self.keep(Token { kind: Kind::Missing, ..token });
                }
            }
        }
    }

    fn operator(&mut self, token: Token) {
        let operand_follows = self.next().is_some_and(Kind::starts_operand);
        let innermost = self.open.last();
        match token.kind {
            Kind::Infix(_) | Kind::Relation(_) => self.keep(token),
            Kind::Equals => self.keep(Token { kind: Kind::Relation(Relation::Equal), ..token }),
            Kind::Comma if innermost.is_some_and(|bracket| bracket.holds_arguments) => {
                self.keep(token)
            }
            Kind::Close if innermost.is_some() => self.close(token.span),
            Kind::CloseSquare | Kind::CloseCurly
                if innermost.is_some_and(|bracket| bracket.token.kind != Kind::Open) =>
            {
                self.close(token.span);
            }
            Kind::Close | Kind::CloseSquare | Kind::CloseCurly => {
                let message = format!("this `{}` closes nothing", self.written(token));
                let error = syntax(token.span, message).here("no bracket is open here");
                self.errors
                    .push(error.help("remove it, or open the bracket where the group starts"));
            }
            Kind::Comma => {
                let error = syntax(token.span, "`,` only separates the arguments of a call");
                self.join(token.span, error.help("for \"and\" write `&`"));
            }
            Kind::Prefix(_) if self.written(token) == "<>" && operand_follows => {
                let error = syntax(token.span, "`<>` is \"eventually\", a prefix");
                let error = error.here("this stands between two formulas").replace_with(" xor ");
                self.join(
                    token.span,
                    error.help("for \"differs\" write `xor`; for \"and eventually\", `& F`"),
                );
            }
            kind if kind.starts_operand() => {
                match foreign::infix(self.written(token), token.span) {
                    Some(error) if operand_follows => self.join(token.span, error),
                    _ => {
                        self.missing_operator(token);
                        self.operand(token);
                    }
                }
            }
            _ => {
                self.stray(token);
                if self.next().is_some_and(Kind::starts_operand) {
                    self.keep(Token { kind: Kind::Infix(Infix::And), ..token });
                }
            }
        }
    }

    fn name(&mut self, token: Token) {
        match self.rest {
            [next, rest @ ..] if next.kind == Kind::Open => {
                self.rest = rest;
                self.keep(token);
                self.open(*next, true);
            }
            [next, ..] if next.kind.starts_operand() || next.kind == Kind::OpenSquare => {
                match foreign::prefix(self.written(token), token.span) {
                    Some(error) => self.errors.push(error),
                    None => self.keep(token),
                }
            }
            _ => self.keep(token),
        }
    }

    /// Keeps `[n]` or `[first, last]`, if that comes next.
    fn bounds(&mut self) {
        let is = |at: usize, test: fn(Kind) -> bool| {
            self.rest.get(at).is_some_and(|token| test(token.kind))
        };
        let is_bound = |kind: Kind| kind == Kind::Number || kind.is_name();
        let has_two = is(2, |kind| matches!(kind, Kind::Comma | Kind::Range)) && is(3, is_bound);
        let last = if has_two { 4 } else { 2 };
        if is(0, |kind| kind == Kind::OpenSquare)
            && is(1, is_bound)
            && is(last, |kind| kind == Kind::CloseSquare)
        {
            self.mended.extend(&self.rest[..=last]);
            self.rest = &self.rest[last + 1..];
        }
    }

    fn bad_bounds(&mut self, open: Token) {
        let is_inside =
            |token: &&Token| matches!(token.kind, Kind::Number | Kind::Comma | Kind::Range);
        let inside = self.rest.iter().take_while(is_inside).count();
        let is_closed = self.rest.get(inside).is_some_and(|token| token.kind == Kind::CloseSquare);
        let (bounds, rest) = self.rest.split_at(inside + usize::from(is_closed));
        self.rest = rest;
        let message = match self.mended.last().map(|previous| previous.kind) {
            Some(Kind::Prefix(Prefix::Next | Prefix::Eventually | Prefix::Always)) => {
                "these bounds are not complete"
            }
            _ => "only `X`, `F` and `G` take bounds",
        };
        let error = syntax(open.span.to(bounds[bounds.len() - 1].span), message);
        self.errors.push(error.help("the bounded forms are `X[3] a`, `F[2,5] a` and `G[0,9] a`"));
    }

    fn missing_operand(&mut self, found: Option<Token>) {
        let previous = self.mended.last().copied();
        let is_infix = |token: Token| matches!(token.kind, Kind::Infix(_) | Kind::Relation(_));
        let is_prefix = |token: Token| matches!(token.kind, Kind::Prefix(_));
        let shown = |token: Token| quote(self.written(token));
        let mend = |operator: Token, side: &str| {
            let mut help = format!("write a formula {side} it, or remove it");
            let word = self.written(operator);
            if word.starts_with(char::is_alphabetic) {
                help += "; a name that is spelled like an operator goes in quotes: ";
                help += &format!("`\"{word}\"`");
            }
            help
        };
        let error = match (previous, found) {
            (_, Some(token)) if is_infix(token) && !previous.is_some_and(is_prefix) => {
                syntax(token.span, format!("{} has nothing on its left", shown(token)))
                    .here("this needs a formula on each side")
                    .help(mend(token, "before"))
            }
            (Some(token), _) if is_prefix(token) || is_infix(token) => {
                let lack = if is_prefix(token) { "to apply to" } else { "on its right" };
                syntax(token.span, format!("this {} has nothing {lack}", shown(token)))
                    .here("a formula must follow this")
                    .help(mend(token, "after"))
            }
            (Some(token), _) => {
                syntax(token.span, format!("a formula is missing after {}", shown(token)))
                    .here("a formula must follow this")
                    .help("write one, such as `F goal`")
            }
            (None, _) => {
                syntax(found.map_or(self.place, |token| token.span), "a formula is missing")
                    .help("write one, such as `F goal`")
            }
        };
        self.errors.push(error);
        self.keep(Token { kind: Kind::Missing, span: self.end() });
    }

    fn missing_operator(&mut self, token: Token) {
        let previous = self.mended[self.mended.len() - 1];
        let (left, right) = (self.written(previous), self.written(token));
        let message =
            format!("an operator is missing between {} and {}", quote(left), quote(right));
        let help = if Keyword::from_word(left).is_some() {
            "a declaration ends with `;`"
        } else if previous.kind == Kind::Name && !matches!(token.kind, Kind::Prefix(_)) {
            "join them with `&`, `|`, `->` or `U`; a name with spaces goes in double quotes"
        } else {
            "join them with `&`, `|`, `->` or `U`"
        };
        let error = syntax(token.span, message).here("an operator must come before this");
        self.join(token.span.before(), error.help(help));
    }

    fn finish(mut self, ends_in_quote: bool) {
        if self.expects_operand {
            self.missing_operand(None);
        }
        while let Some(&Bracket { token, .. }) = self.open.last() {
            if !ends_in_quote && token.kind == Kind::Open {
                let error = syntax(token.span, "this `(` is never closed").here("opened here");
                self.errors.push(error.help("add `)` where the group ends"));
            }
            self.close(self.end());
        }
    }

    /// Reports a run of stray tokens as one error.
    fn stray(&mut self, token: Token) {
        self.errors.push(stray(token, self.text));
        let more = self.rest.iter().take_while(|next| next.kind == token.kind).count();
        self.rest = &self.rest[more..];
    }

    /// Reports an error, and goes on as if an operator stood here.
    fn join(&mut self, span: Span, error: Diagnostic) {
        self.errors.push(error);
        self.keep(Token { kind: Kind::Infix(Infix::And), span });
    }

    fn open(&mut self, token: Token, holds_arguments: bool) {
        self.open.push(Bracket { token, holds_arguments });
        self.keep(Token { kind: Kind::Open, ..token });
    }

    fn close(&mut self, span: Span) {
        self.open.pop();
        self.keep(Token { kind: Kind::Close, span });
    }

    fn keep(&mut self, token: Token) {
        self.expects_operand = matches!(
            token.kind,
            Kind::Prefix(_) | Kind::Infix(_) | Kind::Relation(_) | Kind::Open | Kind::Comma
        );
        self.mended.push(token);
    }

    fn next(&self) -> Option<Kind> {
        self.rest.first().map(|token| token.kind)
    }

    /// The empty span after the last token that was kept.
    fn end(&self) -> Span {
        self.mended.last().map_or(self.place.before(), |last| last.span.after())
    }

    fn written(&self, token: Token) -> &'a str {
        &self.text[token.span.range()]
    }
}

fn syntax(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::Syntax, span, message)
}
