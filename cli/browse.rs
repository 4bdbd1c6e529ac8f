//! `buildlore search`, `list` and `show`.

use std::io::{BufWriter, Write};

use anyhow::{Result, bail};
use buildlore_engine::search::{Excerpt, highlight};
use buildlore_engine::{Entry, Knowledge, Node, Pattern, Situation};
use serde_json::{Value, json};

use crate::args::{ListFormat, Search};
use crate::terminal::{self, BOLD, DIM, YELLOW, inert_line};

pub fn search(knowledge: &Knowledge, args: &Search) -> Result<()> {
    let results = buildlore_engine::search::search(knowledge, &args.words.join(" "));
    let found = results.entries.iter().take(args.limit);
    let mut out = anstream::stdout();
    if let ListFormat::Json = args.format {
        let rows: Vec<Value> =
            found.map(|entry| json!({"entry": entry.id, "title": entry.neutral_title(), "area": entry.area})).collect();
        return Ok(writeln!(out, "{}", json!({ "results": rows }))?);
    }
    if results.entries.is_empty() {
        writeln!(out, "No entry fits those words. `buildlore scan` takes the whole log.")?;
    }
    let marked = |pieces: Excerpt| -> String {
        pieces
            .iter()
            .map(
                |(text, matched)| {
                    if *matched { format!("{YELLOW}{}{YELLOW:#}", inert_line(text)) } else { inert_line(text) }
                },
            )
            .collect()
    };
    for entry in found {
        writeln!(
            out,
            "{}  {DIM}{}{DIM:#}",
            marked(highlight(&results, &entry.neutral_title())),
            inert_line(&entry.id)
        )?;
        writeln!(out, "{}\n", textwrap::indent(&textwrap::fill(&marked(results.excerpt(entry)), 96), "    "))?;
    }
    Ok(())
}

pub fn list(knowledge: &Knowledge, format: ListFormat) -> Result<()> {
    let mut out = BufWriter::new(anstream::stdout());
    let mut entries: Vec<&Entry> = knowledge.entries().iter().collect();
    entries.sort_by_key(|entry| &entry.area);
    match format {
        ListFormat::Text => {
            for entry in entries {
                writeln!(
                    out,
                    "{}",
                    inert_line(&format!("{:10} {:48} {}", entry.area, entry.id, entry.neutral_title()))
                )?;
            }
        }
        ListFormat::Json => {
            let row = |entry: &&Entry| {
                let patterns: Vec<&str> = entry.rule.patterns.iter().map(Pattern::source).collect();
                json!({"entry": entry.id, "title": entry.neutral_title(), "area": entry.area, "role": entry.role, "patterns": patterns, "reproduced": entry.is_reproduced()})
            };
            writeln!(out, "{}", json!({ "entries": entries.iter().map(row).collect::<Vec<_>>() }))?;
        }
    }
    Ok(out.flush()?)
}

pub fn show(knowledge: &Knowledge, id: &str) -> Result<()> {
    let Some(entry) = knowledge.entry(id) else {
        let nearest: Vec<&str> = buildlore_engine::search::search(knowledge, id)
            .entries
            .iter()
            .take(3)
            .map(|entry| entry.id.as_str())
            .collect();
        let advice = if nearest.is_empty() {
            "`buildlore list` shows the ids".to_owned()
        } else {
            format!("The nearest are {}", nearest.join(", "))
        };
        bail!("there is no entry `{id}`. {advice}");
    };
    let article = entry.article.get();
    let mut nodes = knowledge.advice(entry, Situation::default());
    nodes.push(Node::Heading("What it looks like".to_owned()));
    let examples = article.examples.iter().filter(|example| example.matches);
    nodes.extend(examples.map(|example| Node::CodeBlock { language: String::new(), text: example.log.clone() }));
    nodes.push(Node::Heading("How we know".to_owned()));
    let sources = [article.basis.describe()].into_iter().chain(article.sources.iter().cloned());
    nodes.push(Node::List { start: None, items: sources.map(|source| Node::Item(vec![Node::Text(source)])).collect() });
    let mut out = anstream::stdout();
    writeln!(out, "{BOLD}{}{BOLD:#}\n", inert_line(&entry.neutral_title()))?;
    Ok(terminal::prose(&mut out, &nodes, "")?)
}
