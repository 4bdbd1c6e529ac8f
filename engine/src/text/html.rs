//! The text of a log that was saved as a web page.

use std::ops::Range;

use quick_xml::Reader;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::Event;

const LINE_ENDING_TAGS: &str = "br p div pre tr li h1 h2 h3 title";
/// What tools that turn a terminal's output into HTML use, beyond XML's five.
const ENTITIES: [(&str, &str); 5] = [("nbsp", " "), ("lsquo", "'"), ("rsquo", "'"), ("ldquo", "\""), ("rdquo", "\"")];

/// Gives each piece of text with its place. Only a `\n` of the file's own is one; other line breaks are `\r`.
pub(super) fn texts(document: &[u8], mut emit: impl FnMut(Range<usize>, &[u8])) {
    let mut start = 0;
    while let rest @ [first, after @ ..] = &document[start..] {
        // HTML, unlike XML, lets a `<` that starts no tag stand for itself. Nor need a log's text be valid UTF-8.
        let is_tag = *first == b'<' && matches!(after.first(), Some(b'a'..=b'z' | b'A'..=b'Z' | b'/' | b'!' | b'?'));
        if !is_tag && *first != b'&' {
            let end = start + 1 + memchr::memchr2(b'<', b'&', after).unwrap_or(after.len());
            emit(start..end, &document[start..end]);
            start = end;
            continue;
        }
        let mut reader = Reader::from_reader(rest);
        (reader.config_mut().allow_unmatched_ends, reader.config_mut().allow_dangling_amp) = (true, true);
        let Ok(event) = reader.read_event() else { return emit(start..document.len(), rest) };
        let mut end = start + (reader.buffer_position() as usize).max(1);
        match event {
            Event::Text(_) | Event::CData(_) => emit(start..end, &document[start..end]),
            Event::GeneralRef(reference) => {
                let name = &reference[..];
                let own = ENTITIES.iter().find(|(known, _)| *known == name).map(|(_, text)| *text);
                let numbered = reference.resolve_char_ref().ok().flatten().map(|c| c.to_string().replace('\n', "\r"));
                let text = resolve_xml_entity(name).or(own).or(numbered.as_deref());
                emit(start..end, text.map_or(&document[start..end], str::as_bytes));
            }
            Event::Start(_) | Event::Empty(_) | Event::End(_) => {
                let name = rest[1..].strip_prefix(b"/").unwrap_or(&rest[1..]);
                let name = &name[..name.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count()];
                let is_among = |tags: &str| tags.split(' ').any(|tag| tag.as_bytes().eq_ignore_ascii_case(name));
                emit(start..start, if is_among(LINE_ENDING_TAGS) { b"\r" } else { &b" "[..is_among("td").into()] });
                if matches!(event, Event::Start(_)) && is_among("script style") {
                    let closing = [b"</", name].concat();
                    end += memchr::memmem::find(&document[end..], &closing).unwrap_or(document.len() - end);
                }
            }
            _ => {}
        }
        start = end;
    }
}
