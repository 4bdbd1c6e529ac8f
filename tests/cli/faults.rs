//! Small made-up logs, each with the right answer and, in `why`, the kind of fault that it stands for.

use serde_json::Value;

use crate::support::*;

#[test]
fn each_kind_of_fault_stays_mended() {
    for case in cases("faults") {
        let text = |name: &str| case[name].as_str().unwrap_or_default();
        let terms =
            |name: &str| case[name].as_array().into_iter().flatten().map(|term| term.as_str().unwrap().to_lowercase());
        let sandbox = Sandbox::new().with("log", text("log")).with("good", text("baseline"));
        let options = if case["baseline"].is_string() { "--baseline good " } else { "" };
        let answer = sandbox.run(&format!("scan --format json {options}log")).json().remove(0);
        let lead = if answer["verdict"] == "clean" { &Value::Null } else { &answer["findings"][0] };
        let advice = lead["advice"].as_str().unwrap_or_default().to_lowercase();
        let is_right = terms("verdicts").any(|verdict| answer["verdict"] == verdict)
            && lead["evidence"][0]["text"].as_str().unwrap_or_default().contains(text("evidence"))
            && terms("advice").all(|term| advice.contains(&term))
            && !terms("not_advice").any(|term| advice.contains(&term));
        assert!(is_right, "{}: {}\n{answer:#}", text("id"), text("why"));
    }
}
