//! Reads Debian's `Packages` and `Sources` lists: paragraphs of `Field: value` lines.

pub struct Paragraph<'a>(&'a str);

pub fn paragraphs(text: &str) -> impl Iterator<Item = Paragraph<'_>> {
    text.split("\n\n").filter(|paragraph| !paragraph.trim().is_empty()).map(Paragraph)
}

impl<'a> Paragraph<'a> {
    /// The first line of a field, or nothing. The archive's lists keep each relation field on one line.
    pub fn field(&self, name: &str) -> &'a str {
        self.0.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": ")).unwrap_or("")
    }

    /// The packages that relation fields name. Of `a | b` only `a` counts, since that is what apt installs.
    pub fn related(&self, fields: &[&str]) -> Vec<&'a str> {
        let relations = fields.iter().flat_map(|field| self.field(field).split(','));
        let mut names: Vec<_> = relations.filter_map(|one| one.trim().split([' ', ':', '(', '|']).next()).collect();
        names.retain(|name| !name.is_empty());
        names.sort_unstable();
        names.dedup();
        names
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_relation_is_its_first_choice_without_version_or_architecture() {
        let text = "Package: a\nDepends-Not: x\nDepends: c:any, b (>= 1) | z, d [amd64] <!nocheck>\n\nPackage: e\n";
        let all: Vec<_> = paragraphs(text).collect();
        assert_eq!(all[0].related(&["Depends", "Pre-Depends"]), ["b", "c", "d"]);
        assert_eq!((all[1].field("Package"), all[1].field("Depends")), ("e", ""));
    }
}
