//! This is the adapter of `zsdl init jsonrpc --language rust`, with a `call` for the crate glob.

use glob::{MatchOptions, Pattern};
use serde_json::{from_value, json, Value};
use std::io::{stdin, stdout, BufRead, Write};
use std::panic::catch_unwind;

struct Failure(i64, String);

fn call(method: &str, params: Value) -> Result<Value, Failure> {
    if method != "match" {
        return Err(Failure(-32601, format!("no function {method}")));
    }
    let (pattern, path, flags): (String, String, Vec<String>) = from_value(params).map_err(bad_params)?;
    let has = |flag: &str| flags.iter().any(|given| given == flag);
    let options = MatchOptions {
        case_sensitive: !has("casefold"),
        require_literal_separator: has("pathname"),
        require_literal_leading_dot: has("period"),
    };
    Ok(json!(Pattern::new(&pattern).map_err(rejection)?.matches_with(&path, options)))
}

fn rejection(error: impl ToString) -> Failure {
    Failure(1, error.to_string())
}

fn bad_params(error: serde_json::Error) -> Failure {
    Failure(-32602, error.to_string())
}

fn main() -> std::io::Result<()> {
    for line in stdin().lock().lines() {
        let mut request: Value = serde_json::from_str(&line?)?;
        let params = request["params"].take();
        let method = request["method"].as_str().unwrap_or_default();
        let mut reply = json!({"jsonrpc": "2.0", "id": request["id"]});
        match catch_unwind(|| call(method, params)).unwrap_or_else(|_| Err(Failure(-32603, "panic".into()))) {
            Ok(result) => reply["result"] = result,
            Err(Failure(code, message)) => reply["error"] = json!({"code": code, "message": message}),
        }
        writeln!(stdout(), "{reply}")?;
    }
    Ok(())
}
