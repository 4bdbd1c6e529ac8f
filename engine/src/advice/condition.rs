//! The `{{if ...}}` of a paragraph or a list item.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use super::{PROJECT_FACT, Situation, TOOL_FACT};

/// Tests that must all hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Condition(Vec<Test>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Test {
    subject: String,
    operator: String,
    /// Any of them will do.
    values: Vec<String>,
}

impl Condition {
    /// Reads `cuda >= 13`, `tool = maven|gradle` or several of those joined by `and`.
    pub fn parse(text: &str) -> Option<Self> {
        let test = |text: &str| {
            let (subject, rest) = text.trim().split_once(' ')?;
            let (operator, values) = rest.split_once(' ')?;
            let values = values.split('|').map(|value| value.trim().trim_matches('"').to_ascii_lowercase()).collect();
            ["=", "!=", ">=", "<"].contains(&operator).then(|| Test {
                subject: subject.to_owned(),
                operator: operator.to_owned(),
                values,
            })
        };
        text.split(" and ").map(test).collect::<Option<_>>().map(Self)
    }

    pub fn subjects(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|test| test.subject.as_str())
    }

    /// Whether it names one tool, system or word among many, which is unlikely to be meant if the log does not show it.
    pub(super) fn is_special_case(&self) -> bool {
        self.0.iter().any(|test| test.operator == "=" && !test.values[0].starts_with(char::is_numeric))
    }

    /// `None` when the situation does not tell.
    pub(super) fn holds(&self, situation: &Situation) -> Option<bool> {
        let results: Vec<Option<bool>> = self.0.iter().map(|test| test.holds(situation)).collect();
        if results.contains(&Some(false)) { Some(false) } else { results.iter().all(Option::is_some).then_some(true) }
    }
}

impl Test {
    fn holds(&self, situation: &Situation) -> Option<bool> {
        let actual = match (self.subject.as_str(), situation.capture(&self.subject)) {
            ("system", _) => Vec::from_iter(situation.system.map(|system| system.key())),
            ("origin", _) if situation.finding.is_some() => {
                vec![situation.origin().map_or("none", |origin| &origin.tool)]
            }
            (_, Some(captured)) => vec![captured],
            (subject, None) => situation.facts(subject),
        };
        let results: Vec<bool> = actual
            .iter()
            .map(|actual| self.values.iter().any(|value| self.compare(&actual.to_ascii_lowercase(), value)))
            .collect();
        let result = match results.first() {
            // Every project that an entry names is one that a signal knows.
            _ if self.subject.eq_ignore_ascii_case(PROJECT_FACT) && situation.finding.is_some() => {
                results.contains(&true)
            }
            // Several tools take part in one build, but two versions of one leave it open which was used.
            Some(_) if self.subject.eq_ignore_ascii_case(TOOL_FACT) => results.contains(&true),
            first => *first.filter(|first| results.iter().all(|result| result == *first))?,
        };
        Some(result != (self.operator == "!="))
    }

    fn compare(&self, actual: &str, wanted: &str) -> bool {
        match (self.operator.as_str(), wanted.strip_suffix('*')) {
            (">=", _) => compare_versions(actual, wanted).is_ge(),
            ("<", _) => compare_versions(actual, wanted).is_lt(),
            (_, Some(start)) => actual.starts_with(start),
            _ => {
                actual == wanted
                    || actual
                        .strip_prefix(wanted)
                        .is_some_and(|rest| rest.starts_with('.') && wanted.ends_with(char::is_numeric))
            }
        }
    }
}

/// By their numbers, of which one that is left out is zero.
pub(super) fn compare_versions(a: &str, b: &str) -> Ordering {
    let numbers = |version: &str| -> [u32; 4] {
        let mut numbers = version.split(|c: char| !c.is_ascii_digit()).filter_map(|number| number.parse().ok());
        std::array::from_fn(|_| numbers.next().unwrap_or(0))
    };
    numbers(a).cmp(&numbers(b))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Fact;

    #[test]
    fn a_condition_is_true_false_or_open() {
        let facts = [("CUDA", "12.6.85"), ("Tool", "CMake"), ("Tool", "pip"), ("Python", "3.9"), ("Python", "3.12")]
            .map(|(name, value)| Fact { name: name.to_owned(), value: value.to_owned(), line: 1 });
        let situation = Situation { facts: &facts, ..Situation::default() };
        for (text, expected) in [
            ("cuda >= 12.10", Some(false)),
            ("cuda = 12 and tool = \"pip\"|uv", Some(true)),
            ("tool != cmake", Some(false)),
            ("python < 3.10", None),
            ("gcc >= 14 and cuda < 13", None),
            ("gcc >= 14 and cuda >= 13", Some(false)),
            ("origin = none", None),
        ] {
            assert_eq!(Condition::parse(text).unwrap().holds(&situation), expected, "{text}");
            assert_eq!(Condition::parse(text).unwrap().holds(&Situation::default()), None);
        }
    }
}
