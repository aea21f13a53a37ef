//! The game's values for a mod's settings.

use std::collections::BTreeMap;

use crate::value::{Report, Value, quoted};

pub(super) fn set(settings: &mut BTreeMap<String, Value>, name: &str, mut value: Value, report: &mut Report) {
    let Some(setting) = settings.get_mut(name) else {
        let spelling = report.spelling(name, settings.keys().map(String::as_str));
        let message = format!("the game sets {}, which is not one of its settings", quoted(name));
        let diagnostic = report.error("bad-setting", message);
        diagnostic.remedy("its settings are under `[settings]` in its mod.toml").suggest(spelling);
        return;
    };
    if let (Value::Float(_), &Value::Integer(integer)) = (&*setting, &value) {
        value = Value::Float(integer as f64);
    }
    let cause = match value.settle() {
        Ok(_) if std::mem::discriminant(setting) == std::mem::discriminant(&value) => return *setting = value,
        Ok(_) => format!("it gives {}, and the default is {}", in_words(&value), in_words(setting)),
        Err(error) => error.to_string(),
    };
    let message = format!("the game cannot set {}: {cause}", quoted(name));
    report.error("bad-setting", message).remedy("give a value of the same type as the default");
}

fn in_words(value: &Value) -> String {
    match value {
        Value::Flag(flag) => format!("the flag {flag}"),
        Value::Integer(integer) => format!("the whole number {integer}"),
        Value::Float(float) if float.fract() == 0.0 => format!("the decimal number {float:.1}"),
        Value::Float(float) => format!("the decimal number {float}"),
        Value::Text(text) => format!("the text {}", quoted(text)),
        Value::Bytes(_) => "bytes".into(),
        Value::List(_) => "a list".into(),
        Value::Map(_) => "a table".into(),
    }
}
