//! Files of every format version still open. Never regenerate them; add a folder for a new version.

use crate::{Folder, ROOT, json_lines};

#[test]
fn files_of_version_1_open() {
    let (folder, stored) = (Folder::with(&[]), format!("'{ROOT}/tests/stored/v1'"));
    folder.all_succeed(&format!("{stored}/fetch.plan.json --policy {stored}/ant.pt --episodes 2"));
    folder.all_succeed(&format!("--env zones -f 'F red' --policy {stored}/zones.pt --episodes 2"));
    let audit = folder.ok(&format!("ltlc monitor {stored}/fetch.plan.json {stored}/fetch-0.jsonl"));
    assert!(audit.starts_with("fetch: satisfied"), "{audit}");

    let request = r#"{"labels": ["order", "open"], "battery": 90}"#;
    let reply = folder.ok(&format!("echo '{request}' | ltlc serve {stored}/courier.plan.json"));
    assert_eq!(json_lines(&reply)[0]["reach"], serde_json::json!({"shelf": true}));
}
