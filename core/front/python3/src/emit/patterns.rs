//! The `match` statement.

use ruff_python_ast::{self as ast, BoolOp, Pattern, Singleton};

use super::literals;
use super::writer::{Code, Writer, joined};

/// A pattern that is being tested. Its lines nest, one level for each test that a line follows.
#[derive(Default)]
struct Attempt<'a> {
    /// The tests that have no `if` yet.
    tests: Vec<String>,
    /// Names are bound only once the whole pattern has matched.
    captures: Vec<(&'a ast::Identifier, Code)>,
}

impl<'a> Writer<'_, 'a> {
    pub fn match_statement(&mut self, statement: &'a ast::StmtMatch) {
        let subject = self.held(&statement.subject);
        let mut chain = self.chain();
        for case in &statement.cases {
            self.locate(&case.pattern);
            if let (Pattern::MatchAs(ast::PatternMatchAs { pattern: None, name, .. }), None) =
                (&case.pattern, &case.guard)
            {
                return self.otherwise(chain, |this| {
                    name.iter().for_each(|name| this.store_name(name, name, &subject));
                    this.statements(&case.body);
                });
            }
            self.clause(
                &mut chain,
                |this| this.case_test(case, &subject),
                |this| this.statements(&case.body),
            );
        }
        self.otherwise(chain, |_| {});
    }

    fn case_test(&mut self, case: &'a ast::MatchCase, subject: &Code) -> String {
        self.attempt(&case.pattern, subject, |this, attempt| {
            if !attempt.captures.is_empty() || case.guard.is_some() {
                this.settle(attempt);
            }
            attempt.captures.iter().for_each(|(name, value)| this.store_name(name, name, value));
            attempt.tests.extend(case.guard.as_ref().map(|guard| this.test(guard)));
        })
    }

    /// The test of a whole pattern. `finish` runs where all but its last tests have passed.
    fn attempt(
        &mut self,
        pattern: &'a Pattern,
        subject: &Code,
        finish: impl FnOnce(&mut Self, &mut Attempt<'a>),
    ) -> String {
        let (flag, indent, start) = (self.hold("False".to_owned()), self.indent, self.lines.len());
        let mut attempt = Attempt::default();
        self.pattern(pattern, subject, &mut attempt);
        finish(self, &mut attempt);
        let last = if attempt.tests.is_empty() {
            "True".into()
        } else {
            format!("({})", attempt.tests.join(" and "))
        };
        if self.lines.len() == start {
            self.lines.pop();
            return last;
        }
        self.line(format!("{flag} = {last}"));
        self.indent = indent;
        flag.text
    }

    /// Makes the next lines depend on the tests so far.
    fn settle(&mut self, attempt: &mut Attempt<'_>) {
        if !attempt.tests.is_empty() {
            self.open(format!("if {}", std::mem::take(&mut attempt.tests).join(" and ")));
        }
    }

    /// Evaluates a part of the subject, which is RPython's `None` if the subject lacks it.
    fn part(&mut self, code: String, attempt: &mut Attempt<'_>) -> Code {
        self.settle(attempt);
        let part = self.hold(code);
        attempt.tests.push(format!("{part} is not None"));
        part
    }

    fn pattern(&mut self, pattern: &'a Pattern, subject: &Code, attempt: &mut Attempt<'a>) {
        let site = self.site(pattern);
        match pattern {
            Pattern::MatchValue(it) => {
                let value = self.value(&it.value);
                attempt.tests.push(format!("holds_eq({site}, {subject}, {value})"));
            }
            Pattern::MatchSingleton(it) => attempt.tests.push(match it.value {
                Singleton::None => format!("{subject} is NONE"),
                Singleton::True => format!("{subject} is TRUE"),
                Singleton::False => format!("{subject} is FALSE"),
            }),
            Pattern::MatchAs(it) => {
                it.pattern.iter().for_each(|inner| self.pattern(inner, subject, attempt));
                attempt.captures.extend(it.name.as_ref().map(|name| (name, subject.clone())));
            }
            Pattern::MatchStar(it) => {
                attempt.captures.extend(it.name.as_ref().map(|name| (name, subject.clone())))
            }
            Pattern::MatchOr(it) => self.alternatives(&it.patterns, subject, attempt),
            Pattern::MatchSequence(it) => {
                let (count, star) =
                    (it.patterns.len(), it.patterns.iter().position(Pattern::is_match_star));
                let items = match star {
                    None => format!("match_sequence({site}, {subject}, {count})"),
                    Some(star) => format!(
                        "match_sequence_{}({site}, {subject}, {star}, {})",
                        if it.patterns[star].as_match_star().is_some_and(|it| it.name.is_some()) {
                            "around"
                        } else {
                            "ends"
                        },
                        count - star - 1
                    ),
                };
                let items = self.part(items, attempt);
                for (index, inner) in it.patterns.iter().enumerate() {
                    self.pattern(inner, &Code::stable(format!("{items}[{index}]")), attempt);
                }
            }
            Pattern::MatchMapping(it) => {
                attempt.tests.push(format!("match_mapping({site}, {subject}, {})", it.keys.len()));
                let keys = self.values(&it.keys);
                let keys = format!("[{}]", joined(&keys));
                let values = self.part(format!("match_keys({site}, {subject}, {keys})"), attempt);
                for (index, inner) in it.patterns.iter().enumerate() {
                    self.pattern(inner, &Code::stable(format!("{values}[{index}]")), attempt);
                }
                let rest = Code::from(format!("match_rest({site}, {subject}, {keys})"));
                attempt.captures.extend(it.rest.as_ref().map(|name| (name, rest)));
            }
            Pattern::MatchClass(it) => self.class_pattern(it, site, subject, attempt),
        }
    }

    fn class_pattern(
        &mut self,
        pattern: &'a ast::PatternMatchClass,
        site: usize,
        subject: &Code,
        attempt: &mut Attempt<'a>,
    ) {
        let ast::PatternArguments { patterns, keywords, .. } = &pattern.arguments;
        let mut class = self.value(&pattern.cls);
        if !patterns.is_empty() {
            self.settle(attempt);
            class = self.hold(class);
        }
        attempt.tests.push(format!("match_class({site}, {subject}, {class})"));
        let mut parts = Vec::new();
        if !patterns.is_empty() && !keywords.is_empty() {
            let names: Vec<_> =
                keywords.iter().map(|it| Code::stable(literals::text(&it.attr))).collect();
            attempt.tests.push(format!(
                "has_distinct_parts({site}, {class}, {}, [{}])",
                patterns.len(),
                joined(&names)
            ));
        }
        for index in 0..patterns.len() {
            parts.push(self.part(
                format!("match_position({site}, {subject}, {class}, {index}, {})", patterns.len()),
                attempt,
            ));
        }
        for keyword in keywords {
            let name = self.output.pool.attribute(&keyword.attr);
            parts.push(self.part(format!("match_attribute({site}, {subject}, {name})"), attempt));
        }
        for (inner, part) in patterns.iter().chain(keywords.iter().map(|it| &it.pattern)).zip(parts)
        {
            self.pattern(inner, &part, attempt);
        }
    }

    /// `a | b`, each of which captures the same names.
    fn alternatives(&mut self, patterns: &'a [Pattern], subject: &Code, attempt: &mut Attempt<'a>) {
        let mut shared: Vec<(&'a ast::Identifier, Code)> = Vec::new();
        let mut tests = Vec::new();
        for pattern in patterns {
            tests.push(self.aside(|this| {
                this.attempt(pattern, subject, |this, inner| {
                    for (name, value) in std::mem::take(&mut inner.captures) {
                        this.settle(inner);
                        if shared.iter().all(|it| it.0.id != name.id) {
                            shared.push((name, Code::stable(this.temporary())));
                        }
                        shared
                            .iter()
                            .filter(|it| it.0.id == name.id)
                            .for_each(|it| this.line(format!("{} = {value}", it.1)));
                    }
                })
            }));
        }
        if tests.iter().any(|(lines, _)| !lines.is_empty()) {
            let indent = self.indent;
            self.settle(attempt);
            tests
                .iter_mut()
                .flat_map(|(lines, _)| lines)
                .for_each(|line| line.indent += self.indent - indent);
        }
        shared.iter().for_each(|(_, temporary)| self.line(format!("{temporary} = None")));
        attempt.tests.push(self.connected(BoolOp::Or, "False".into(), tests));
        attempt.captures.extend(shared);
    }
}
