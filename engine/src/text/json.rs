//! Takes the text out of JSON: a log's lines or whole output, a notebook, and compilers' diagnostics.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use crate::order::sort_by_key;

/// Where log shippers, test runners and APIs put the text. The first that an object has is taken.
const TEXT_KEYS: [&str; 13] = [
    "rendered",
    "log",
    "Output",
    "output",
    "textPayload",
    "MESSAGE",
    "message",
    "msg",
    "line",
    "text",
    "content",
    "data",
    "stream",
];
/// A notebook's code is not its output.
const IGNORED_KEYS: [&str; 2] = ["source", "metadata"];
const MAX_DEPTH: usize = 24;

type Object<'a> = BTreeMap<String, &'a RawValue>;

/// Pieces of text, each with the JSON that it came from, in the order of the input.
pub(super) type Texts<'a> = Vec<(&'a str, String)>;

/// `None` if `json` is not JSON.
pub(super) fn texts(json: &[u8]) -> Option<Texts<'_>> {
    let mut texts = Texts::new();
    collect(serde_json::from_slice(json).ok()?, false, 0, &mut texts);
    sort_by_key(&mut texts, |(source, _)| source.as_ptr());
    Some(texts)
}

fn collect<'a>(value: &'a RawValue, is_text: bool, depth: usize, texts: &mut Texts<'a>) {
    if depth > MAX_DEPTH {
        return;
    }
    if let Some(text) = string(Some(value)) {
        texts.extend((is_text || text.contains('\n')).then(|| (value.get(), text)));
    } else if let Some(items) = list(Some(value)) {
        items.into_iter().for_each(|item| collect(item, true, depth + 1, texts));
    } else if let Some(fields) = object(Some(value)) {
        if let Some(text) = gcc_diagnostic(&fields).or_else(|| sarif_result(&fields)).or_else(|| cargo_record(&fields))
        {
            return texts.push((value.get(), text));
        }
        let strings = || fields.iter().filter(|(_, value)| value.get().starts_with('"'));
        let named = TEXT_KEYS.iter().find_map(|key| strings().find(|(name, _)| name == key));
        let wordiest =
            || strings().filter(|(_, value)| value.get().contains(' ')).max_by_key(|(_, value)| value.get().len());
        let chosen = named.or_else(wordiest).map(|(name, _)| name);
        for (name, &value) in fields.iter().filter(|(name, _)| !IGNORED_KEYS.contains(&name.as_str())) {
            let is_prose = ["error", "stderr", "stdout"].contains(&name.as_str());
            collect(value, chosen == Some(name) || is_prose, depth + 1, texts);
        }
    }
}

/// `-fdiagnostics-format=json`, written as GCC would have written it.
fn gcc_diagnostic(fields: &Object) -> Option<String> {
    let (kind, message) = (string(get(fields, "kind"))?, string(get(fields, "message"))?);
    let caret = list(get(fields, "locations"))?.first().and_then(|&first| inside(first, &["caret"]));
    let part = |name| caret.and_then(|caret| inside(caret, &[name]));
    let option = string(get(fields, "option")).map(|option| format!(" [{option}]")).unwrap_or_default();
    Some(format!("{}: {kind}: {message}{option}", location(part("file"), part("line"), part("column"))))
}

fn sarif_result(fields: &Object) -> Option<String> {
    let message = string(inside(get(fields, "message")?, &["text"]))?;
    let first = list(get(fields, "locations")).and_then(|all| all.first().copied());
    let part = |path: [&str; 2]| inside(first?, &["physicalLocation", path[0], path[1]]);
    let place =
        location(part(["artifactLocation", "uri"]), part(["region", "startLine"]), part(["region", "startColumn"]));
    Some(format!("{place}: {}: {message}", string(get(fields, "level")).unwrap_or("warning".to_owned())))
}

/// Of all that `--message-format=json` prints, only diagnostics and the outcome are text.
fn cargo_record(fields: &Object) -> Option<String> {
    match string(get(fields, "reason"))?.as_str() {
        "compiler-message" => string(inside(get(fields, "message")?, &["rendered"])),
        "build-finished" if get(fields, "success")?.get() == "true" => Some("Build succeeded.".to_owned()),
        "build-finished" => Some("error: build failed".to_owned()),
        "compiler-artifact" | "build-script-executed" => Some(String::new()),
        _ => None,
    }
}

fn location(file: Option<&RawValue>, line: Option<&RawValue>, column: Option<&RawValue>) -> String {
    let [line, column] = [line, column].map(|number| number.map_or("1", RawValue::get));
    format!("{}:{line}:{column}", string(file).unwrap_or("input".to_owned()))
}

fn get<'a>(fields: &Object<'a>, name: &str) -> Option<&'a RawValue> {
    fields.get(name).copied()
}

fn inside<'a>(value: &'a RawValue, path: &[&str]) -> Option<&'a RawValue> {
    path.iter().try_fold(value, |value, name| get(&object(Some(value))?, name))
}

fn string(value: Option<&RawValue>) -> Option<String> {
    parse(value, '"')
}

fn list(value: Option<&RawValue>) -> Option<Vec<&RawValue>> {
    parse(value, '[')
}

fn object(value: Option<&RawValue>) -> Option<Object<'_>> {
    parse(value, '{')
}

/// Looking at the first character spares the cost of an error for each value of another type.
fn parse<'a, T: serde::Deserialize<'a>>(value: Option<&'a RawValue>, opening: char) -> Option<T> {
    serde_json::from_str(value.map(RawValue::get).filter(|json| json.starts_with(opening))?).ok()
}
