#![no_main]

use buildlore_engine::{diagnose_file, draft::Draft, report};
use buildlore_fuzz::KNOWLEDGE;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for result in diagnose_file(&KNOWLEDGE, "", &mut std::io::Cursor::new(bytes), None).unwrap_or_default().0 {
        for evidence in result.diagnosis.findings.iter().flat_map(|finding| &finding.evidence) {
            assert!((1..=result.diagnosis.lines).contains(&evidence.line));
            assert_eq!(evidence.parts().concat(), evidence.text);
        }
        report::markdown(&KNOWLEDGE, &result.diagnosis, report::Options::default());
        Draft::from_lines(&KNOWLEDGE, &String::from_utf8_lossy(&bytes[..bytes.len().min(500)]), &result.diagnosis);
    }
});
