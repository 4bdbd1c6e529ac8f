//! A header as plain words. This needs no parser, so it can tell what the parser may have missed.

#[derive(Debug, PartialEq)]
pub struct Word<'a> {
    pub text: &'a str,
    /// From 1.
    pub line: usize,
    /// It stands outside classes, functions and parameter lists, so it may declare a name of a namespace.
    pub is_outer: bool,
    /// It is the name of a class or enum whose body follows.
    pub is_defined: bool,
}

/// The identifiers outside comments and literals, less those that only use a name: in an `#include`, after `.` or `->`,
/// and after `::` except in a using-declaration or a macro.
pub fn words(source: &str) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    // For each open bracket, whether its inside is still outer.
    let mut brackets: Vec<bool> = Vec::new();
    // Only the markers of the statement so far, since a generated table is one statement of a great many tokens.
    let mut statement: Vec<&str> = Vec::new();
    let mut is_balanced = true;
    let (mut previous, mut include_line) = ("", 0);
    let tokens = tokens(source);
    for (at, &Token { text, line, in_directive }) in tokens.iter().enumerate() {
        let is_outer = brackets.last().is_none_or(|&is_outer| is_outer);
        if (previous, text) == ("#", "include") {
            include_line = line;
        }
        let may_declare = in_directive || statement.contains(&"using") || statement.contains(&"namespace");
        let is_use = line == include_line || matches!(previous, "." | "->") || previous == "::" && !may_declare;
        if text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') && !is_use {
            let is_defined = tokens.get(at + 1).is_some_and(|next| matches!(next.text, "{" | ":" | "final"))
                && statement.iter().any(|word| ["class", "struct", "union", "enum"].contains(word))
                && !statement.contains(&":");
            words.push(Word { text, line, is_outer: is_outer || in_directive, is_defined });
        }
        if !in_directive {
            match text {
                "{" => brackets.push(is_outer && (previous == "extern" || opens_no_scope(&statement))),
                "(" => {
                    let is_pointer = tokens.get(at + 1).is_some_and(|next| next.text == "*");
                    brackets.push(is_outer && (is_pointer || is_macro(previous)));
                }
                "}" | ")" => is_balanced &= brackets.pop().is_some(),
                _ => {}
            }
            match text {
                "{" | "}" | ";" => statement.clear(),
                "class" | "struct" | "union" | "enum" | "namespace" | "using" | ":" if !statement.contains(&text) => {
                    statement.push(text)
                }
                _ => {}
            }
        }
        previous = text;
    }
    // Branches of an `#if` can each open a bracket. Then nothing is known about where a word stands.
    if !is_balanced || !brackets.is_empty() {
        words.iter_mut().for_each(|word| word.is_outer = true);
    }
    words
}

/// Judged loosely: a macro's name, or one that starts like it, such as `PyAPI_FUNC`.
fn is_macro(word: &str) -> bool {
    word.contains('_') && word.rsplit('_').next().is_some_and(|end| !end.contains(|c: char| c.is_ascii_lowercase()))
        || word.len() > 2 && word.bytes().all(|byte| byte.is_ascii_uppercase())
}

fn opens_no_scope(statement: &[&str]) -> bool {
    let has = |word| statement.contains(&word);
    has("namespace") || has("enum") && !has("class") && !has("struct")
}

/// Macros that are not for users: the include guard, and those that the header takes back with `#undef`.
pub fn helper_macros(source: &str) -> Vec<&str> {
    let directives = directives(source);
    let mut helpers = Vec::new();
    for (at, directive) in directives.iter().enumerate() {
        // An `#undef` before the definition only clears the way for it.
        if let ["define", name, ..] = directive[..] {
            helpers.retain(|&helper| helper != name);
        }
        match directive[..] {
            ["undef", name] => helpers.push(name),
            ["define", name] | ["define", name, "1"] if (1..=3).contains(&at) => {
                let condition = &directives[at - 1];
                if condition.contains(&name) && (condition.contains(&"ifndef") || condition.contains(&"!")) {
                    helpers.push(name);
                }
            }
            ["define", name] => helpers.extend(name.trim_end_matches('_').ends_with("_H").then_some(name)),
            _ => {}
        }
    }
    helpers
}

/// Each `#define A B`, by which a library renames a type.
pub fn renamings(source: &str) -> Vec<(&str, &str)> {
    let renaming = |directive: Vec<_>| if let ["define", from, to] = directive[..] { Some((from, to)) } else { None };
    directives(source).into_iter().filter_map(renaming).collect()
}

/// The tokens of each directive, after its `#`.
fn directives(source: &str) -> Vec<Vec<&str>> {
    let mut directives: Vec<Vec<&str>> = Vec::new();
    let mut line = 0;
    for token in tokens(source).into_iter().filter(|token| token.in_directive) {
        match directives.last_mut() {
            Some(directive) if token.text != "#" || token.line == line => directive.push(token.text),
            _ => directives.push(Vec::new()),
        }
        line = token.line;
    }
    directives
}

struct Token<'a> {
    text: &'a str,
    line: usize,
    in_directive: bool,
}

fn tokens(source: &str) -> Vec<Token<'_>> {
    let bytes = source.as_bytes();
    let (mut tokens, mut at, mut line, mut in_directive) = (Vec::new(), 0, 1, false);
    while at < bytes.len() {
        let rest = &bytes[at..];
        let until = |end: &dyn Fn(u8) -> bool| rest.iter().position(|&byte| end(byte)).unwrap_or(rest.len());
        let (length, is_token) = match rest {
            [b'/', b'/', ..] => (until(&|byte| byte == b'\n'), false),
            [b'/', b'*', ..] => (source[at + 2..].find("*/").map_or(rest.len(), |end| end + 4), false),
            [b'\\', b'\n', ..] => (2, false),
            [b'\\', b'\r', b'\n', ..] => (3, false),
            [b'"' | b'\'', ..] => (literal_length(rest), false),
            [b'-', b'>', ..] | [b':', b':', ..] => (2, true),
            [b'.', b'.', b'.', ..] => (3, true),
            [first, ..] if is_word_byte(*first) => (until(&|byte| !is_word_byte(byte)), true),
            _ => (1, rest[0].is_ascii_graphic()),
        };
        in_directive = rest[0] == b'#' || in_directive && rest[0] != b'\n';
        if is_token {
            tokens.push(Token { text: &source[at..at + length], line, in_directive });
        } else {
            line += rest[..length].iter().filter(|&&byte| byte == b'\n').count();
        }
        at += length;
    }
    tokens
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// A quote that its line does not close, as in `#error don't`, stands for itself.
fn literal_length(rest: &[u8]) -> usize {
    let mut at = 1;
    while at < rest.len() && rest[at] != b'\n' {
        if rest[at] == rest[0] {
            return at + 1;
        }
        at += if rest[at] == b'\\' { 2 } else { 1 };
    }
    1
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outer(source: &str) -> Vec<&str> {
        words(source).iter().filter(|word| word.is_outer).map(|word| word.text).collect()
    }

    #[test]
    fn comments_literals_and_member_uses_hold_no_words() {
        let found = words("a /* b\n */ \"c\\\"d\" // e\nf.g->h 'i'\n#error don't\n");
        let found: Vec<_> = found.iter().map(|word| (word.text, word.line)).collect();
        assert_eq!(found, [("a", 1), ("f", 3), ("error", 4), ("don", 4), ("t", 4)]);
    }

    #[test]
    fn only_namespaces_plain_enums_and_macro_calls_stay_outer() {
        assert_eq!(outer("namespace n { T f(T x) { y; } }"), ["namespace", "n", "T", "f"]);
        assert_eq!(
            outer("extern \"C\" { enum { A }; enum class E { B }; }"),
            ["extern", "enum", "A", "enum", "class", "E"]
        );
        assert_eq!(outer("MY_DECLARE(f); T (*g)(x);"), ["MY_DECLARE", "f", "T", "g"]);
        assert_eq!(outer("#include <atomic>\nstd::atomic a; using n::b;"), ["std", "a", "using", "n", "b"]);
        assert_eq!(outer("struct S { a"), ["struct", "S", "a"]);
    }

    #[test]
    fn a_class_is_defined_where_its_body_follows() {
        let found = words("class A; class API B : C {}; struct D::E *f(); enum class F { G }; namespace h {}");
        assert_eq!(found.iter().filter(|word| word.is_defined).map(|word| word.text).collect::<Vec<_>>(), ["B", "F"]);
    }

    #[test]
    fn guards_and_undefined_macros_are_helpers() {
        let source = "#ifndef GUARD\n#define GUARD\n#undef KEPT\n#define KEPT\n#define TEMP(x) #x\n#undef TEMP\n\
                      #define A B\n#endif\n";
        assert_eq!(helper_macros(source), ["GUARD", "TEMP"]);
        assert_eq!(renamings(source), [("A", "B")]);
    }
}
