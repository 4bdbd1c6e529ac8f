//! A diagnosis in the terminal.

use std::io::{self, Write};

use buildlore_engine::{Diagnosis, Evidence, Finding, Knowledge, Node, Role, Verdict, search};

use crate::terminal::{BOLD, DIM, RED, WIDTH, YELLOW, inert, inert_line, prose};

/// With the prompt and a heading, the brief answer fits a terminal of 24 rows.
const MAX_ROWS: usize = 22;
const EVIDENCE_BYTES: usize = 2 * WIDTH - 24;
const MAX_OTHER_CAUSES: usize = 2;

/// The cause, its line and one command. The command comes last, where it cannot scroll away.
pub fn brief(out: &mut dyn Write, knowledge: &Knowledge, diagnosis: &Diagnosis) -> io::Result<()> {
    let mut head = Vec::new();
    verdict(&mut head, diagnosis)?;
    let Some(lead) = diagnosis.lead() else {
        out.write_all(&head)?;
        return changes(out, diagnosis);
    };
    for other in diagnosis.with_role(Role::Cause).skip(1).take(MAX_OTHER_CAUSES) {
        let what = if other.entry.is_some() { &other.title } else { &other.evidence[0].text };
        writeln!(
            head,
            "{DIM}Also, on line {}: {}{DIM:#}",
            other.evidence[0].line,
            inert_line(&shortened(what, WIDTH - 24))
        )?;
    }
    changes(&mut head, diagnosis)?;
    writeln!(
        head,
        "{DIM}--explain shows more{}{DIM:#}",
        lead.entry.as_ref().map_or(String::new(), |id| format!(", as does: buildlore show {}", inert_line(id)))
    )?;
    heading(&mut head, lead, "")?;
    evidence(&mut head, &lead.evidence[0], EVIDENCE_BYTES, "")?;
    nearest(&mut head, knowledge, diagnosis)?;
    out.write_all(&head)?;

    let advice = diagnosis.advice(knowledge, 0);
    let (summary, fix) = advice.split_at(advice.iter().position(|node| matches!(node, Node::Heading(_))).unwrap_or(0));
    let step = first_step(fix.get(1..).unwrap_or_default());
    let warnings: Vec<Node> = summary.iter().filter(|node| is_warning(node)).cloned().collect();
    let mut text = Vec::new();
    for opening in [summary, &warnings] {
        text.clear();
        prose(&mut text, &[opening, &step].concat(), "  ")?;
        if rows(&head) + rows(&text) <= MAX_ROWS {
            break;
        }
    }
    if text.is_empty() { Ok(()) } else { writeln!(out, "\n{}", String::from_utf8_lossy(&text).trim_end()) }
}

/// A warning about the fix is never left out.
fn is_warning(node: &Node) -> bool {
    matches!(node, Node::Paragraph(words) if matches!(words.first(), Some(Node::Strong(_))))
}

/// The first command with the words that introduce it, or else the first thing that the fix says.
fn first_step(fix: &[Node]) -> Vec<Node> {
    match fix {
        [warning, rest @ ..] if is_warning(warning) => [vec![warning.clone()], first_step(rest)].concat(),
        [Node::Install(install), ..] | [Node::Paragraph(_), Node::Install(install), ..] => {
            let opening = fix[..1].iter().filter(|node| matches!(node, Node::Paragraph(_))).cloned();
            opening.chain(install.to_nodes().into_iter().take(2)).collect()
        }
        [Node::Paragraph(_), Node::CodeBlock { .. } | Node::Table(_), ..] => fix[..2].to_vec(),
        [Node::Paragraph(_), Node::List { start, items }, ..] => {
            vec![fix[0].clone(), Node::List { start: *start, items: items.iter().take(2).cloned().collect() }]
        }
        [Node::List { start, items }, ..] => {
            vec![Node::List { start: *start, items: items.iter().take(3).cloned().collect() }]
        }
        _ => fix.iter().take(1).cloned().collect(),
    }
}

/// Every finding with all its advice, and why it ranks where it does.
pub fn explained(out: &mut dyn Write, knowledge: &Knowledge, diagnosis: &Diagnosis) -> io::Result<()> {
    verdict(out, diagnosis)?;
    let sections = diagnosis.sections(usize::MAX);
    for (index, finding) in sections.main.iter().enumerate() {
        heading(out, finding, &if sections.main.len() > 1 { format!("{}. ", index + 1) } else { String::new() })?;
        finding.evidence.iter().take(3).try_for_each(|line| evidence(out, line, usize::MAX, ""))?;
        if let Some(entry) = finding.entry.as_ref().and_then(|id| knowledge.entry(id)) {
            writeln!(out)?;
            prose(out, &diagnosis.advice(knowledge, index), "  ")?;
            let basis = entry.article.get().basis.describe();
            writeln!(out, "  {DIM}{}. More: buildlore show {}{DIM:#}", inert_line(&basis), inert_line(&entry.id))?;
        }
        finding.reasons.iter().try_for_each(|why| writeln!(out, "  {DIM}{}{DIM:#}", why.describe()))?;
    }
    nearest(out, knowledge, diagnosis)?;
    for (title, findings) in sections.lesser {
        writeln!(out, "\n{BOLD}{title}{BOLD:#}")?;
        findings.iter().try_for_each(|finding| evidence(out, &finding.evidence[0], usize::MAX, &repeats(finding)))?;
    }
    if diagnosis.omitted > 0 {
        writeln!(out, "\n{DIM}{} lesser findings are not listed.{DIM:#}", diagnosis.omitted)?;
    }
    changes(out, diagnosis)?;
    if !diagnosis.environment.is_empty() {
        let facts: Vec<String> =
            diagnosis.environment.iter().map(|fact| format!("{} {}", fact.name, fact.value)).collect();
        writeln!(out, "\n{BOLD}Environment{BOLD:#}\n  {}", inert_line(&facts.join(", ")))?;
    }
    Ok(())
}

fn verdict(out: &mut dyn Write, diagnosis: &Diagnosis) -> io::Result<()> {
    let style = match diagnosis.verdict {
        Verdict::Known => RED,
        Verdict::Unknown => YELLOW,
        Verdict::Clean => BOLD,
    };
    writeln!(out, "{style}{}{style:#}", diagnosis.headline())?;
    diagnosis.hint.iter().try_for_each(|hint| writeln!(out, "{}", textwrap::fill(&inert(hint), WIDTH)))
}

fn heading(out: &mut dyn Write, finding: &Finding, number: &str) -> io::Result<()> {
    writeln!(out, "\n{BOLD}{number}{}{BOLD:#}{}", inert_line(&finding.title), repeats(finding))?;
    finding
        .origin
        .iter()
        .try_for_each(|origin| writeln!(out, "{DIM}In the dependency {}{DIM:#}", inert_line(&origin.describe())))
}

fn nearest(out: &mut dyn Write, knowledge: &Knowledge, diagnosis: &Diagnosis) -> io::Result<()> {
    let Some(nearest) = search::nearest(knowledge, diagnosis) else { return Ok(()) };
    writeln!(out, "\n{BOLD}Not sure, but these entries have much the same words{BOLD:#}")?;
    nearest.entries.iter().try_for_each(|entry| {
        writeln!(
            out,
            "  {}\n    {DIM}buildlore show {}{DIM:#}",
            inert_line(&entry.neutral_title()),
            inert_line(&entry.id)
        )
    })
}

fn changes(out: &mut dyn Write, diagnosis: &Diagnosis) -> io::Result<()> {
    diagnosis
        .changes
        .iter()
        .try_for_each(|change| writeln!(out, "Changed since the good log: {}", inert_line(&change.describe())))
}

fn repeats(finding: &Finding) -> String {
    if finding.count > 1 { format!(" {DIM}({} times){DIM:#}", finding.count) } else { String::new() }
}

/// Where there is too little room, the text before the match gives way first.
fn evidence(out: &mut dyn Write, evidence: &Evidence, room: usize, suffix: &str) -> io::Result<()> {
    let [before, matched, after] = evidence.parts();
    let matched = shortened(matched, room);
    let after = shortened(after, room.saturating_sub(matched.len() + before.len().min(WIDTH / 3)));
    let cut = before.ceil_char_boundary(before.len().saturating_sub(room.saturating_sub(matched.len() + after.len())));
    let before = if cut > 0 { format!("…{}", &before[cut..]) } else { before.to_owned() };
    let [before, matched, after] = [before, matched, after].map(|part| inert_line(&part));
    writeln!(out, "{DIM}{:>7} │{DIM:#} {before}{BOLD}{matched}{BOLD:#}{after}{suffix}", evidence.line)
}

fn shortened(text: &str, room: usize) -> String {
    if text.len() > room { format!("{}…", &text[..text.floor_char_boundary(room)]) } else { text.to_owned() }
}

fn rows(styled: &[u8]) -> usize {
    let text = anstream::adapter::strip_str(&String::from_utf8_lossy(styled)).to_string();
    text.lines().map(|line| line.chars().count().div_ceil(WIDTH).max(1)).sum()
}
