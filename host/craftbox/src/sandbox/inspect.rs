//! Refuses, before compiling, components whose cost fuel would not bound.

use wasmtime::wasmparser::{CanonicalFunction, Encoding, FunctionBody, Operator, Parser, Payload};

/// Compile time grows faster than a function's size. CPython's largest is a tenth of this.
const MAX_FUNCTION_BYTES: usize = 2 << 20;
/// A function's locals times its blocks, which the compiler's memory grows with.
const MAX_FUNCTION_COMPLEXITY: u64 = 50_000_000;
const MAX_FUNCTIONS: usize = 500_000;

pub(super) fn check(bytes: &[u8]) -> Result<(), String> {
    if !bytes.starts_with(b"\0asm") {
        return Err("it is not a WebAssembly file".into());
    }
    let mut open = Vec::new();
    let (mut has_lifted, mut functions) = (false, 0);
    for payload in Parser::new(0).parse_all(bytes) {
        let is_nested = open.len() > 1;
        match payload.map_err(|error| error.to_string())? {
            Payload::Version { encoding: Encoding::Module, .. } if open.is_empty() => {
                return Err(
                    "it is a core module, not a component; for Rust, build with `--target wasm32-wasip2`".into()
                );
            }
            Payload::Version { encoding, .. } => open.push(encoding),
            Payload::End(_) => drop(open.pop()),
            // Toolchains nest a component only to name an export's types. Nesting code would let
            // instantiation grow exponentially, and strings pass between the parts without fuel.
            Payload::ModuleSection { .. }
            | Payload::ComponentSection { .. }
            | Payload::ComponentCanonicalSection(_)
                if is_nested =>
            {
                return Err("it is composed of several components, and a mod is one".into());
            }
            Payload::ComponentCanonicalSection(section) => {
                for function in section {
                    match function.map_err(|error| error.to_string())? {
                        CanonicalFunction::Lift { .. } => has_lifted = true,
                        CanonicalFunction::Lower { .. } if has_lifted => return Err("it calls its own exports".into()),
                        CanonicalFunction::Lower { .. } | CanonicalFunction::ResourceDrop { .. } => {}
                        _ => {
                            return Err(
                                "it defines resources or asynchronous functions, and the contract has neither".into()
                            );
                        }
                    }
                }
            }
            Payload::CodeSectionEntry(body) => {
                functions += 1;
                if functions > MAX_FUNCTIONS {
                    return Err(format!("it has more than {MAX_FUNCTIONS} functions"));
                }
                check_function(&body)?;
            }
            _ => {}
        }
    }
    Ok(())
}

fn check_function(body: &FunctionBody<'_>) -> Result<(), String> {
    let size = body.range().len();
    if size > MAX_FUNCTION_BYTES {
        return Err(format!("it has a function of more than {MAX_FUNCTION_BYTES} bytes"));
    }
    let complexity = || -> wasmtime::wasmparser::Result<u64> {
        let locals = body
            .get_locals_reader()?
            .into_iter()
            .map(|group| Ok(u64::from(group?.0)))
            .sum::<wasmtime::wasmparser::Result<u64>>()?;
        if locals.saturating_mul(size as u64) <= MAX_FUNCTION_COMPLEXITY {
            return Ok(0);
        }
        let mut blocks = 0u64;
        for operator in body.get_operators_reader()? {
            blocks += u64::from(matches!(
                operator?,
                Operator::Block { .. } | Operator::Loop { .. } | Operator::If { .. } | Operator::BrIf { .. }
            ));
        }
        Ok(locals.saturating_mul(blocks))
    };
    if complexity().map_err(|error| error.to_string())? > MAX_FUNCTION_COMPLEXITY {
        return Err(format!("it has a function whose locals times its blocks are more than {MAX_FUNCTION_COMPLEXITY}"));
    }
    Ok(())
}
