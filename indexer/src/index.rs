//! An index file is UTF-8 text with one `key<TAB>value` row a line and no header. Keys are unique and sorted bytewise,
//! so a reader can search the text as it is, and a new run gives a small diff.

use anyhow::{Context, Result, ensure};
use std::collections::BTreeMap;

/// Writes `kb/indexes/<name>.tsv` and reports its size. The name may have folders.
pub fn write(name: &str, rows: &BTreeMap<String, String>) -> Result<()> {
    let path = crate::root().join(format!("kb/indexes/{name}.tsv"));
    let text = render(rows).with_context(|| format!("in the index {name}"))?;
    std::fs::create_dir_all(path.parent().expect("the path has a folder"))?;
    std::fs::write(&path, &text).with_context(|| format!("cannot write {}", path.display()))?;
    println!("{name}.tsv: {} rows, {} bytes", rows.len(), text.len());
    Ok(())
}

fn render(rows: &BTreeMap<String, String>) -> Result<String> {
    let mut text = String::new();
    for (key, value) in rows {
        ensure!(!key.is_empty() && !key.contains(char::is_control), "{key:?} cannot be a key");
        ensure!(!value.is_empty() && !value.contains(['\n', '\r']), "{value:?} cannot be the value of {key}");
        text.extend([key, "\t", value, "\n"]);
    }
    Ok(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(pairs: &[(&str, &str)]) -> BTreeMap<String, String> {
        pairs.iter().map(|&(key, value)| (key.into(), value.into())).collect()
    }

    #[test]
    fn rows_are_sorted_by_bytes() {
        assert_eq!(render(&rows(&[("b", "1"), ("a/", "2"), ("Z", "3")])).unwrap(), "Z\t3\na/\t2\nb\t1\n");
    }

    #[test]
    fn a_row_that_would_break_the_format_is_refused() {
        for row in [("a\tb", "c"), ("", "c"), ("a", ""), ("a", "b\nc")] {
            assert!(render(&rows(&[row])).is_err(), "{row:?}");
        }
    }
}
