//! The Rust that calls each operation by its name. The shared layer includes it in `calling.rs`.

use crate::{Api, Operation, Type};

pub fn dispatch(api: &Api) -> String {
    let (mut functions, mut names) = (String::new(), String::new());
    for object in &api.objects {
        let (name, lowercase) = (object.name, object.name.to_lowercase());
        let access = if object.operations.iter().any(|operation| operation.is_mutating) { "&mut " } else { "&" };
        let arms: String = object.operations.iter().map(arm).collect();
        functions += &format!(
            "#[allow(unused_mut, reason = \"an object may have no operation with arguments\")]
fn call_{lowercase}(object: {access}{name}, mut arguments: Arguments<'_>) -> Result<Answer> {{
    match arguments.operation {{
{arms}        _ => Err(arguments.unknown(Kind::{name})),
    }}
}}
"
        );
        names.extend(object.operations.iter().map(|operation| format!("    (Kind::{name}, {:?}),\n", operation.name)));
    }
    format!("{functions}const OPERATIONS: &[(Kind, &str)] = &[\n{names}];\n")
}

fn arm(operation: &Operation) -> String {
    let value = |argument: &crate::Field| match argument.kind {
        Type::Bytes => "arguments.bytes.into()".into(),
        _ => format!("arguments.take({:?})?", argument.name),
    };
    let values: Vec<String> = operation.arguments.iter().map(value).collect();
    let call = format!("object.{}({}){}", operation.name, values.join(", "), if operation.can_fail { "?" } else { "" });
    let answer = match operation.result {
        Type::Nothing => format!("{call}; Answer::value(())"),
        Type::Bytes => format!("Ok(Answer {{ bytes: {call}, ..Answer::value(())? }})"),
        Type::Object(_) => format!("Answer::value(handles::add({call})?)"),
        _ => format!("Answer::value({call})"),
    };
    let names: Vec<_> = operation.named_arguments().map(|argument| &argument.name).collect();
    let takes_bytes = operation.bytes_argument().is_some();
    format!("        {:?} => {{ arguments.allow(&{names:?}, {takes_bytes})?; {answer} }}\n", operation.name)
}
